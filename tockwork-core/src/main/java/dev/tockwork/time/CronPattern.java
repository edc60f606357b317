package dev.tockwork.time;

import static dev.tockwork.time.Times.DAY;
import static dev.tockwork.time.Times.NEVER;

import java.time.LocalDate;
import java.util.BitSet;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The local times that a cron matches, with no zone. In each set, bit n stands for the value n.
 *
 * @param years null for every year
 */
record CronPattern(
        long seconds,
        long minutes,
        long hours,
        CronDays days,
        long months,
        @Nullable BitSet years) implements LongUnaryOperator {
    static final long ALL_SIXTY = (1L << 60) - 1;
    static final long ALL_HOURS = (1L << 24) - 1;
    static final long ALL_MONTHS = (1L << 13) - 2;

    private static final int NONE = Long.SIZE;
    private static final int YEARS_UNTIL_DATES_REPEAT = 400;

    /** The first matching local second at or after {@code from}, or {@link Times#NEVER}. */
    @Override
    public long applyAsLong(long from) {
        long today = Math.floorDiv(from, DAY);
        int time = timeFrom((int) (from - today * DAY));
        long day = dayFrom(time < 0 ? today + 1 : today);
        if (day == NEVER) {
            return NEVER;
        }
        return day * DAY + (day == today ? time : timeFrom(0));
    }

    /** The end of a stretch of matching time that holds this local second, or the second itself if it doesn't match. */
    long endOfMatch(long local) {
        long day = Math.floorDiv(local, DAY);
        int time = (int) (local - day * DAY);
        if (timeFrom(time) != time || dayFrom(day) != day) {
            return local;
        }
        if (seconds != ALL_SIXTY) {
            return local - time % 60 + bitFrom(~seconds, time % 60);
        }
        if (minutes != ALL_SIXTY) {
            return local - time % 3600 + 60L * bitFrom(~minutes, time / 60 % 60);
        }
        return local - time + 3600L * bitFrom(~hours, time / 3600);
    }

    boolean matchesWholeDays() {
        return seconds == ALL_SIXTY && minutes == ALL_SIXTY && hours == ALL_HOURS;
    }

    CronPattern withAllSeconds() {
        return new CronPattern(ALL_SIXTY, minutes, hours, days, months, years);
    }

    /** The first matching second of the day at or after {@code time}, or -1. */
    private int timeFrom(int time) {
        int hour = time / 3600;
        int minute = time / 60 % 60;
        if (bitFrom(hours, hour) == hour) {
            int second = bitFrom(seconds, time % 60);
            if (second != NONE && bitFrom(minutes, minute) == minute) {
                return hour * 3600 + minute * 60 + second;
            }
            int laterMinute = bitFrom(minutes, minute + 1);
            if (laterMinute != NONE) {
                return hour * 3600 + laterMinute * 60 + bitFrom(seconds, 0);
            }
        }
        int laterHour = bitFrom(hours, hour + 1);
        return laterHour == NONE ? -1 : laterHour * 3600 + bitFrom(minutes, 0) * 60 + bitFrom(seconds, 0);
    }

    private long dayFrom(long epochDay) {
        LocalDate from = LocalDate.ofEpochDay(epochDay);
        int lastYear = years == null ? from.getYear() + YEARS_UNTIL_DATES_REPEAT : years.length() - 1;
        for (int year = from.getYear(); year <= lastYear; year++) {
            if (years != null && (year < 0 || !years.get(year))) {
                continue;
            }
            int fromMonth = year == from.getYear() ? from.getMonthValue() : 0;
            for (int month = bitFrom(months, fromMonth); month != NONE; month = bitFrom(months, month + 1)) {
                LocalDate first = LocalDate.of(year, month, 1);
                long firstDay = first.toEpochDay();
                long matching = days.in(first.lengthOfMonth(), Math.floorMod(firstDay + 3, 7));
                int day = bitFrom(matching, month == fromMonth ? from.getDayOfMonth() : 1);
                if (day != NONE) {
                    return firstDay + day - 1;
                }
            }
        }
        return NEVER;
    }

    static int[] values(long bits) {
        return BitSet.valueOf(new long[] {bits}).stream().toArray();
    }

    private static int bitFrom(long bits, int from) {
        return Long.numberOfTrailingZeros(bits & (-1L << from));
    }
}
