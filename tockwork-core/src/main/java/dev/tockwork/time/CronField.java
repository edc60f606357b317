package dev.tockwork.time;

import dev.tockwork.Cron.Dialect;
import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One field of a cron, and how each dialect reads its values, ranges and steps. */
enum CronField {
    SECOND("second", 0, 59, ""),
    MINUTE("minute", 0, 59, ""),
    HOUR("hour", 0, 23, ""),
    DAY_OF_MONTH("day-of-month", 1, 31, ""),
    MONTH("month", 1, 12, "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC"),
    DAY_OF_WEEK("day-of-week", 1, 7, "SUN MON TUE WED THU FRI SAT"),
    YEAR("year", 1970, Times.LAST_YEAR, "");

    private static final Pattern ITEM = Pattern.compile("(?:\\*|(\\w+)(?:-(\\w+))?)?(?:/(\\d{1,9}))?");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

    private final String label;
    private final int min;
    private final int max;
    private final String names;

    CronField(String label, int min, int max, String names) {
        this.label = label;
        this.min = min;
        this.max = max;
        this.names = names;
    }

    /** The values of a comma-separated list. */
    BitSet values(String list, Dialect dialect) {
        BitSet values = new BitSet();
        for (String item : list.split(",", -1)) {
            add(item, dialect, values);
        }
        return values;
    }

    long bits(String list, Dialect dialect) {
        return values(list, dialect).toLongArray()[0];
    }

    private void add(String item, Dialect dialect, BitSet values) {
        boolean quartz = dialect == Dialect.QUARTZ;
        Matcher parts = ITEM.matcher(item);
        if (item.isEmpty() || !parts.matches() || (item.startsWith("/") && !quartz)) {
            throw fault("cannot read '" + item + "'");
        }
        String first = parts.group(1);
        String last = parts.group(2);
        boolean stepped = parts.group(3) != null;
        int step = stepped ? Integer.parseInt(parts.group(3)) : 1;
        int from = first != null ? value(first, dialect) : this == DAY_OF_WEEK && dialect == Dialect.UNIX ? 0 : min;
        int to = last != null ? value(last, dialect) : first == null || stepped ? max : from;
        if (this == DAY_OF_WEEK && last != null) {
            // Sunday is both 0 and 7 outside Quartz, so it can open a range or close one.
            if (dialect == Dialect.SPRING && from == 7 && to != 7) {
                from = 0;
            } else if (dialect == Dialect.UNIX && from > 0 && last.equals("SUN")) {
                to = 7;
            }
        }
        if (stepped && quartz && Character.isLetter(item.charAt(0))) {
            // Quartz ignores a step after a name, and a schedule that moves here must keep its firings.
            to = last == null ? from : to;
            step = 1;
        } else if (quartz && step > max && last == null) {
            throw fault("the step in '" + item + "' must be at most " + max);
        }
        if (step == 0) {
            if (!quartz) {
                throw fault("the step in '" + item + "' must be 1 or more");
            }
            // Quartz reads a step of 0 as no step.
            to = first == null ? to : from;
            step = 1;
        }
        if (to < from && (!quartz || this == YEAR)) {
            throw fault("the range '" + item + "' runs backwards");
        }
        int size = max - min + 1;
        for (int value = from; value <= (to < from ? to + size : to); value += step) {
            values.set(value > max ? value - size : value);
        }
    }

    /** One number or name, in the dialect's own numbering. */
    int value(String text, Dialect dialect) {
        boolean zeroIsSunday = this == DAY_OF_WEEK && dialect != Dialect.QUARTZ;
        int lowest = zeroIsSunday ? 0 : min;
        int index = text.length() == 3 ? names.indexOf(text) : -1;
        if (index >= 0) {
            return index == 0 && zeroIsSunday && dialect == Dialect.SPRING ? 7 : lowest + index / 4;
        }
        int value = NUMBER.matcher(text).matches() ? Integer.parseInt(text) : -1;
        if (value < lowest || value > max) {
            String orName = names.isEmpty() ? "" : " or one of " + names;
            throw fault("'" + text + "' is not a number from " + lowest + " to " + max + orName);
        }
        return value;
    }

    IllegalArgumentException fault(String problem) {
        return new IllegalArgumentException("in the " + label + " field, " + problem);
    }
}
