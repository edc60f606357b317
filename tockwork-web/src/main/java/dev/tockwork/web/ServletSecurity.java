package dev.tockwork.web;

import dev.tockwork.web.api.Call;
import dev.tockwork.web.api.Problem;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.PathContainer;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.authorization.AuthorityAuthorizationManager;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.web.DefaultSecurityFilterChain;
import org.springframework.security.web.FilterChainProxy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.intercept.AuthorizationFilter;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.security.web.csrf.CsrfTokenRequestHandler;
import org.springframework.security.web.util.matcher.RequestMatcher;
import org.springframework.web.util.ServletRequestPathUtils;
import org.springframework.web.util.WebUtils;

/**
 * Guards our paths under MVC, with Spring Security's filters in a proxy of their own. As a {@link SecurityFilterChain}
 * bean they would make Boot withdraw the default protection from the application's paths.
 */
final class ServletSecurity implements Filter {
    private final Access access;
    private final FilterChainProxy proxy;

    ServletSecurity(Access access) {
        this.access = access;
        proxy = new FilterChainProxy(List.of(chain(Role.VIEWER), chain(Role.OPERATOR)));
        proxy.setRequestRejectedHandler((request, response, rejection) -> {
            throw Access.suspicious();
        });
    }

    record OurPaths(Access access) implements RequestMatcher {
        @Override
        public boolean matches(HttpServletRequest request) {
            try {
                return access.covers(request.getMethod(), path(request));
            } catch (IllegalArgumentException malformed) {
                // No controller can match it either.
                return false;
            }
        }

        /** Spring Security quotes this in a warning about the paths that it is to ignore. */
        @Override
        public String toString() {
            return "Tockwork's paths, which have a security filter chain of their own";
        }
    }

    private static PathContainer path(HttpServletRequest request) {
        return ServletRequestPathUtils.parse(request).pathWithinApplication();
    }

    private @Nullable Role needed(HttpServletRequest request) {
        return access.needed(request.getMethod(), path(request));
    }

    @Override
    public void doFilter(ServletRequest given, ServletResponse answer, FilterChain next)
            throws IOException, ServletException {
        HttpServletRequest request = (HttpServletRequest) given;
        HttpServletResponse response = (HttpServletResponse) answer;
        if (!new OurPaths(access).matches(request)) {
            next.doFilter(request, response);
            return;
        }
        Access.HEADERS.forEach(response::setHeader);
        String location = access.redirect(ServletRequestPathUtils.parse(request));
        if (location != null) {
            response.setStatus(302);
            response.setHeader("Location", location);
            return;
        }
        Role needed = needed(request);
        try {
            access.requireOpen();
            proxy.doFilter(request, response, next);
        } catch (Problem problem) {
            refuse(response, problem);
        } catch (AccessDeniedException denied) {
            refuse(response, Access.lacks(needed == null ? Role.VIEWER : needed));
        }
    }

    private void refuse(HttpServletResponse response, Problem problem) throws IOException {
        response.setStatus(problem.status());
        access.headers(problem).forEach(response::setHeader);
        response.getOutputStream().write(problem.body());
    }

    private SecurityFilterChain chain(Role role) {
        return new DefaultSecurityFilterChain(
                request -> needed(request) == role,
                step(this::authenticate),
                new AuthorizationFilter(AuthorityAuthorizationManager.hasAnyAuthority(access.authorities(role))),
                csrf(),
                step(this::admit));
    }

    private interface Step {
        void take(HttpServletRequest request, HttpServletResponse response) throws IOException;
    }

    private static Filter step(Step step) {
        return (request, response, next) -> {
            step.take((HttpServletRequest) request, (HttpServletResponse) response);
            next.doFilter(request, response);
        };
    }

    private void authenticate(HttpServletRequest request, HttpServletResponse response) {
        Cookie cookie = WebUtils.getCookie(request, access.cookieName());
        Authentication user = access.authenticate(
                request.getHeader("Authorization"),
                cookie == null ? null : cookie.getValue(),
                SecurityContextHolder.getContext().getAuthentication());
        SecurityContextHolder.setContext(new SecurityContextImpl(user));
        if (request.getAttribute(CsrfToken.class.getName()) instanceof CsrfToken applications) {
            echo(request, response, () -> applications);
        }
    }

    private static void echo(HttpServletRequest request, HttpServletResponse response, Supplier<CsrfToken> token) {
        if (!isBearer(request)) {
            response.addHeader(
                    Access.ECHO_HEADER,
                    token.get().getHeaderName() + " " + token.get().getToken());
        }
    }

    private static boolean isBearer(HttpServletRequest request) {
        return Access.isBearer(request.getHeader("Authorization"));
    }

    private static Filter csrf() {
        CookieCsrfTokenRepository tokens = new CookieCsrfTokenRepository();
        tokens.setCookieName(Access.CSRF_COOKIE);
        tokens.setHeaderName(Access.CSRF_HEADER);
        tokens.setCookieCustomizer(cookie -> cookie.sameSite("Strict"));
        CsrfFilter filter = new CsrfFilter(tokens);
        filter.setBeanName("tockworkCsrf"); // Or it would take the application's run for its own.
        filter.setRequireCsrfProtectionMatcher(
                request -> CsrfFilter.DEFAULT_CSRF_MATCHER.matches(request) && !isBearer(request));
        filter.setAccessDeniedHandler((request, response, denied) -> {
            throw Access.forged();
        });
        filter.setRequestHandler(new CsrfTokenRequestHandler() {
            @Override
            public void handle(HttpServletRequest request, HttpServletResponse response, Supplier<CsrfToken> token) {
                echo(request, response, token);
            }

            // Never from a form field: another port of this host can set our cookie, but cannot send a header.
            @Override
            public @Nullable String resolveCsrfTokenValue(HttpServletRequest request, CsrfToken token) {
                return request.getHeader(token.getHeaderName());
            }
        });
        return filter;
    }

    private void admit(HttpServletRequest request, HttpServletResponse response) throws IOException {
        access.requireSize(request.getContentLengthLong());
        byte[] body = request.getInputStream().readNBytes(access.maxBytes() + 1);
        access.requireSize(body.length);
        Map<String, List<String>> query = new HashMap<>();
        request.getParameterMap().forEach((key, values) -> query.put(key, List.of(values)));
        access.requireNoOptions(request.getMethod(), path(request), query.keySet());
        Authentication user = SecurityContextHolder.getContext().getAuthentication();
        request.setAttribute(
                Call.CALL, new Call(access.caller(user), isBearer(request), request.isSecure(), query, body));
    }
}
