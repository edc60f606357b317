package dev.tockwork.engine.node;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PaceTest {
    private final Pace pace = new Pace();

    @Test
    void aSteadyRateIsFetchedATenthOfASecondAhead() {
        for (int i = 0; i < 1000; i++) {
            pace.ended(1000, Context.millis(i));
        }

        assertThat(pace.ahead(32, Context.millis(1000), 0)).isBetween(95, 105);
        assertThat(pace.ahead(32, Context.millis(2000), 0)).isZero();
    }

    @Test
    void slowJobsThatEndTogetherDoNotLookFast() {
        for (int i = 0; i < 32; i++) {
            pace.ended(Context.millis(1000), 0);
        }

        assertThat(pace.ahead(32, 0, Context.millis(500))).isEqualTo(3);
    }

    @Test
    void waitingForASlowClaimDoesNotMakeQuickJobsLookSlow() {
        for (int i = 0; i < 100; i++) {
            pace.ended(1000, 0);
        }

        assertThat(pace.ahead(32, Context.millis(300), Context.millis(300))).isBetween(70, 100);
        assertThat(pace.ahead(32, Context.millis(1000), Context.millis(2))).isZero();
    }
}
