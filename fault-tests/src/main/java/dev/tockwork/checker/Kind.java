package dev.tockwork.checker;

import java.time.Duration;

/** The kinds of work, each of which is one job type. */
public enum Kind {
    PLAIN,
    KEYED,
    DELAYED,
    /** Throws on its first two attempts. */
    RETRYING,
    /** Writes an effect and enqueues a {@link #CHILD} in its job's transaction. */
    TRANSACTIONAL,
    CHILD,
    AT_MOST_ONCE,
    EXCLUSIVE,
    /** Halts its JVM. */
    HALTING,
    /** A fixed rate whose firings all run, one at a time. */
    RATE_QUEUED,
    /** A fixed rate whose firings all run, and may overlap. */
    RATE_OVERLAPPING,
    FIXED_DELAY;

    /** The schedules' interval or delay. Fixed rates count from the epoch. */
    public static final Duration PERIOD = Duration.ofMillis(500);

    /** The least time between a failure and its retry. */
    public static final Duration BACKOFF = Duration.ofMillis(200);

    public boolean isSchedule() {
        return this == RATE_QUEUED || this == RATE_OVERLAPPING || this == FIXED_DELAY;
    }
}
