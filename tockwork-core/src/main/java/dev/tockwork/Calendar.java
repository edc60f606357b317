package dev.tockwork;

import dev.tockwork.time.CronTiming;
import dev.tockwork.time.Exclusion;
import dev.tockwork.time.Exclusions;
import dev.tockwork.time.IcsHolidays;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/**
 * The times at which a schedule must not fire. An immutable value; combine several with {@link #plus}. Days and times
 * are those that a wall clock in the given zone shows. The factories throw {@link IllegalArgumentException} for what
 * is invalid.
 */
public sealed interface Calendar permits Exclusions {
    /** Excludes these whole days. */
    static Calendar dates(ZoneId zone, LocalDate... dates) {
        return dates(zone, List.of(dates));
    }

    /** Excludes these whole days. */
    static Calendar dates(ZoneId zone, Collection<LocalDate> dates) {
        return Exclusions.of(new Exclusion.Dates(zone, List.copyOf(dates)));
    }

    /** Excludes these days in every year. */
    static Calendar annualDays(ZoneId zone, MonthDay... days) {
        return Exclusions.of(new Exclusion.AnnualDays(zone, List.of(days)));
    }

    /** Excludes these days in every week. */
    static Calendar weekdays(ZoneId zone, DayOfWeek... days) {
        return Exclusions.of(new Exclusion.Weekdays(zone, List.of(days)));
    }

    /** Excludes these days, from 1 to 31, in every month that has them. */
    static Calendar daysOfMonth(ZoneId zone, int... days) {
        return Exclusions.of(
                new Exclusion.DaysOfMonth(zone, Arrays.stream(days).boxed().toList()));
    }

    /**
     * Excludes each day from {@code from} up to, but not including, {@code to}. If {@code to} is the earlier, the
     * range runs across midnight. It is widened to whole seconds.
     */
    static Calendar dailyRange(ZoneId zone, LocalTime from, LocalTime to) {
        return Exclusions.of(new Exclusion.DailyRange(zone, from, to));
    }

    /** Excludes one stretch of time, from {@code from} up to, but not including, {@code to}, in whole seconds. */
    static Calendar between(Instant from, Instant to) {
        return Exclusions.of(new Exclusion.Spans(List.of(new Exclusion.Span(from, to))));
    }

    /** Excludes every second that {@code cron} matches; in the unix dialect, every minute. */
    static Calendar cron(Cron cron) {
        return Exclusions.of(new Exclusion.Matching((CronTiming) cron));
    }

    /**
     * Excludes the events of an iCalendar file, which is read now and never needed again. Recurring events are spelled
     * out for the years 2000 to 2099. Needs the optional dependency {@code org.mnode.ical4j:ical4j}.
     *
     * @param zone the zone of all-day events, and of times that name none
     */
    static Calendar ics(ZoneId zone, Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return ics(zone, in);
        }
    }

    /** As {@link #ics(ZoneId, Path)}. The stream is left open. */
    static Calendar ics(ZoneId zone, InputStream in) throws IOException {
        return IcsHolidays.read(zone, in);
    }

    /** Excludes what this calendar or {@code other} excludes. */
    Calendar plus(Calendar other);

    boolean excludes(Instant time);

    /** This calendar in plain English, such as "Excludes Saturday and Sunday (Europe/Berlin)". */
    String describe();
}
