package dev.tockwork.time;

/**
 * The two day fields of a cron, as bit sets. In sets of weekdays, bit 0 is Monday.
 *
 * @param plain bit n: day n of the month
 * @param fromEnd bit n: n days before the last day ({@code L-n})
 * @param nearest bit n: the weekday nearest to day n ({@code nW})
 * @param nearestFromEnd bit n: the weekday nearest to n days before the last day ({@code L-nW})
 * @param weekdays the weekdays that match in every week
 * @param nth bit {@code 7 * (n - 1) + weekday}: that weekday's nth time in the month; n is 6 for its last time
 * @param either whether one matching field is enough
 */
record CronDays(long plain, long fromEnd, long nearest, long nearestFromEnd, long weekdays, long nth, boolean either) {
    static final long ALL_DAYS = 0xFFFF_FFFEL;
    static final long ALL_WEEKDAYS = 0x7F;
    static final int LAST = 6;

    /** Multiplying by this repeats seven bits five times. */
    private static final long FIVE_WEEKS = 0b1_0000001_0000001_0000001_0000001;

    /** Bit n is set if day n matches, in a month of this length whose first day is this weekday. */
    long in(int length, int firstWeekday) {
        long byDate = byDate(length, firstWeekday);
        long byWeekday = byWeekday(length, firstWeekday);
        return (either ? byDate | byWeekday : byDate & byWeekday) & ((2L << length) - 2);
    }

    private long byDate(int length, int firstWeekday) {
        long days = plain | countBack(fromEnd, length);
        for (long rest = nearest | countBack(nearestFromEnd, length); rest != 0; rest &= rest - 1) {
            int day = Long.numberOfTrailingZeros(rest);
            if (day >= 1 && day <= length) {
                days |= 1L << nearestWeekday(day, length, (firstWeekday + day - 1) % 7);
            }
        }
        return days;
    }

    private static long countBack(long offsets, int length) {
        return Long.reverse(offsets) >>> (63 - length);
    }

    private static int nearestWeekday(int day, int length, int weekday) {
        return switch (weekday) {
            case 5 -> day == 1 ? 3 : day - 1;
            case 6 -> day == length ? day - 2 : day + 1;
            default -> day;
        };
    }

    private long byWeekday(int length, int firstWeekday) {
        long firstWeek = ((weekdays | (weekdays << 7)) >>> firstWeekday) & ALL_WEEKDAYS;
        long days = (firstWeek * FIVE_WEEKS) << 1;
        for (long rest = nth; rest != 0; rest &= rest - 1) {
            int bit = Long.numberOfTrailingZeros(rest);
            int first = 1 + Math.floorMod(bit - firstWeekday, 7);
            int weeksLater = bit / 7 + 1 == LAST ? (length - first) / 7 : bit / 7;
            days |= 1L << (first + 7 * weeksLater);
        }
        return days;
    }
}
