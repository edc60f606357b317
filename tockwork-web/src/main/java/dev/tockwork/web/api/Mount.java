package dev.tockwork.web.api;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/** Which of the application's paths are ours. Even at the root, that is only the page, its assets and the API. */
public final class Mount {
    public static final String BEAN = "tockworkWebMount";

    static final String ROOT = "#{@" + BEAN + ".path()}";
    static final String API = ROOT + "/api";

    private final String path;
    private final List<PathPattern> pages;
    private final List<PathPattern> api;
    private final List<PathPattern> harmless;

    public Mount(String given) {
        path = ("/" + given.strip()).replaceAll("/+", "/").replaceFirst("/$", "");
        if (!path.matches("(/[\\w~-][\\w.~-]*)*")) {
            throw new IllegalArgumentException(
                    "tockwork.web.path may have only letters, digits and / . _ ~ -, but is '" + given + "'");
        }
        pages = patterns("", "/", "/assets/**");
        api = patterns("/api/**");
        harmless = patterns("/api/session", "/api/preview");
    }

    /** Empty, or with a slash at its start and none at its end. */
    public String path() {
        return path;
    }

    public boolean covers(PathContainer request) {
        return matches(pages, request) || isApi(request);
    }

    /** The page's links are relative, and so need the slash that this request lacks. */
    public boolean lacksSlash(PathContainer request) {
        return request.value().equals(path);
    }

    public boolean isApi(PathContainer request) {
        return matches(api, request);
    }

    /** Whether a request to the API may change jobs or schedules. */
    public boolean changes(String method, PathContainer request) {
        return !method.equals("GET") && !method.equals("HEAD") && !matches(harmless, request);
    }

    private List<PathPattern> patterns(String... ends) {
        return Stream.of(ends)
                .map(end -> PathPatternParser.defaultInstance.parse(path + end))
                .toList();
    }

    private static boolean matches(List<PathPattern> patterns, PathContainer request) {
        return patterns.stream().anyMatch(pattern -> pattern.matches(request));
    }
}
