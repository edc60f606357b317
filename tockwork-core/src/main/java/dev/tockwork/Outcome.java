package dev.tockwork;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a handler says of its run. To fail and be retried, a handler can also throw. */
public sealed interface Outcome {
    /** The work is finished. */
    static Outcome done() {
        return Done.INSTANCE;
    }

    /** The work is finished, with up to 16 KiB of JSON for the history and for the {@link Results} of dependants. */
    static Outcome done(Object result) {
        return new Done(Objects.requireNonNull(result, "result"));
    }

    /** The run has failed, just as if it had thrown, but with this in place of a stack trace. */
    static Outcome fail(String reason) {
        return fail(reason, Duration.ZERO);
    }

    /** Like {@link #fail(String)}. A retry waits at least this long. */
    static Outcome fail(String reason, Duration leastDelay) {
        return new Fail(reason, leastDelay);
    }

    /** Run the job again after {@code delay}, without spending a retry. */
    static Outcome snooze(Duration delay) {
        return new Snooze(delay);
    }

    /** Retrying cannot help. The job is kept as failed, with this reason. */
    static Outcome giveUp(String reason) {
        return new GiveUp(reason);
    }

    /** See {@link Outcome#done()}. */
    record Done(@Nullable Object result) implements Outcome {
        private static final Done INSTANCE = new Done(null);
    }

    /** See {@link Outcome#fail(String, Duration)}. */
    record Fail(String reason, Duration leastDelay) implements Outcome {
        public Fail {
            Objects.requireNonNull(reason, "reason");
            Objects.requireNonNull(leastDelay, "leastDelay");
        }
    }

    /** See {@link Outcome#snooze(Duration)}. */
    record Snooze(Duration delay) implements Outcome {
        public Snooze {
            Objects.requireNonNull(delay);
        }
    }

    /** See {@link Outcome#giveUp(String)}. */
    record GiveUp(String reason) implements Outcome {
        public GiveUp {
            Objects.requireNonNull(reason, "reason");
        }
    }
}
