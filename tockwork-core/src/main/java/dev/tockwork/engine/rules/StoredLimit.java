package dev.tockwork.engine.rules;

import dev.tockwork.Limit;
import dev.tockwork.spi.Micros;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The stored form of a {@link Limit}. The period is in microseconds. */
record StoredLimit(
        @Nullable Integer concurrency,
        @Nullable Integer perNode,
        int perExclusion,
        @Nullable Integer starts,
        @Nullable Long period) {
    static StoredLimit of(Limit limit) {
        Limit.Rate rate = limit.rate();
        return new StoredLimit(
                limit.concurrency(),
                limit.perNode(),
                limit.perExclusion(),
                rate == null ? null : rate.starts(),
                rate == null ? null : Micros.of(rate.period()));
    }

    Limit parse() {
        return new Limit(
                concurrency,
                perNode,
                perExclusion,
                starts == null || period == null
                        ? null
                        : new Limit.Rate(starts, Duration.of(period, ChronoUnit.MICROS)));
    }
}
