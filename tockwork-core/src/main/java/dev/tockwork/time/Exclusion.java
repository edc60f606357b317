package dev.tockwork.time;

import static dev.tockwork.time.Times.DAY;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One part of a {@link Calendar}. What it excludes always begins and ends on a whole second. */
public sealed interface Exclusion {
    /**
     * If this epoch second is excluded, a later one up to which all are; otherwise the second itself. The exclusion may
     * go on from there.
     */
    long until(long second);

    /** The zone whose whole days this excludes, or null if it excludes parts of days. */
    default @Nullable ZoneId dayZone() {
        return null;
    }

    String describe();

    private static <T extends Comparable<? super T>> List<T> sorted(List<T> values) {
        return List.copyOf(new TreeSet<>(values));
    }

    /** An exclusion of whole days. */
    sealed interface Days extends Exclusion {
        ZoneId zone();

        boolean excludes(LocalDate date);

        @Override
        default long until(long second) {
            return WallClock.endOfStretch(
                    zone(), second, local -> excludes(WallClock.date(local)) ? WallClock.nextMidnight(local) : local);
        }

        @Override
        default ZoneId dayZone() {
            return zone();
        }
    }

    /** See {@link Calendar#dates}. */
    record Dates(ZoneId zone, List<LocalDate> dates) implements Days {
        public Dates {
            Objects.requireNonNull(zone, "zone");
            dates = sorted(dates);
        }

        @Override
        public boolean excludes(LocalDate date) {
            return Collections.binarySearch(dates, date) >= 0;
        }

        @Override
        public String describe() {
            return English.in(English.list(dates), zone);
        }
    }

    /** See {@link Calendar#annualDays}. */
    record AnnualDays(ZoneId zone, List<MonthDay> days) implements Days {
        public AnnualDays {
            Objects.requireNonNull(zone, "zone");
            days = sorted(days);
        }

        @Override
        public boolean excludes(LocalDate date) {
            return Collections.binarySearch(days, MonthDay.from(date)) >= 0;
        }

        @Override
        public String describe() {
            List<String> names = days.stream()
                    .map(day -> day.getDayOfMonth() + " " + English.name(day.getMonth()))
                    .toList();
            return English.in(English.list(names) + " of every year", zone);
        }
    }

    /** See {@link Calendar#weekdays}. */
    record Weekdays(ZoneId zone, List<DayOfWeek> days) implements Days {
        public Weekdays {
            Objects.requireNonNull(zone, "zone");
            days = sorted(days);
        }

        @Override
        public boolean excludes(LocalDate date) {
            return days.contains(date.getDayOfWeek());
        }

        @Override
        public String describe() {
            return English.in(English.weekdays(days), zone);
        }
    }

    /** See {@link Calendar#daysOfMonth}. */
    record DaysOfMonth(ZoneId zone, List<Integer> days) implements Days {
        public DaysOfMonth {
            Objects.requireNonNull(zone, "zone");
            days = sorted(days);
            for (int day : days) {
                if (day < 1 || day > 31) {
                    throw new IllegalArgumentException("A day of the month must be from 1 to 31, but is " + day);
                }
            }
        }

        @Override
        public boolean excludes(LocalDate date) {
            return days.contains(date.getDayOfMonth());
        }

        @Override
        public String describe() {
            int[] values = days.stream().mapToInt(day -> day).toArray();
            List<String> names = English.runs(values, day -> "the " + English.ordinal(day));
            return English.in(English.list(names) + " of every month", zone);
        }
    }

    /** See {@link Calendar#dailyRange}. */
    record DailyRange(ZoneId zone, LocalTime from, LocalTime to) implements Exclusion {
        public DailyRange {
            Objects.requireNonNull(zone, "zone");
            from = from.truncatedTo(ChronoUnit.SECONDS);
            to = to.plusNanos(999_999_999).truncatedTo(ChronoUnit.SECONDS);
            if (from.equals(to)) {
                throw new IllegalArgumentException("A daily range cannot begin and end at the same time, " + from);
            }
        }

        @Override
        public long until(long second) {
            int length = Math.floorMod(to.toSecondOfDay() - from.toSecondOfDay(), DAY);
            return WallClock.endOfStretch(
                    zone,
                    second,
                    local -> local + Math.max(0, length - Math.floorMod(local - from.toSecondOfDay(), DAY)));
        }

        @Override
        public String describe() {
            return English.in(from + " to " + to + " every day", zone);
        }
    }

    /** See {@link Calendar#cron}. */
    record Matching(CronTiming cron) implements Exclusion {
        public Matching {
            Objects.requireNonNull(cron, "cron");
        }

        @Override
        public long until(long second) {
            return WallClock.endOfStretch(cron.zone(), second, cron.coverage()::endOfMatch);
        }

        @Override
        public @Nullable ZoneId dayZone() {
            return cron.coverage().matchesWholeDays() ? cron.zone() : null;
        }

        @Override
        public String describe() {
            return "the times that match \"" + cron.describe() + "\"";
        }
    }

    /** From one instant up to, but not including, another. */
    record Span(Instant from, Instant to) {
        public Span {
            if (!from.isBefore(to)) {
                throw new IllegalArgumentException("The end, " + to + ", must be later than the beginning, " + from);
            }
            from = Times.clamp(from).truncatedTo(ChronoUnit.SECONDS);
            to = Times.roundUp(Times.clamp(to), ChronoUnit.SECONDS);
        }
    }

    /** Stretches of time, kept in order and merged where they touch. */
    record Spans(List<Span> spans) implements Exclusion {
        public Spans {
            List<Span> merged = new ArrayList<>();
            for (Span span :
                    spans.stream().sorted(Comparator.comparing(Span::from)).toList()) {
                int last = merged.size() - 1;
                if (last >= 0 && !span.from().isAfter(merged.get(last).to())) {
                    Span earlier = merged.get(last);
                    merged.set(last, new Span(earlier.from(), Times.max(earlier.to(), span.to())));
                } else {
                    merged.add(span);
                }
            }
            spans = List.copyOf(merged);
        }

        @Override
        public long until(long second) {
            int low = 0;
            int high = spans.size();
            while (low < high) {
                int middle = (low + high) >>> 1;
                Span span = spans.get(middle);
                if (second < span.from().getEpochSecond()) {
                    high = middle;
                } else if (second >= span.to().getEpochSecond()) {
                    low = middle + 1;
                } else {
                    return span.to().getEpochSecond();
                }
            }
            return second;
        }

        @Override
        public String describe() {
            return English.list(
                    spans.stream().map(span -> span.from() + " to " + span.to()).toList());
        }
    }
}
