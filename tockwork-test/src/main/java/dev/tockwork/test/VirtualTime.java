package dev.tockwork.test;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/** The one time behind the nodes' clocks, the database's and the application's. It counts whole microseconds. */
final class VirtualTime {
    /** Leaves room in a long for the timers that are set at the end. */
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private final Instant start;
    private volatile long nanos;

    VirtualTime(Instant start) {
        this.start = start.truncatedTo(ChronoUnit.MICROS);
    }

    /** Since the start. */
    long nanos() {
        return nanos;
    }

    Instant now() {
        return start.plusNanos(nanos);
    }

    long nanosAt(Instant time) {
        if (time.isBefore(now())) {
            throw new IllegalArgumentException("Time cannot go back from " + now() + " to " + time);
        }
        Duration elapsed = Duration.between(start, time);
        if (elapsed.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("Time can pass by 100 years in all, and " + time + " is later");
        }
        return elapsed.toNanos();
    }

    /** Never goes back. */
    synchronized void moveTo(long target) {
        nanos = Math.max(nanos, (target + 999) / 1000 * 1000);
    }

    Clock clock(ZoneId zone) {
        return new View(zone);
    }

    private final class View extends Clock {
        private final ZoneId zone;

        View(ZoneId zone) {
            this.zone = zone;
        }

        @Override
        public ZoneId getZone() {
            return zone;
        }

        @Override
        public Clock withZone(ZoneId other) {
            return new View(other);
        }

        @Override
        public Instant instant() {
            return now();
        }
    }
}
