package dev.tockwork.engine.node;

import dev.tockwork.spi.Platform;
import org.jspecify.annotations.Nullable;

/** A timer that holds one time. */
final class Alarm {
    private final Platform platform;
    private final Runnable task;
    private @Nullable Runnable cancel;
    private long atNanos;

    Alarm(Platform platform, Runnable task) {
        this.platform = platform;
        this.task = task;
    }

    /** Rings after this delay, or sooner if it is already set for sooner. */
    void within(long delayNanos) {
        long wanted = platform.nanoTime() + delayNanos;
        if (cancel != null && atNanos - wanted <= 0) {
            return;
        }
        cancel();
        atNanos = wanted;
        cancel = platform.schedule(delayNanos, () -> {
            cancel = null;
            task.run();
        });
    }

    void cancel() {
        if (cancel != null) {
            cancel.run();
            cancel = null;
        }
    }
}
