package dev.tockwork.time;

import static dev.tockwork.time.Times.DAY;
import static dev.tockwork.time.Times.NEVER;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.WeekFields;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/**
 * The local times of a rule from one DTSTART, as a {@link WallClock} pattern; UNTIL is left to the caller. A time must
 * lie in a period that INTERVAL selects, on an allowed day and at an allowed time of day. The search leaps between those
 * three, so it never has to begin at DTSTART, except once to find where COUNT runs out.
 */
final class RrulePattern implements LongUnaryOperator {
    private static final CronDays EVERY_DAY = new CronDays(CronDays.ALL_DAYS, 0, 0, 0, CronDays.ALL_WEEKDAYS, 0, false);

    private final Rrule rule;
    private final long seed;
    private final long firstPeriod;
    private final RruleDays days;
    private final CronPattern times;
    private final long last;

    RrulePattern(Rrule rule, LocalDateTime seed) {
        this.rule = rule;
        this.seed = WallClock.localSecond(seed);
        this.firstPeriod = periodOf(this.seed);
        this.days = new RruleDays(rule, seed.toLocalDate());
        this.times = new CronPattern(
                bits(rule.seconds(), ChronoUnit.SECONDS, CronPattern.ALL_SIXTY, seed.getSecond()),
                bits(rule.minutes(), ChronoUnit.MINUTES, CronPattern.ALL_SIXTY, seed.getMinute()),
                bits(rule.hours(), ChronoUnit.HOURS, CronPattern.ALL_HOURS, seed.getHour()),
                EVERY_DAY,
                CronPattern.ALL_MONTHS,
                null);
        long counted = rule.count() == 0 ? NEVER : this.seed - 1;
        for (int n = 0; n < rule.count() && counted != NEVER; n++) {
            counted = search(counted + 1);
        }
        this.last = counted;
    }

    private long bits(List<Integer> named, ChronoUnit field, long all, int seeded) {
        long bits = 0;
        for (int value : named) {
            bits |= 1L << value;
        }
        return bits != 0 ? bits : rule.repeatsWithin(field) ? all : 1L << seeded;
    }

    @Override
    public long applyAsLong(long from) {
        long found = from > last ? NEVER : search(Math.max(from, seed));
        return found > last ? NEVER : found;
    }

    private long search(long from) {
        Search search = new Search();
        long at = match(from);
        while (at != NEVER && search.goesOnTo(at)) {
            long period = periodOf(at);
            long ahead = Math.floorMod(firstPeriod - period, (long) rule.interval());
            if (ahead == 0) {
                long found = rule.positions().isEmpty() ? at : atPosition(period, at);
                if (found != NEVER) {
                    return found;
                }
            }
            at = match(beginningOf(period + (ahead == 0 ? rule.interval() : ahead)));
        }
        return NEVER;
    }

    /** The first local second at or after {@code from} whose day and time of day are both allowed. */
    private long match(long from) {
        long time = times.applyAsLong(from);
        long day = days.dayFrom(Math.floorDiv(time, DAY));
        return day == NEVER ? NEVER : day * DAY <= time ? time : times.applyAsLong(day * DAY);
    }

    /** BYSETPOS: the first chosen one of this period's matches that is at or after {@code match}. */
    private long atPosition(long period, long match) {
        // The matches are every combination of these, in order, so none needs listing.
        long[][] digits = {
            rule.repeatsWithin(ChronoUnit.DAYS) ? new long[] {match - Math.floorMod(match, DAY)} : daysOf(period),
            choices(times.hours(), ChronoUnit.HOURS, Math.floorMod(match, DAY) / 3600),
            choices(times.minutes(), ChronoUnit.MINUTES, Math.floorMod(match, 3600) / 60),
            choices(times.seconds(), ChronoUnit.SECONDS, Math.floorMod(match, 60))
        };
        int size = digits[0].length * digits[1].length * digits[2].length * digits[3].length;
        long best = NEVER;
        for (int position : rule.positions()) {
            if (Math.abs(position) <= size) {
                int index = position > 0 ? position - 1 : size + position;
                long second = 0;
                for (int i = digits.length - 1; i >= 0; i--) {
                    second += digits[i][index % digits[i].length];
                    index /= digits[i].length;
                }
                best = second >= match ? Math.min(best, second) : best;
            }
        }
        return best;
    }

    private long[] daysOf(long period) {
        long end = beginningOf(period + 1) / DAY;
        return LongStream.iterate(
                        days.dayFrom(beginningOf(period) / DAY), day -> day < end, day -> days.dayFrom(day + 1))
                .map(day -> day * DAY)
                .toArray();
    }

    private long[] choices(long bits, ChronoUnit field, int current) {
        return Arrays.stream(CronPattern.values(rule.repeatsWithin(field) ? 1L << current : bits))
                .mapToLong(value -> value * field.getDuration().toSeconds())
                .toArray();
    }

    /** Numbers the periods of the rule's frequency. With BYWEEKNO, a year is made of whole weeks. */
    private long periodOf(long local) {
        LocalDate date = WallClock.date(local);
        return switch (rule.unit()) {
            case YEARS ->
                rule.weeks().isEmpty()
                        ? date.getYear()
                        : date.get(WeekFields.of(rule.weekStart(), 4).weekBasedYear());
            case MONTHS -> date.getYear() * 12L + date.getMonthValue() - 1;
            default -> Math.floorDiv(local - origin(), rule.unit().getDuration().toSeconds());
        };
    }

    private long beginningOf(long period) {
        return switch (rule.unit()) {
            case YEARS -> DAY * firstDayOf((int) period).toEpochDay();
            case MONTHS -> DAY * LocalDate.of(0, 1, 1).plusMonths(period).toEpochDay();
            default -> origin() + period * rule.unit().getDuration().toSeconds();
        };
    }

    private LocalDate firstDayOf(int year) {
        return rule.weeks().isEmpty()
                ? LocalDate.of(year, 1, 1)
                : LocalDate.of(year, 1, 4).with(TemporalAdjusters.previousOrSame(rule.weekStart()));
    }

    /** A midnight on which a week starts. The epoch is a Thursday. */
    private long origin() {
        return (long) DAY * (rule.weekStart().getValue() - DayOfWeek.THURSDAY.getValue());
    }
}
