package dev.tockwork.web.api;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;

/**
 * What a controller's method is mapped to, read from its annotations, which are the same under both web stacks.
 *
 * @param methods empty for all
 */
record Route(List<RequestMethod> methods, String pattern) {
    static List<Route> of(Class<?> controller) {
        RequestMapping outer = AnnotatedElementUtils.findMergedAnnotation(controller, RequestMapping.class);
        List<Route> routes = new ArrayList<>();
        for (Method method : ReflectionUtils.getUniqueDeclaredMethods(controller)) {
            RequestMapping inner = AnnotatedElementUtils.findMergedAnnotation(method, RequestMapping.class);
            if (inner != null) {
                for (String start : outer == null ? List.of("") : paths(outer)) {
                    paths(inner).forEach(end -> routes.add(new Route(List.of(inner.method()), start + end)));
                }
            }
        }
        return routes;
    }

    private static List<String> paths(RequestMapping mapping) {
        return mapping.path().length == 0
                ? List.of("")
                : Stream.of(mapping.path())
                        .map(path -> path.matches("[/#].*|") ? path : "/" + path)
                        .toList();
    }
}
