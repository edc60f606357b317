package dev.tockwork.spi;

import java.util.concurrent.Executor;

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

    void close();
}
