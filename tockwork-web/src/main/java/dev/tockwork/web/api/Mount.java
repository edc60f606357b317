package dev.tockwork.web.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.springframework.context.annotation.Import;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.PathContainer;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/**
 * Which requests are ours: those for one of our files or operations, and no others, even below our path. Any other may
 * reach a handler of the application's, and so stays under the application's security.
 */
public final class Mount {
    public static final String BEAN = "tockworkWebMount";

    static final String ROOT = "#{@" + BEAN + ".path()}";
    static final String API = ROOT + "/api";

    final Map<String, ResponseEntity<byte[]>> files = Assets.load("dashboard/", "**/*.*");

    private final String path;
    private final List<Served> served = new ArrayList<>();
    private final PathPattern api;
    private final List<PathPattern> harmless;

    private record Served(RequestMethod method, PathPattern pattern) {}

    public Mount(String given) {
        path = ("/" + given.strip()).replaceAll("/+", "/").replaceFirst("/$", "");
        if (!path.matches("(/[\\w~-][\\w.~-]*)*")) {
            throw new IllegalArgumentException(
                    "tockwork.web.path may have only letters, digits and / . _ ~ -, but is '" + given + "'");
        }
        api = pattern("/api/**");
        harmless = List.of(pattern("/api/session"), pattern("/api/preview"));
        Stream.concat(Stream.of("", "/"), files.keySet().stream().map(file -> "/assets/" + file))
                .forEach(page -> served.add(new Served(RequestMethod.GET, pattern(page))));
        Stream.of(Controllers.class.getAnnotation(Import.class).value())
                .flatMap(controller -> Route.of(controller).stream())
                .filter(route -> route.pattern().startsWith(API))
                .forEach(route -> route.methods()
                        .forEach(method -> served.add(
                                new Served(method, pattern(route.pattern().substring(ROOT.length()))))));
    }

    private PathPattern pattern(String end) {
        return PathPatternParser.defaultInstance.parse(path + end);
    }

    /** Empty, or with a slash at its start and none at its end. */
    public String path() {
        return path;
    }

    public boolean covers(String method, PathContainer request) {
        String asked = method.equals("HEAD") ? "GET" : method;
        return served.stream()
                .anyMatch(it -> it.method().name().equals(asked) && it.pattern().matches(request));
    }

    /** The page's links are relative, and so need the slash that this request lacks. */
    public boolean lacksSlash(PathContainer request) {
        return request.value().equals(path);
    }

    public boolean isApi(PathContainer request) {
        return api.matches(request);
    }

    /** Whether a request to the API may change jobs or schedules. */
    public boolean changes(String method, PathContainer request) {
        return !method.equals("GET")
                && !method.equals("HEAD")
                && harmless.stream().noneMatch(it -> it.matches(request));
    }

    /** Refuses a controller of the application's that would get some of our requests, with our security for its own. */
    public void requireNoClash(Class<?> controller, UnaryOperator<String> resolvePlaceholders) {
        if (Endpoints.class.isAssignableFrom(controller)) {
            return;
        }
        for (Route route : Route.of(controller)) {
            String example = resolvePlaceholders
                    .apply(route.pattern())
                    .replaceAll("/+", "/")
                    .replaceAll("\\{[^/]*}|\\*+", "1");
            List<RequestMethod> methods = route.methods().isEmpty() ? List.of(RequestMethod.values()) : route.methods();
            if (methods.stream().anyMatch(method -> covers(method.name(), PathContainer.parsePath(example)))) {
                throw new IllegalStateException(controller.getName() + " serves '" + route.pattern()
                        + "', and so does Tockwork. Choose another tockwork.web.path.");
            }
        }
    }
}
