package dev.tockwork.time;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Objects;

/** See {@link Timing#every(Period, ZoneId)}. */
public record CalendarInterval(Period period, ZoneId zone) implements Recurrence {
    private static final double DAYS_IN_A_MONTH = 365.2425 / 12;

    public CalendarInterval {
        Objects.requireNonNull(zone, "zone");
        if (period.isNegative() || period.isZero() || days(period) > 365_250) {
            throw new IllegalArgumentException(
                    "The period must be from 1 day to 1,000 years, with no negative part, but is " + period);
        }
    }

    @Override
    public Firings from(Instant start) {
        LocalDateTime origin = LocalDateTime.ofInstant(start, zone);
        return time -> {
            if (time.isBefore(start)) {
                return start;
            }
            // Real months stray from the average by a few days in all, so this never overshoots.
            long daysElapsed = ChronoUnit.DAYS.between(start, time) - 5;
            for (int n = Math.max(1, (int) (daysElapsed / days(period))); ; n++) {
                Instant firing = WallClock.resolve(origin.plus(period.multipliedBy(n)), zone);
                if (firing.isAfter(time)) {
                    return firing;
                }
            }
        };
    }

    private static double days(Period period) {
        return period.toTotalMonths() * DAYS_IN_A_MONTH + period.get(ChronoUnit.DAYS);
    }

    @Override
    public String describe() {
        return English.sentence(English.in(English.every(English.period(period)), zone));
    }
}
