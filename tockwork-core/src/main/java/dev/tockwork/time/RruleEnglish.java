package dev.tockwork.time;

import static dev.tockwork.time.English.list;

import java.time.LocalTime;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Describes a recurrence rule. */
final class RruleEnglish {
    private RruleEnglish() {}

    static String describe(Rrule rule) {
        String units = rule.unit().name().toLowerCase(Locale.ROOT);
        String unit = units.substring(0, units.length() - 1);
        return English.every(English.count(rule.interval(), unit))
                + phrase(" in ", rule.months(), month -> English.name(Month.of(month)), "")
                + phrase(" in the ", rule.weeks(), RruleEnglish::nth, " week")
                + phrase(" on the ", rule.yearDays(), RruleEnglish::nth, " day of the year")
                + phrase(" on the ", rule.monthDays(), RruleEnglish::nth, " day of the month")
                + weekdays(rule)
                + times(rule)
                + phrase(", only the ", rule.positions(), RruleEnglish::nth, " of these in each " + unit)
                + (rule.count() == 0 ? "" : ", " + English.count(rule.count(), "time"))
                + (rule.until() == null ? "" : ", until " + rule.until());
    }

    private static String weekdays(Rrule rule) {
        String on = rule.monthDays().isEmpty() && rule.yearDays().isEmpty() ? " on " : " if that falls on ";
        if (!rule.weekdays().isEmpty() && rule.weekdays().stream().allMatch(day -> day.nth() == 0)) {
            return on
                    + English.weekdays(
                            rule.weekdays().stream().map(Rrule.Weekday::day).toList());
        }
        return phrase(
                on,
                rule.weekdays(),
                day -> (day.nth() == 0 ? "" : "the " + nth(day.nth()) + " ") + English.name(day.day()),
                "");
    }

    private static String times(Rrule rule) {
        if (!rule.hours().isEmpty()
                && rule.minutes().size() == 1
                && rule.seconds().size() == 1) {
            return phrase(
                    " at ",
                    rule.hours(),
                    hour -> LocalTime.of(
                            hour, rule.minutes().get(0), rule.seconds().get(0)),
                    "");
        }
        return field("hour", rule.hours()) + field("minute", rule.minutes()) + field("second", rule.seconds());
    }

    private static String field(String unit, List<Integer> values) {
        return values.isEmpty()
                ? ""
                : " at "
                        + English.numbered(
                                unit, values.stream().mapToInt(value -> value).toArray());
    }

    private static <T> String phrase(String before, List<T> values, Function<T, Object> name, String after) {
        return values.isEmpty() ? "" : before + list(values.stream().map(name).toList()) + after;
    }

    private static String nth(int n) {
        return n > 0 ? English.ordinal(n) : English.nthLast(-n);
    }
}
