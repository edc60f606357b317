package dev.tockwork.time;

import dev.tockwork.Timing;
import java.time.Duration;
import java.time.Instant;

/** Finds firings from before a schedule existed. */
public final class Anchors {
    private Anchors() {}

    /**
     * A start at or before {@code time} that gives the same firings from {@code start} on. A timing that is defined by
     * its start has no earlier firings, and keeps it.
     */
    public static Instant extendBack(Timing timing, Instant start, Instant time) {
        if (timing instanceof FixedRate rate) {
            long steps = Duration.between(time, start).dividedBy(rate.interval()) + 1;
            return start.minus(rate.interval().multipliedBy(steps));
        }
        return timing instanceof CronTiming || timing instanceof DailyWindow ? time : start;
    }
}
