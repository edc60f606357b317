package dev.tockwork.time;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The phrases that descriptions are made of. */
final class English {
    private static final int LONGEST_LIST = 12;

    private English() {}

    static String sentence(String text) {
        return Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }

    static String in(String text, ZoneId zone) {
        return text + " (" + (zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId()) + ")";
    }

    /** "a, b and c". A long list is cut short. */
    static String list(Collection<?> items) {
        if (items.isEmpty()) {
            return "nothing";
        }
        List<String> words = new ArrayList<>();
        int shown = items.size() > LONGEST_LIST ? LONGEST_LIST - 2 : items.size();
        items.stream().limit(shown).forEach(item -> words.add(item.toString()));
        if (shown < items.size()) {
            words.add((items.size() - shown) + " more");
        }
        String last = words.remove(words.size() - 1);
        return words.isEmpty() ? last : String.join(", ", words) + " and " + last;
    }

    /** Ascending values, with three or more in a row as "a to c". */
    static List<String> runs(int[] values, IntFunction<String> name) {
        List<String> words = new ArrayList<>();
        int i = 0;
        while (i < values.length) {
            int end = i;
            while (end + 1 < values.length && values[end + 1] == values[end] + 1) {
                end++;
            }
            boolean run = end - i >= 2;
            words.add(name.apply(values[i]) + (run ? " to " + name.apply(values[end]) : ""));
            i = run ? end + 1 : i + 1;
        }
        return words;
    }

    static String weekdays(Collection<DayOfWeek> days) {
        int[] values = days.stream().mapToInt(DayOfWeek::getValue).sorted().toArray();
        return list(runs(values, day -> name(DayOfWeek.of(day))));
    }

    static String name(Enum<?> dayOrMonth) {
        return sentence(dayOrMonth.name().toLowerCase(Locale.ROOT));
    }

    static String ordinal(int n) {
        boolean teen = n % 100 / 10 == 1;
        return n
                + (teen || n % 10 == 0 || n % 10 > 3
                        ? "th"
                        : List.of("st", "nd", "rd").get(n % 10 - 1));
    }

    static String nthLast(int n) {
        return n == 1 ? "last" : ordinal(n) + " last";
    }

    /** "minutes 0 and 45". */
    static String numbered(String unit, int[] values) {
        return unit + (values.length == 1 ? " " : "s ") + list(runs(values, Integer::toString));
    }

    static String count(long n, String unit) {
        return n + " " + unit + (n == 1 ? "" : "s");
    }

    /** "every hour" rather than "every 1 hour". */
    static String every(String amount) {
        return "every " + (amount.startsWith("1 ") && !amount.contains(" and ") ? amount.substring(2) : amount);
    }

    /** In hours at most, because 24 hours are not always a day. */
    static String duration(Duration duration) {
        return amounts(
                List.of("hour", "minute", "second", "millisecond", "microsecond"),
                duration.toHours(),
                duration.toMinutesPart(),
                duration.toSecondsPart(),
                duration.toMillisPart(),
                duration.toNanosPart() / 1_000 % 1_000);
    }

    static String period(Period period) {
        int weeks = period.getDays() % 7 == 0 ? period.getDays() / 7 : 0;
        return amounts(
                List.of("year", "month", "week", "day"),
                period.getYears(),
                period.getMonths(),
                weeks,
                period.getDays() - 7L * weeks);
    }

    private static String amounts(List<String> units, long... amounts) {
        return list(IntStream.range(0, amounts.length)
                .filter(i -> amounts[i] != 0)
                .mapToObj(i -> count(amounts[i], units.get(i)))
                .toList());
    }
}
