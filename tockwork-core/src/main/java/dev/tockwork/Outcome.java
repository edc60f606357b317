package dev.tockwork;

import java.time.Duration;
import java.util.Objects;

/** What a handler says of its run. To fail and be retried, a handler throws instead. */
public sealed interface Outcome {
    /** The work is finished. */
    static Outcome done() {
        return Done.INSTANCE;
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
    record Done() implements Outcome {
        private static final Done INSTANCE = new Done();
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
