package dev.tockwork.time;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The range and the precision of all times here. */
final class Times {
    static final int DAY = 86_400;
    static final int LAST_YEAR = 9999;
    static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
    static final Instant LATEST = Instant.parse("9999-12-31T23:59:59.999999Z");

    /** Stands for "no such second". It is later than any real one. */
    static final long NEVER = Long.MAX_VALUE;

    private static final Duration LONGEST = Duration.ofDays(365_250);

    private Times() {}

    static Duration interval(String name, Duration value) {
        if (value.compareTo(Duration.ofMillis(1)) < 0 || value.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("The " + name + " must be from 1 ms to 1,000 years, but is " + value);
        }
        return value.truncatedTo(ChronoUnit.MICROS);
    }

    /** The first of {@code origin}, {@code origin + step} and so on that is later than {@code time}. */
    static Instant onGrid(Instant origin, Duration step, Instant time) {
        if (time.isBefore(origin)) {
            return origin;
        }
        long stepMicros = micros(step.getSeconds(), step.getNano());
        long elapsed =
                micros(time.getEpochSecond(), time.getNano()) - micros(origin.getEpochSecond(), origin.getNano());
        return origin.plus((elapsed / stepMicros + 1) * stepMicros, ChronoUnit.MICROS);
    }

    private static long micros(long seconds, int nanos) {
        return seconds * 1_000_000 + nanos / 1_000;
    }

    static Instant roundUp(Instant time, ChronoUnit unit) {
        Instant down = time.truncatedTo(unit);
        return down.equals(time) ? time : down.plus(1, unit);
    }

    static Instant justBefore(Instant time) {
        return time.minusNanos(1_000);
    }

    static Instant clamp(Instant time) {
        return min(max(time, EARLIEST), LATEST);
    }

    static Instant min(Instant a, Instant b) {
        return a.isBefore(b) ? a : b;
    }

    static Instant max(Instant a, Instant b) {
        return a.isAfter(b) ? a : b;
    }
}
