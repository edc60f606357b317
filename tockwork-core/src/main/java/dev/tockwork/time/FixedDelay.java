package dev.tockwork.time;

import java.time.Duration;
import java.time.Instant;

/** See {@link Timing#fixedDelay}. */
public record FixedDelay(Duration delay) implements Recurrence {
    public FixedDelay {
        delay = Times.interval("delay", delay);
    }

    @Override
    public Firings from(Instant start) {
        return ended -> ended.isBefore(start) ? start : ended.plus(delay);
    }

    @Override
    public String describe() {
        return English.duration(delay) + " after each run ends";
    }
}
