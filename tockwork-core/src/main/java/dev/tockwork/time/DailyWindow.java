package dev.tockwork.time;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;

/** See {@link Timing#dailyWindow}. */
public record DailyWindow(Duration interval, LocalTime opens, LocalTime closes, Set<DayOfWeek> days, ZoneId zone)
        implements Recurrence {
    public DailyWindow {
        Objects.requireNonNull(zone, "zone");
        interval = Times.interval("interval", interval);
        opens = opens.truncatedTo(ChronoUnit.MICROS);
        closes = closes.truncatedTo(ChronoUnit.MICROS);
        if (interval.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException("A daily window's interval can be at most 24 hours, but is " + interval);
        }
        if (days.isEmpty()) {
            throw new IllegalArgumentException("A daily window needs at least one day of the week");
        }
        days = Collections.unmodifiableSet(EnumSet.copyOf(days));
    }

    @Override
    public Firings from(Instant start) {
        return this::after;
    }

    private Instant after(Instant time) {
        // Yesterday's window may still be open.
        for (LocalDate day = LocalDate.ofInstant(time, zone).minusDays(1); ; day = day.plusDays(1)) {
            if (days.contains(day.getDayOfWeek())) {
                Instant firing = Times.onGrid(WallClock.resolve(day.atTime(opens), zone), interval, time);
                LocalDate closingDay = closes.isBefore(opens) ? day.plusDays(1) : day;
                if (!firing.isAfter(WallClock.resolve(closingDay.atTime(closes), zone))) {
                    return firing;
                }
            }
        }
    }

    @Override
    public String describe() {
        String when = days.size() == 7 ? "every day" : "on " + English.weekdays(days);
        String pace = English.every(English.duration(interval));
        return English.sentence(English.in(pace + " from " + opens + " to " + closes + " " + when, zone));
    }
}
