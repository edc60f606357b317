package dev.tockwork.server.serve;

import dev.tockwork.web.api.Mount;
import dev.tockwork.web.api.Sessions;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.Set;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.util.ServletRequestPathUtils;

/** Demands a token for every path but the probes and those that the dashboard guards itself. */
final class MetricsAccess extends OncePerRequestFilter {
    private static final Set<String> PROBES =
            Set.of("/livez", "/readyz", "/actuator/health", "/actuator/health/liveness", "/actuator/health/readiness");

    private final Mount dashboard;
    private final Sessions sessions;

    MetricsAccess(Mount dashboard, Sessions sessions) {
        this.dashboard = dashboard;
        this.sessions = sessions;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain next)
            throws ServletException, IOException {
        String authorization = Objects.requireNonNullElse(request.getHeader("Authorization"), "");
        if (PROBES.contains(request.getRequestURI()
                        .substring(request.getContextPath().length()))
                || isDashboards(request)
                || sessions.ofSecret(authorization.replaceFirst("(?i)^Bearer +", ""))
                        .isPresent()) {
            next.doFilter(request, response);
        } else {
            response.setHeader("WWW-Authenticate", "Bearer");
            response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
        }
    }

    private boolean isDashboards(HttpServletRequest request) {
        try {
            return dashboard.covers(
                    request.getMethod(), ServletRequestPathUtils.parse(request).pathWithinApplication());
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }
}
