package dev.tockwork.web.api;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.http.CacheControl;
import org.springframework.http.MediaTypeFactory;
import org.springframework.http.ResponseEntity;
import org.springframework.util.DigestUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Serves the dashboard's files and the OpenAPI document. They are read at the start, so no request can name another. */
@RestController
@RequestMapping(Mount.ROOT)
final class DashboardController extends Endpoints {
    private static final String RESOURCES = "dev/tockwork/web/";
    private static final String FOLDER = RESOURCES + "dashboard/";

    private final Map<String, ResponseEntity<byte[]>> files = new HashMap<>();
    private final ResponseEntity<byte[]> openApi;

    DashboardController() throws IOException {
        ClassLoader loader = getClass().getClassLoader();
        for (Resource file :
                new PathMatchingResourcePatternResolver(loader).getResources("classpath*:" + FOLDER + "**/*.*")) {
            String url = file.getURL().toString();
            files.put(url.substring(url.lastIndexOf(FOLDER) + FOLDER.length()), load(file));
        }
        openApi = load(new ClassPathResource(RESOURCES + "openapi.json", loader));
    }

    private static ResponseEntity<byte[]> load(Resource file) throws IOException {
        byte[] bytes = file.getContentAsByteArray();
        return ResponseEntity.ok()
                .contentType(MediaTypeFactory.getMediaType(file).orElseThrow())
                .cacheControl(CacheControl.noCache())
                .eTag(DigestUtils.md5DigestAsHex(bytes))
                .body(bytes);
    }

    @GetMapping("/")
    ResponseEntity<byte[]> page() {
        return file("index.html");
    }

    @GetMapping("/assets/{name}")
    ResponseEntity<byte[]> file(@PathVariable String name) {
        return found(Optional.ofNullable(files.get(name)), "such file");
    }

    @GetMapping("/assets/{folder}/{name}")
    ResponseEntity<byte[]> file(@PathVariable String folder, @PathVariable String name) {
        return file(folder + "/" + name);
    }

    @GetMapping("/api/openapi.json")
    ResponseEntity<byte[]> openApi() {
        return openApi;
    }

    @RequestMapping("/api/**")
    ResponseEntity<byte[]> unknown() {
        return refuse(absent("such path, or it does not take this method. /api/openapi.json lists them all."));
    }
}
