package dev.tockwork.web;

import dev.tockwork.web.api.Caller;
import dev.tockwork.web.api.Mount;
import dev.tockwork.web.api.Problem;
import dev.tockwork.web.api.Sessions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.RequestPath;
import org.springframework.security.authentication.AuthenticationTrustResolverImpl;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;

/** Who may do what. The filters of both web stacks carry out these decisions, and make none of their own. */
final class Access {
    /** Trusted Types make the browser itself refuse to turn a string into markup. */
    static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
                    + "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
                    + "require-trusted-types-for 'script'; trusted-types 'none'",
            "X-Content-Type-Options",
            "nosniff",
            "X-Frame-Options",
            "DENY",
            "Referrer-Policy",
            "no-referrer");

    static final String CSRF_COOKIE = "tockwork-csrf";
    static final String CSRF_HEADER = "Tockwork-Csrf";
    /** Tells the dashboard which headers to send back: our CSRF token, and the application's if it has one. */
    static final String ECHO_HEADER = "Tockwork-Echo";

    /** Where Boot puts the application's own Spring Security filter. */
    private static final int APPLICATION_ORDER = -100;

    private static final String BEARER = "Bearer ";

    private final Mount mount;
    private final Sessions sessions;
    private final WebProperties properties;
    private final WebProperties.Authorities authorities;

    Access(Mount mount, Sessions sessions, WebProperties properties) {
        this.mount = mount;
        this.sessions = sessions;
        this.properties = properties;
        if (usesApplicationLogin() && !sessions.isEmpty()) {
            throw new IllegalArgumentException("Set tockwork.web.tokens or tockwork.web.authorities, but not both");
        }
        authorities = usesApplicationLogin()
                ? properties.authorities()
                : new WebProperties.Authorities(List.of(Role.VIEWER.name()), List.of(Role.OPERATOR.name()));
    }

    /** Otherwise the application's security has no part in our paths. */
    boolean usesApplicationLogin() {
        return !properties.authorities().isEmpty();
    }

    /** After the application's login if that is used, and else ahead of any filter that reads bodies. */
    int order() {
        return usesApplicationLogin() ? APPLICATION_ORDER + 1 : Ordered.HIGHEST_PRECEDENCE + 10;
    }

    boolean covers(String method, PathContainer path) {
        return mount.covers(method, path);
    }

    /** Where to send a request for the dashboard that lacks its last slash. Relative, so it holds behind a proxy. */
    @Nullable
    String redirect(RequestPath path) {
        String whole = path.value();
        boolean lacks = mount.lacksSlash(path.pathWithinApplication()) && !whole.endsWith("/");
        return lacks ? "./" + whole.substring(whole.lastIndexOf('/') + 1) + "/" : null;
    }

    /** The role that a request needs, or null for the dashboard's files, which hold no data. */
    @Nullable
    Role needed(String method, PathContainer path) {
        if (!mount.isApi(path)) {
            return null;
        }
        return mount.changes(method, path) ? Role.OPERATOR : Role.VIEWER;
    }

    /** Any one of these has the role. Never empty, as Spring Security demands; nobody has the one that pads it. */
    String[] authorities(Role role) {
        List<String> viewers = role == Role.VIEWER ? authorities.viewer() : List.of();
        return Stream.of(authorities.operator(), viewers, List.of("\0"))
                .flatMap(List::stream)
                .toArray(String[]::new);
    }

    void requireOpen() {
        if (sessions.isEmpty() && !usesApplicationLogin()) {
            throw new Problem(
                    403,
                    "Tockwork's dashboard and API are closed until tockwork.web.tokens or tockwork.web.authorities is set");
        }
    }

    String cookieName() {
        return sessions.cookieName();
    }

    /** A browser never adds a bearer token by itself, so such a request cannot be a forged one. */
    static boolean isBearer(@Nullable String authorization) {
        return authorization != null && authorization.regionMatches(true, 0, BEARER, 0, BEARER.length());
    }

    Authentication authenticate(
            @Nullable String authorization, @Nullable String cookie, @Nullable Authentication applicationUser) {
        if (usesApplicationLogin()) {
            if (applicationUser == null || !new AuthenticationTrustResolverImpl().isAuthenticated(applicationUser)) {
                throw new Problem(401, "Sign in to the application first");
            }
            return applicationUser;
        }
        Token token = authorization != null && isBearer(authorization)
                ? sessions.ofSecret(authorization.substring(BEARER.length()).strip())
                        .orElseThrow(() -> new Problem(401, "That token is not known"))
                : Optional.ofNullable(cookie)
                        .flatMap(sessions::ofCookie)
                        .orElseThrow(() -> new Problem(401, "A token is needed, as in 'Authorization: Bearer TOKEN'"));
        return UsernamePasswordAuthenticationToken.authenticated(
                token.name(),
                null,
                AuthorityUtils.createAuthorityList(token.role().name()));
    }

    /** A change takes its options from its body alone, so one that stands in the query must not be passed over. */
    void requireNoOptions(String method, PathContainer path, Set<String> parameters) {
        boolean named = (path.value() + "/").contains("/-/");
        for (String parameter : mount.changes(method, path) ? parameters : Set.<String>of()) {
            if (!named || !parameter.equals("name")) {
                throw new Problem(
                        400, "unknown key '" + parameter + "' in the query; a change takes its options in the body");
            }
        }
    }

    Caller caller(Authentication user) {
        boolean operator = AuthorityUtils.authorityListToSet(user.getAuthorities()).stream()
                .anyMatch(authorities.operator()::contains);
        return new Caller(
                user.getName(),
                operator ? Role.OPERATOR : Role.VIEWER,
                usesApplicationLogin() ? Caller.Login.APPLICATION : Caller.Login.TOKEN);
    }

    Map<String, String> headers(Problem problem) {
        return problem.status() == 401 && !usesApplicationLogin()
                ? Map.of("Content-Type", Problem.MEDIA_TYPE, "WWW-Authenticate", "Bearer")
                : Map.of("Content-Type", Problem.MEDIA_TYPE);
    }

    int maxBytes() {
        return (int) properties.maxRequestSize().toBytes();
    }

    void requireSize(long bytes) {
        if (bytes > maxBytes()) {
            throw tooLarge();
        }
    }

    Problem tooLarge() {
        return new Problem(413, "The body is over " + maxBytes() + " bytes, which is tockwork.web.max-request-size");
    }

    static Problem lacks(Role role) {
        return new Problem(403, role == Role.OPERATOR ? "This needs the operator role" : "This needs the viewer role");
    }

    static Problem forged() {
        return new Problem(403, "The CSRF token is missing or stale. Reload the page; a script uses a bearer token.");
    }

    static Problem suspicious() {
        return new Problem(
                400, "The path or a header has characters that are not allowed. Give such a name as /-?name=NAME.");
    }
}
