package dev.tockwork.time;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import net.fortuna.ical4j.model.Recur;
import net.fortuna.ical4j.model.WeekDay;

/** Reads a recurrence rule through ical4j, and refuses what RFC 5545 forbids but ical4j lets through. */
final class RruleParser {
    private static final int MAX_LENGTH = 2_000;
    private static final int MAX_COUNT = 10_000;
    private static final List<String> PARTS = List.of(
            "FREQ INTERVAL COUNT UNTIL WKST BYMONTH BYWEEKNO BYYEARDAY BYMONTHDAY BYDAY BYHOUR BYMINUTE BYSECOND BYSETPOS"
                    .split(" ", -1));
    private static final Pattern WEEKDAY = Pattern.compile("([+-]?[1-9]\\d?)?(MO|TU|WE|TH|FR|SA|SU)");
    private static final Pattern NOISE = Pattern.compile("(?U)\\s+");
    private static final Pattern AFFIXES = Pattern.compile("^RRULE:|;$");

    private RruleParser() {}

    /** One spelling for all that differ only in spacing, letter case, a leading "RRULE:" or a final semicolon. */
    static String normalize(String rule) {
        if (rule.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("An RRULE can have at most " + MAX_LENGTH + " characters");
        }
        return AFFIXES.matcher(NOISE.matcher(rule).replaceAll("").toUpperCase(Locale.ROOT))
                .replaceAll("");
    }

    static Rrule parse(String normalized) {
        try {
            checkParts(normalized);
            Rrule rule = convert(new Recur<>(normalized, false));
            check(rule);
            return rule;
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException("Invalid RRULE '" + normalized + "': " + e.getMessage(), e);
        }
    }

    private static void checkParts(String rule) {
        require(!rule.contains("DTSTART"), "leave DTSTART out; the schedule's start takes its place");
        Set<String> seen = new HashSet<>();
        for (String part : rule.split(";", -1)) {
            String[] pair = part.split("=", -1);
            require(pair.length == 2 && !pair[1].isEmpty(), "'" + part + "' is not of the form NAME=VALUE");
            require(PARTS.contains(pair[0]), "'" + pair[0] + "' is not one of " + String.join(", ", PARTS));
            require(seen.add(pair[0]), pair[0] + " appears twice");
            if (pair[0].equals("BYDAY")) {
                for (String day : pair[1].split(",", -1)) {
                    require(WEEKDAY.matcher(day).matches(), "'" + day + "' in BYDAY is not written like MO or -1FR");
                }
            }
            if (pair[0].equals("COUNT") || pair[0].equals("INTERVAL")) {
                require(pair[1].matches("0*[1-9]\\d{0,5}"), pair[0] + " must be a number from 1 to 999999");
            }
        }
    }

    private static Rrule convert(Recur<Temporal> recur) {
        ChronoUnit unit = switch (recur.getFrequency()) {
            case SECONDLY -> ChronoUnit.SECONDS;
            case MINUTELY -> ChronoUnit.MINUTES;
            case HOURLY -> ChronoUnit.HOURS;
            case DAILY -> ChronoUnit.DAYS;
            case WEEKLY -> ChronoUnit.WEEKS;
            case MONTHLY -> ChronoUnit.MONTHS;
            case YEARLY -> ChronoUnit.YEARS;
        };
        Temporal until = recur.getUntil();
        WeekDay weekStart = recur.getWeekStartDay();
        return new Rrule(
                unit,
                Math.max(1, recur.getInterval()),
                Math.max(0, recur.getCount()),
                until == null || until instanceof LocalDate || until instanceof LocalDateTime
                        ? until
                        : Instant.from(until),
                weekStart == null ? DayOfWeek.MONDAY : dayOf(weekStart),
                numbers(
                        "BYMONTH",
                        recur.getMonthList().stream()
                                .map(month -> month.getMonthOfYear())
                                .toList(),
                        1,
                        12),
                numbers("BYWEEKNO", recur.getWeekNoList(), -53, 53),
                numbers("BYYEARDAY", recur.getYearDayList(), -366, 366),
                numbers("BYMONTHDAY", recur.getMonthDayList(), -31, 31),
                recur.getDayList().stream()
                        .map(day -> new Rrule.Weekday(day.getOffset(), dayOf(day)))
                        .distinct()
                        .sorted(Comparator.comparing(Rrule.Weekday::day).thenComparingInt(Rrule.Weekday::nth))
                        .toList(),
                numbers("BYHOUR", recur.getHourList(), 0, 23),
                numbers("BYMINUTE", recur.getMinuteList(), 0, 59),
                numbers("BYSECOND", recur.getSecondList(), 0, 59),
                numbers("BYSETPOS", recur.getSetPosList(), -366, 366));
    }

    private static DayOfWeek dayOf(WeekDay day) {
        return Objects.requireNonNull(WeekDay.getDayOfWeek(day));
    }

    private static List<Integer> numbers(String part, List<Integer> values, int min, int max) {
        for (int value : values) {
            require(value >= min && value <= max && (value != 0 || min == 0), part + " cannot be " + value);
        }
        return List.copyOf(new TreeSet<>(values));
    }

    private static void check(Rrule rule) {
        boolean yearly = rule.unit() == ChronoUnit.YEARS;
        require(rule.count() == 0 || rule.until() == null, "COUNT and UNTIL cannot both be given");
        require(rule.count() <= MAX_COUNT, "COUNT can be at most " + MAX_COUNT + "; limit the schedule instead");
        require(rule.weeks().isEmpty() || yearly, "BYWEEKNO needs FREQ=YEARLY");
        require(rule.monthDays().isEmpty() || rule.unit() != ChronoUnit.WEEKS, "BYMONTHDAY cannot go with FREQ=WEEKLY");
        require(
                rule.yearDays().isEmpty() || yearly || rule.repeatsWithin(ChronoUnit.HOURS),
                "BYYEARDAY cannot go with FREQ=DAILY, WEEKLY or MONTHLY");
        require(
                rule.weekdays().stream().allMatch(day -> day.nth() == 0)
                        || (!rule.repeatsWithin(ChronoUnit.WEEKS)
                                && rule.weeks().isEmpty()),
                "a number in BYDAY needs FREQ=MONTHLY, or FREQ=YEARLY without BYWEEKNO");
        require(new RruleDays(rule, null).dayFrom(0) != Times.NEVER, "it can never fire, as no date matches it");
    }

    private static void require(boolean holds, String problem) {
        if (!holds) {
            throw new IllegalArgumentException(problem);
        }
    }
}
