package dev.tockwork;

import dev.tockwork.engine.Checks;
import java.time.Duration;

/**
 * How a failed job is retried. The delay starts at {@code firstDelay} and doubles up to {@code maxDelay}. Each delay is
 * then stretched by up to a quarter, at random, so that jobs that failed together do not return together.
 *
 * @param retries how many runs may follow the first
 */
public record Retry(int retries, Duration firstDelay, Duration maxDelay) {
    public Retry {
        Checks.between("retries", retries, 0, Integer.MAX_VALUE);
        Checks.atLeast("firstDelay", firstDelay, Duration.ZERO);
        Checks.atLeast("maxDelay", maxDelay, firstDelay);
    }

    /** 20 retries, from a second up to an hour apart: about ten hours in all. */
    public static Retry standard() {
        return times(20);
    }

    /** This many retries, with the standard delays. */
    public static Retry times(int retries) {
        return new Retry(retries, Duration.ofSeconds(1), Duration.ofHours(1));
    }

    /** No retry: the first failure is final. */
    public static Retry none() {
        return times(0);
    }

    /** The same number of retries, with these delays. */
    public Retry backoff(Duration firstDelay, Duration maxDelay) {
        return new Retry(retries, firstDelay, maxDelay);
    }
}
