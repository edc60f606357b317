package dev.tockwork.time;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an RFC 5545 recurrence rule. A list is ascending, and empty where the rule lacks that part.
 *
 * @param count 0 for no limit
 * @param until a LocalDate, a LocalDateTime, an Instant or null
 */
record Rrule(
        ChronoUnit unit,
        int interval,
        int count,
        @Nullable Temporal until,
        DayOfWeek weekStart,
        List<Integer> months,
        List<Integer> weeks,
        List<Integer> yearDays,
        List<Integer> monthDays,
        List<Weekday> weekdays,
        List<Integer> hours,
        List<Integer> minutes,
        List<Integer> seconds,
        List<Integer> positions) {

    /** A BYDAY value; {@code nth} is 0 for each such day, and negative to count from the end. */
    record Weekday(int nth, DayOfWeek day) {}

    boolean repeatsWithin(ChronoUnit span) {
        return unit.compareTo(span) <= 0;
    }

    boolean namesDays() {
        return !(yearDays.isEmpty() && monthDays.isEmpty() && weekdays.isEmpty());
    }

    /** Like a cron with all 24 hours, a rule that comes round at least hourly keeps its pace when clocks change. */
    boolean followsElapsedTime() {
        return (hours.isEmpty() || hours.size() == 24) && unit.getDuration().toSeconds() * interval <= 3600;
    }

    /** The last instant that UNTIL allows. */
    Instant end(ZoneId zone) {
        if (until instanceof LocalDate date) {
            return Times.justBefore(WallClock.resolve(date.plusDays(1).atStartOfDay(), zone));
        }
        if (until instanceof LocalDateTime local) {
            return WallClock.resolve(local, zone);
        }
        return until == null ? Times.LATEST : Instant.from(until);
    }
}
