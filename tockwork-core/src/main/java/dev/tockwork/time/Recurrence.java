package dev.tockwork.time;

import dev.tockwork.Timing;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The inside of a {@link Timing}. */
public sealed interface Recurrence extends Timing
        permits CronTiming, FixedRate, FixedDelay, CalendarInterval, DailyWindow, RruleTiming, CustomTiming {
    /** The firings of a schedule that starts at {@code start}, before its calendars and its end are applied. */
    Firings from(Instant start);

    /** The zone whose wall clock this timing follows, if any. */
    default @Nullable ZoneId zone() {
        return null;
    }

    /** An ascending series of instants, in whole microseconds. */
    interface Firings {
        /** The first one strictly later than {@code time}, which is never over a microsecond before the start. */
        @Nullable
        Instant after(Instant time);
    }
}
