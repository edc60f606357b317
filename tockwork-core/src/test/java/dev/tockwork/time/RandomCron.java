package dev.tockwork.time;

import dev.tockwork.Cron.Dialect;
import java.time.LocalDate;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A random expression, together with what it means, worked out without the parser. */
final class RandomCron {
    private static final List<String> MONTHS =
            List.of("JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(" ", -1));
    private static final List<String> DAYS = List.of("SUN MON TUE WED THU FRI SAT".split(" ", -1));

    final String expression;
    final Field seconds;
    final Field minutes;
    final Field hours;
    final Predicate<LocalDate> dates;

    private final Random random;
    private final Dialect dialect;

    record Field(String text, Set<Integer> values) {}

    private record Days(String text, Predicate<LocalDate> test) {}

    /** A dense one fires on most days, and so near any clock change. */
    RandomCron(Random random, Dialect dialect, boolean dense) {
        this.random = random;
        this.dialect = dialect;
        seconds = dialect == Dialect.UNIX ? new Field("", Set.of(0)) : field(0, 59, List.of(), 15);
        minutes = field(0, 59, List.of(), 20);
        hours = dense && random.nextBoolean() ? list(0, 3, 23) : field(0, 23, List.of(), 40);
        Field months = field(1, 12, MONTHS, dense ? 100 : 60);
        Days ofMonth = dense ? new Days("*", date -> true) : daysOfMonth();
        Days ofWeek = daysOfWeek(dense ? 70 : 30);
        if (dialect == Dialect.QUARTZ && random.nextBoolean()) {
            ofMonth = new Days("?", date -> true);
        } else if (dialect == Dialect.QUARTZ) {
            ofWeek = new Days("?", date -> true);
        }
        boolean either = dialect == Dialect.UNIX && ofMonth.text.charAt(0) != '*' && ofWeek.text.charAt(0) != '*';
        Predicate<LocalDate> days = either ? ofMonth.test.or(ofWeek.test) : ofMonth.test.and(ofWeek.test);
        dates = days.and(date -> months.values.contains(date.getMonthValue()));
        expression = String.join(" ", seconds.text, minutes.text, hours.text, ofMonth.text, months.text, ofWeek.text);
    }

    private Field list(int from, int to, int other) {
        int value = random.nextInt(from, to + 1);
        return new Field(value + "," + other, Set.of(value, other));
    }

    private Field field(int min, int max, List<String> names, int percentStar) {
        Set<Integer> values = new HashSet<>();
        if (random.nextInt(100) < percentStar) {
            IntStream.rangeClosed(min, max).forEach(values::add);
            return new Field("*", values);
        }
        List<String> items = new ArrayList<>();
        for (int n = random.nextInt(4) == 0 ? 3 : 1; n > 0; n--) {
            items.add(item(min, max, names, values));
        }
        return new Field(String.join(",", items), values);
    }

    private String item(int min, int max, List<String> names, Set<Integer> values) {
        int a = random.nextInt(min, max + 1);
        int b = random.nextInt(dialect == Dialect.QUARTZ ? min : a, max + 1);
        int step = random.nextInt(1, max / 2 + 1);
        // Outside Quartz a week's open end is 7, not 6, so open-ended steps have cases of their own.
        int shape = random.nextInt(max == 6 ? 3 : 5);
        IntFunction<String> spell = shape < 2 && !names.isEmpty() && random.nextBoolean() && !(max == 6 && b == 0)
                ? value -> names.get(value - min)
                : Integer::toString;
        int from = shape == 4 ? min : a;
        int to = shape == 0 ? a : shape <= 2 ? b : max;
        int n = 0;
        for (int value = from; ; value = value == max ? min : value + 1) {
            if (shape < 2 || n++ % step == 0) {
                values.add(value);
            }
            if (value == to) {
                break;
            }
        }
        return switch (shape) {
            case 0 -> spell.apply(a);
            case 1 -> spell.apply(a) + "-" + spell.apply(b);
            case 2 -> a + "-" + b + "/" + step;
            case 3 -> a + "/" + step;
            default -> "*/" + step;
        };
    }

    private Days daysOfMonth() {
        int n = random.nextInt(1, 28);
        return switch (dialect == Dialect.UNIX ? -1 : random.nextInt(12)) {
            case 0 -> new Days("L", date -> date.plusDays(1).getDayOfMonth() == 1);
            case 1 -> new Days("L-" + n, date -> date.getDayOfMonth() + n == date.lengthOfMonth());
            case 2 -> new Days(n + "W", date -> date.equals(nearestWeekday(date.withDayOfMonth(n))));
            case 3 ->
                new Days("LW", date -> date.equals(nearestWeekday(date.with(TemporalAdjusters.lastDayOfMonth()))));
            default -> {
                Field field = field(1, 31, List.of(), 30);
                yield new Days(field.text, date -> field.values.contains(date.getDayOfMonth()));
            }
        };
    }

    private static LocalDate nearestWeekday(LocalDate target) {
        return IntStream.of(0, -1, 1, -2, 2)
                .mapToObj(target::plusDays)
                .filter(date -> date.getMonth() == target.getMonth()
                        && date.getDayOfWeek().getValue() <= 5)
                .findFirst()
                .orElseThrow();
    }

    private Days daysOfWeek(int percentStar) {
        int sunday = dialect == Dialect.QUARTZ ? 1 : 0;
        int day = sunday + random.nextInt(7);
        int n = random.nextInt(1, 6);
        Predicate<LocalDate> isDay = date -> date.getDayOfWeek().getValue() % 7 + sunday == day;
        return switch (dialect == Dialect.UNIX || percentStar > 50 ? -1 : random.nextInt(8)) {
            case 0 -> new Days(day + "L", isDay.and(date -> date.plusWeeks(1).getMonth() != date.getMonth()));
            case 1 -> new Days(day + "#" + n, isDay.and(date -> (date.getDayOfMonth() + 6) / 7 == n));
            default -> {
                Field field = field(sunday, sunday + 6, DAYS, percentStar);
                yield new Days(
                        field.text,
                        date -> field.values.contains(date.getDayOfWeek().getValue() % 7 + sunday));
            }
        };
    }
}
