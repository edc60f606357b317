package dev.tockwork.time;

import java.time.Duration;
import java.time.Instant;

/** See {@link Timing#every(Duration)}. */
public record FixedRate(Duration interval) implements Recurrence {
    public FixedRate {
        interval = Times.interval("interval", interval);
    }

    @Override
    public Firings from(Instant start) {
        return time -> Times.onGrid(start, interval, time);
    }

    @Override
    public String describe() {
        return English.sentence(English.every(English.duration(interval)));
    }
}
