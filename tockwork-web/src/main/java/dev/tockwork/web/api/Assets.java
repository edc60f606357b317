package dev.tockwork.web.api;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.http.CacheControl;
import org.springframework.http.MediaTypeFactory;
import org.springframework.http.ResponseEntity;
import org.springframework.util.DigestUtils;

/** The files in the jar. They are read at the start, so no request waits for a disk or can name another file. */
final class Assets {
    private Assets() {}

    /** Ready answers, by their path below {@code folder}. */
    static Map<String, ResponseEntity<byte[]>> load(String folder, String pattern) {
        Map<String, ResponseEntity<byte[]>> files = new HashMap<>();
        String root = "dev/tockwork/web/" + folder;
        try {
            var resolver = new PathMatchingResourcePatternResolver(Assets.class.getClassLoader());
            for (Resource file : resolver.getResources("classpath*:" + root + pattern)) {
                String url = file.getURL().toString();
                byte[] bytes = file.getContentAsByteArray();
                files.put(
                        url.substring(url.lastIndexOf(root) + root.length()),
                        ResponseEntity.ok()
                                .contentType(MediaTypeFactory.getMediaType(file).orElseThrow())
                                .cacheControl(CacheControl.noCache())
                                .eTag(DigestUtils.md5DigestAsHex(bytes))
                                .body(bytes));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }
}
