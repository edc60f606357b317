package dev.tockwork.time;

import static dev.tockwork.time.English.list;
import static dev.tockwork.time.English.runs;

import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.Month;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Describes a cron from what it matches rather than from its text, so that a misleading step shows. */
final class CronEnglish {
    private static final int MOST_TIMES_LISTED = 6;

    private CronEnglish() {}

    static String describe(CronPattern cron) {
        String days = days(cron.days());
        List<String> limits = new ArrayList<>();
        if (cron.months() != CronPattern.ALL_MONTHS) {
            limits.add(" in " + list(runs(CronPattern.values(cron.months()), month -> English.name(Month.of(month)))));
        }
        BitSet years = cron.years();
        if (years != null) {
            limits.add(" in " + list(runs(years.stream().toArray(), Integer::toString)));
        }
        List<LocalTime> times = fewTimes(cron);
        String time = times.isEmpty() ? pace(cron) : "at " + list(times);
        return time + (days.isEmpty() && !times.isEmpty() ? " every day" : days) + String.join("", limits);
    }

    private static List<LocalTime> fewTimes(CronPattern cron) {
        List<LocalTime> times = new ArrayList<>();
        int count = Long.bitCount(cron.hours()) * Long.bitCount(cron.minutes()) * Long.bitCount(cron.seconds());
        if (count <= MOST_TIMES_LISTED) {
            for (int hour : CronPattern.values(cron.hours())) {
                for (int minute : CronPattern.values(cron.minutes())) {
                    for (int second : CronPattern.values(cron.seconds())) {
                        times.add(LocalTime.of(hour, minute, second));
                    }
                }
            }
        }
        return times;
    }

    /** From the smallest unit that says something up to the hours: "at second 5 of every minute". */
    private static String pace(CronPattern cron) {
        long[] fields = {cron.seconds(), cron.minutes(), cron.hours()};
        StringBuilder text = new StringBuilder();
        boolean even = false;
        for (int i = 0; i < fields.length; i++) {
            String unit = List.of("second", "minute", "hour").get(i);
            int[] values = CronPattern.values(fields[i]);
            int step = step(values, i == 2 ? 24 : 60);
            // "Every hour" needs no "at minute 0", and "every 5 minutes" needs no "of every hour".
            boolean implied = text.isEmpty()
                    ? fields[i] == 1 && (i == 0 || step(CronPattern.values(fields[2]), 24) > 0)
                    : even && step == 1;
            if (implied) {
                continue;
            }
            even = step > 0;
            if (text.isEmpty()) {
                text.append(even ? English.every(English.count(step, unit)) : "at " + English.numbered(unit, values));
            } else {
                String nth = step == 1 ? "" : English.ordinal(step) + " ";
                text.append(" of ").append(even ? "every " + nth + unit : English.numbered(unit, values));
            }
        }
        return text.toString();
    }

    /** The step of several values that go evenly round from 0, and otherwise 0. */
    private static int step(int[] values, int size) {
        int step = size / values.length;
        boolean even = values.length > 1
                && size % values.length == 0
                && IntStream.range(0, values.length).allMatch(i -> values[i] == i * step);
        return even ? step : 0;
    }

    private static String days(CronDays days) {
        boolean anyDate = days.plain() == CronDays.ALL_DAYS;
        boolean anyWeekday = days.weekdays() == CronDays.ALL_WEEKDAYS;
        if (days.either() ? anyDate || anyWeekday : anyDate && anyWeekday) {
            return "";
        }
        if (anyDate || anyWeekday) {
            return " on " + (anyDate ? weekdays(days) : dates(days));
        }
        return " on " + dates(days) + (days.either() ? " and also on " : " if that falls on ") + weekdays(days);
    }

    private static String dates(CronDays days) {
        List<String> words =
                new ArrayList<>(runs(CronPattern.values(days.plain()), day -> "the " + English.ordinal(day)));
        for (int day : CronPattern.values(days.nearest())) {
            words.add("the weekday nearest the " + English.ordinal(day));
        }
        for (int offset : CronPattern.values(days.fromEnd())) {
            words.add(fromEnd(offset));
        }
        for (int offset : CronPattern.values(days.nearestFromEnd())) {
            words.add(offset == 0 ? "the last weekday" : "the weekday nearest " + fromEnd(offset));
        }
        return list(words) + " of the month";
    }

    private static String fromEnd(int offset) {
        return "the " + English.nthLast(offset + 1) + " day";
    }

    private static String weekdays(CronDays days) {
        List<String> words = new ArrayList<>(runs(CronPattern.values(days.weekdays()), CronEnglish::weekday));
        for (int bit : CronPattern.values(days.nth())) {
            int n = bit / 7 + 1;
            words.add("the " + (n == CronDays.LAST ? "last" : English.ordinal(n)) + " " + weekday(bit % 7));
        }
        return list(words) + (days.nth() == 0 ? "" : " of the month");
    }

    private static String weekday(int fromMonday) {
        return English.name(DayOfWeek.of(fromMonday + 1));
    }
}
