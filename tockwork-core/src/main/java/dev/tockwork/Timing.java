package dev.tockwork;

import dev.tockwork.time.CalendarInterval;
import dev.tockwork.time.CustomTiming;
import dev.tockwork.time.DailyWindow;
import dev.tockwork.time.FixedDelay;
import dev.tockwork.time.FixedRate;
import dev.tockwork.time.Recurrence;
import dev.tockwork.time.RruleTiming;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.util.Set;

/**
 * When a schedule fires: a {@link Cron}, or one of the kinds made here. An immutable value. The factories throw
 * {@link IllegalArgumentException} for what is invalid.
 */
public sealed interface Timing permits Cron, Recurrence {
    /** At the schedule's start and every {@code interval} (1 ms or more) from it, however long the runs take. */
    static Timing every(Duration interval) {
        return new FixedRate(interval);
    }

    /**
     * At the schedule's start and every {@code period} from it, at the same local time. A start on 31 January gives
     * the last day of February and then 31 March. Clock changes are treated as a {@link Cron} treats them.
     */
    static Timing every(Period period, ZoneId zone) {
        return new CalendarInterval(period, zone);
    }

    /** At the schedule's start, and then {@code delay} (1 ms or more) after each run has ended. */
    static Timing fixedDelay(Duration delay) {
        return new FixedDelay(delay);
    }

    /**
     * On each of {@code days}, at {@code from} and then every {@code interval} of elapsed time up to and including
     * {@code to}. If {@code to} is earlier than {@code from}, the window closes on the following day.
     */
    static Timing dailyWindow(Duration interval, LocalTime from, LocalTime to, Set<DayOfWeek> days, ZoneId zone) {
        return new DailyWindow(interval, from, to, days, zone);
    }

    /**
     * By an RFC 5545 recurrence rule, such as {@code FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=9;BYMINUTE=0;BYSECOND=0}. The
     * schedule's start is the rule's DTSTART, and supplies whatever the rule leaves out, minutes and seconds included.
     * Needs the optional dependency {@code org.mnode.ical4j:ical4j} wherever the schedule is handled.
     */
    static Timing rrule(String rule, ZoneId zone) {
        return new RruleTiming(rule, zone);
    }

    /** A timing of your own {@link TimingKind}. Only the kind's name and {@code config} are stored. */
    static Timing custom(String kind, String config) {
        return new CustomTiming(kind, config);
    }

    /** This timing in plain English, such as "At 09:00 on Monday to Friday (Europe/Berlin)". */
    String describe();
}
