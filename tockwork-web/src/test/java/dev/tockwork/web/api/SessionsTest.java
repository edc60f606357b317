package dev.tockwork.web.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.web.Role;
import dev.tockwork.web.Token;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionsTest {
    private static final Token ON_CALL = new Token("on-call", Role.OPERATOR, "0123456789abcdef");
    private static final Token TEAM = new Token("team", Role.VIEWER, "fedcba9876543210");

    private final String cookie =
            after(Duration.ZERO, ON_CALL, TEAM).open("team", false).getValue();

    private static Sessions after(Duration time, Token... tokens) {
        return new Sessions(List.of(tokens), Clock.fixed(Instant.EPOCH.plus(time), ZoneOffset.UTC));
    }

    @Test
    void aCookieIsGoodOnAnyNodeUntilItExpires() {
        assertThat(after(Sessions.LENGTH.minusSeconds(1), ON_CALL, TEAM).ofCookie(cookie))
                .contains(TEAM);
        assertThat(after(Sessions.LENGTH, ON_CALL, TEAM).ofCookie(cookie)).isEmpty();
    }

    @Test
    void aCookieCannotBeExtendedAndDiesWithItsToken() {
        assertThat(after(Duration.ZERO, ON_CALL, TEAM).ofCookie("9" + cookie)).isEmpty();
        assertThat(after(Duration.ZERO, ON_CALL, TEAM).ofCookie("nonsense")).isEmpty();
        assertThat(after(Duration.ZERO, ON_CALL).ofCookie(cookie)).isEmpty();
    }

    @Test
    void twoTokensMayNotShareASecret() {
        assertThatThrownBy(() -> after(Duration.ZERO, ON_CALL, new Token("other", Role.VIEWER, ON_CALL.secret())))
                .hasMessageContaining("'other'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "short", "${TOCKWORK_OPERATOR_TOKEN}", "sixteen with spaces"})
    void aSecretThatProtectsNothingIsRefused(String secret) {
        assertThatThrownBy(() -> new Token("on-call", Role.OPERATOR, secret))
                .hasMessageContaining("The secret of token 'on-call'");
    }
}
