package dev.tockwork.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tockwork.web.Token;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.springframework.http.ResponseCookie;

/**
 * Recognises tokens, and the cookies that browsers get for them. A cookie is an expiry signed with the token, so it
 * never holds the secret, needs no storage, is good on every node that has the token, and dies with it.
 */
public final class Sessions {
    static final Duration LENGTH = Duration.ofHours(12);

    private final List<Token> tokens;
    private final Clock clock;
    private final String cookieName;

    public Sessions(List<Token> tokens, Clock clock) {
        this.tokens = tokens;
        this.clock = clock;
        Set<String> names = new HashSet<>();
        Set<String> secrets = new HashSet<>();
        for (Token token : tokens) {
            if (!names.add(token.name()) || !secrets.add(token.secret())) {
                throw new IllegalArgumentException(
                        "Token '" + token.name() + "' has the name or the secret of another");
            }
        }
        // Browsers share cookies between ports, so two servers on one host need two names.
        String all = secrets.stream().sorted().collect(Collectors.joining(" ", "tokens ", ""));
        cookieName = "tockwork-session-" + sign(all, "cookie").substring(0, 4);
    }

    public boolean isEmpty() {
        return tokens.isEmpty();
    }

    public String cookieName() {
        return cookieName;
    }

    public Optional<Token> ofSecret(String secret) {
        return tokens.stream().filter(token -> same(secret, token.secret())).findAny();
    }

    public Optional<Token> ofCookie(String value) {
        if (!value.matches("\\d{1,18}\\..*")) {
            return Optional.empty();
        }
        long expiry = Long.parseLong(value.substring(0, value.indexOf('.')));
        return tokens.stream()
                .filter(token -> clock.millis() < expiry && same(value, value(token, expiry)))
                .findAny();
    }

    ResponseCookie open(String name, boolean secure) {
        Token token =
                tokens.stream().filter(it -> it.name().equals(name)).findAny().orElseThrow();
        return cookie(value(token, clock.millis() + LENGTH.toMillis()), LENGTH, secure);
    }

    ResponseCookie close(boolean secure) {
        return cookie("", Duration.ZERO, secure);
    }

    /** With no path it belongs to the API's own, whatever prefix a proxy has put in front. */
    private ResponseCookie cookie(String value, Duration age, boolean secure) {
        return ResponseCookie.from(cookieName, value)
                .maxAge(age)
                .httpOnly(true)
                .secure(secure)
                .sameSite("Strict")
                .build();
    }

    private static String value(Token token, long expiry) {
        return expiry + "." + sign(token.secret(), "session until " + expiry);
    }

    private static boolean same(String given, String expected) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), expected.getBytes(UTF_8));
    }

    private static String sign(String key, String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), mac.getAlgorithm()));
            return Base64.getUrlEncoder().withoutPadding().encodeToString(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new AssertionError("Every JVM has HmacSHA256", e);
        }
    }
}
