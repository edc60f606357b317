package dev.tockwork.spi;

import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;

/** A node's clock and threads. Replacing it puts the engine on virtual time. */
public interface Platform {
    /** A monotonic clock, as {@link System#nanoTime()}. */
    long nanoTime();

    /** Runs the engine's own short tasks, one at a time and in order. */
    Executor loop();

    /** Runs a task on the loop after a delay, and returns what cancels it. */
    Runnable schedule(long delayNanos, Runnable task);

    /** Runs handlers, without any limit of its own. */
    Executor workers();

    /** From 0 up to 1: how far a retry's delay is stretched towards its most. */
    default double jitter() {
        return ThreadLocalRandom.current().nextDouble();
    }

    /** Called before the node starts. A platform on real time has no use for the controls. */
    default void drive(Controls node) {}

    void close();

    /** Lets a platform jump over the time in which a node would only renew and poll. Call them on the loop. */
    interface Controls {
        /** Claims nothing until {@link #catchUp()}. */
        void hold();

        /** Looks for jobs and at the deadlines of runs now, and not at the next poll. */
        void catchUp();

        /** Until a job that the node knows of is to be claimed, started or stopped; {@code Long.MAX_VALUE} if none is. */
        long nanosUntilWork();

        /** Whether it is being closed, which ends only if time passes. */
        boolean stopping();
    }
}
