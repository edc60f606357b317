package dev.tockwork;

import dev.tockwork.engine.Checks;
import java.time.Duration;
import java.util.Objects;

/**
 * What happens to firings that are more than {@code limit} late, as after downtime. A firing that is less late is not
 * missed, and runs.
 */
public record Missed(Action action, Duration limit) {
    private static final Duration DEFAULT_THRESHOLD = Duration.ofMinutes(1);

    public Missed {
        Objects.requireNonNull(action, "action");
        Checks.positive(action == Action.RUN_ALL ? "window" : "threshold", limit);
    }

    /** One run stands for all the firings that were missed. This is the default, with a threshold of a minute. */
    public static Missed runOnce() {
        return runOnce(DEFAULT_THRESHOLD);
    }

    public static Missed runOnce(Duration threshold) {
        return new Missed(Action.RUN_ONCE, threshold);
    }

    /** Firings that are more than a minute late are left out. */
    public static Missed skip() {
        return skip(DEFAULT_THRESHOLD);
    }

    public static Missed skip(Duration threshold) {
        return new Missed(Action.SKIP, threshold);
    }

    /** Each firing of the last {@code window} runs, in order. Older ones are left out. */
    public static Missed runAll(Duration window) {
        return new Missed(Action.RUN_ALL, window);
    }

    /** See the factory of the same name. */
    public enum Action {
        RUN_ONCE,
        SKIP,
        RUN_ALL
    }
}
