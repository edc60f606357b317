package dev.tockwork.spi;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Conversions to and from the store's unit of time. */
public final class Micros {
    private Micros() {}

    /** Rounds up, so that no job is due before the time that was asked for. */
    public static long of(Instant time) {
        return time.getEpochSecond() * 1_000_000 + (time.getNano() + 999) / 1000;
    }

    public static long of(Duration duration) {
        return TimeUnit.MICROSECONDS.convert(duration.plusNanos(999));
    }

    public static Instant instant(long micros) {
        return Instant.ofEpochSecond(Math.floorDiv(micros, 1_000_000), Math.floorMod(micros, 1_000_000) * 1000L);
    }

    public static @Nullable Long ofNullable(@Nullable Instant time) {
        return time == null ? null : of(time);
    }

    public static @Nullable Instant nullableInstant(@Nullable Long micros) {
        return micros == null ? null : instant(micros);
    }
}
