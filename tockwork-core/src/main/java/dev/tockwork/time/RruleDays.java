package dev.tockwork.time;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Year;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import net.fortuna.ical4j.model.Recur;
import org.jspecify.annotations.Nullable;

/**
 * The days that a rule's date parts allow. Asked for a whole rule, ical4j walks from its start and gives up after a
 * thousand empty periods. So it expands one part for one year at a time, and those are intersected and remembered.
 */
final class RruleDays {
    /** Every sort of year comes round within this many, even across 2100. */
    private static final int YEARS_TO_SEARCH = 40;

    private static final String ANY_WEEKDAY = ";BYDAY=MO,TU,WE,TH,FR,SA,SU";
    private static final Memo<Expansion, BitSet> EXPANSIONS = new Memo<>();

    private final List<String> parts = new ArrayList<>();

    /** Years that start on one weekday and have their nearest leap year in one place expand alike. */
    private record Expansion(String part, DayOfWeek newYear, int leapYearOffset) {}

    /** A rule that names no day takes it from {@code seed}; without a seed, any day will do. */
    RruleDays(Rrule rule, @Nullable LocalDate seed) {
        List<Integer> months = rule.months();
        List<Integer> monthDays = rule.monthDays();
        List<Rrule.Weekday> weekdays = rule.weekdays();
        if (seed != null && !rule.namesDays() && !rule.repeatsWithin(ChronoUnit.DAYS)) {
            if (rule.unit() == ChronoUnit.WEEKS || !rule.weeks().isEmpty()) {
                weekdays = List.of(new Rrule.Weekday(0, seed.getDayOfWeek()));
            } else {
                monthDays = List.of(seed.getDayOfMonth());
                months = rule.unit() == ChronoUnit.YEARS && months.isEmpty() ? List.of(seed.getMonthValue()) : months;
            }
        }
        boolean nthOfYear = rule.unit() == ChronoUnit.YEARS && months.isEmpty();
        add("FREQ=YEARLY" + ANY_WEEKDAY + ";BYMONTH=", months);
        add("FREQ=YEARLY" + ANY_WEEKDAY + ";WKST=" + code(rule.weekStart()) + ";BYWEEKNO=", rule.weeks());
        add("FREQ=YEARLY;BYYEARDAY=", rule.yearDays());
        add("FREQ=MONTHLY;BYMONTHDAY=", monthDays);
        add(
                nthOfYear ? "FREQ=YEARLY;BYDAY=" : "FREQ=MONTHLY;BYDAY=",
                weekdays.stream()
                        .map(day -> (day.nth() == 0 ? "" : String.valueOf(day.nth())) + code(day.day()))
                        .toList());
    }

    private void add(String prefix, List<?> values) {
        if (!values.isEmpty()) {
            parts.add(values.stream().map(Object::toString).collect(Collectors.joining(",", prefix, "")));
        }
    }

    private static String code(DayOfWeek day) {
        return day.name().substring(0, 2);
    }

    /** The first allowed epoch day at or after this one, or {@link Times#NEVER}. */
    long dayFrom(long epochDay) {
        if (parts.isEmpty()) {
            return epochDay;
        }
        LocalDate from = LocalDate.ofEpochDay(epochDay);
        for (int year = from.getYear(); year <= from.getYear() + YEARS_TO_SEARCH; year++) {
            LocalDate newYear = LocalDate.of(year, 1, 1);
            int day = allowed(newYear).nextSetBit(year == from.getYear() ? from.getDayOfYear() : 1);
            if (day > 0) {
                return newYear.toEpochDay() + day - 1;
            }
        }
        return Times.NEVER;
    }

    private BitSet allowed(LocalDate newYear) {
        int year = newYear.getYear();
        int leapYearOffset = Year.isLeap(year) ? 0 : Year.isLeap(year + 1) ? 1 : Year.isLeap(year - 1) ? -1 : 2;
        BitSet days = new BitSet(367);
        days.set(1, 367);
        for (String part : parts) {
            days.and(EXPANSIONS.get(
                    new Expansion(part, newYear.getDayOfWeek(), leapYearOffset), key -> expand(part, newYear)));
        }
        return days;
    }

    private static BitSet expand(String part, LocalDate newYear) {
        // ical4j throws on an interrupted thread, and a cancelled run still needs its successor.
        boolean interrupted = Thread.interrupted();
        try {
            BitSet days = new BitSet(367);
            // Numbered weeks straddle New Year, so look well beyond both ends.
            new Recur<LocalDate>(part, false)
                    .getDates(newYear.minusMonths(6), newYear.plusMonths(18)).stream()
                            .filter(date -> date.getYear() == newYear.getYear())
                            .forEach(date -> days.set(date.getDayOfYear()));
            return days;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
