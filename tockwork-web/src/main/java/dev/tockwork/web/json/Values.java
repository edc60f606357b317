package dev.tockwork.web.json;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.boot.convert.PeriodStyle;
import org.springframework.format.annotation.DurationFormat.Style;
import org.springframework.format.datetime.standard.DurationFormatterUtils;

/** Single values as people type them. Letter case does not matter, and an error shows what was expected. */
public final class Values {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("H:mm[:ss]", Locale.ROOT);
    private static final Set<String> ZONES = ZoneId.getAvailableZoneIds();

    private Values() {}

    /** {@code 90s}, {@code 1h30m} or {@code PT1H}. A bare number is refused, since its unit would be a guess. */
    public static Duration duration(String text) {
        return parse(text, "a duration such as 30s, 5m, 1h30m or 2d", typed -> {
            String lower = withUnit(typed).toLowerCase(Locale.ROOT);
            return lower.startsWith("p") ? Duration.parse(typed) : DurationFormatterUtils.parse(lower, Style.COMPOSITE);
        });
    }

    public static String text(Duration duration) {
        return DurationFormatterUtils.print(duration, Style.COMPOSITE);
    }

    static Period period(String text) {
        return parse(
                text,
                "a period such as 1d, 2w, 3m (months) or 1y",
                typed -> PeriodStyle.detectAndParse(withUnit(typed).toUpperCase(Locale.ROOT)));
    }

    static String text(Period period) {
        return PeriodStyle.SIMPLE.print(period);
    }

    private static String withUnit(String amount) {
        if (amount.isEmpty() || !Character.isLetter(amount.charAt(amount.length() - 1))) {
            throw new IllegalArgumentException("no unit");
        }
        return amount.replace(" ", "");
    }

    public static Instant instant(String text) {
        return parse(
                text,
                "a time with its offset, such as 2027-03-01T09:00:00Z or 2027-03-01T09:00+01:00",
                typed -> OffsetDateTime.parse(typed.replace(' ', 'T')).toInstant());
    }

    static LocalTime time(String text) {
        return parse(text, "a time of day such as 09:30", typed -> LocalTime.parse(typed, TIME));
    }

    static LocalDate date(String text) {
        return parse(text, "a date such as 2027-12-25", LocalDate::parse);
    }

    static MonthDay annualDay(String text) {
        return parse(text, "a month and day such as 12-25", typed -> MonthDay.parse("--" + typed.replace("--", "")));
    }

    static DayOfWeek weekday(String text) {
        return Stream.of(DayOfWeek.values())
                .filter(day -> day.name().substring(0, 3).equalsIgnoreCase(text.strip()))
                .findFirst()
                .orElseGet(() -> choice(DayOfWeek.class, text));
    }

    public static ZoneId zone(String text) {
        return ZONES.stream()
                .filter(text.strip()::equalsIgnoreCase)
                .findAny()
                .map(ZoneId::of)
                .orElseGet(() -> parse(
                        text,
                        "a time zone such as " + Spelling.nearest(text, ZONES).orElse("Europe/Berlin"),
                        ZoneId::of));
    }

    public static long number(String text) {
        return parse(text, "a whole number", Long::valueOf);
    }

    public static int integer(String text) {
        return parse(text, "a whole number of at most 9 digits", Integer::valueOf);
    }

    public static boolean bool(String text) {
        return switch (Spelling.plain(text)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new IllegalArgumentException("'" + text + "' is neither true nor false");
        };
    }

    public static <E extends Enum<E>> E choice(Class<E> type, String text) {
        for (E constant : type.getEnumConstants()) {
            if (Spelling.plain(constant.name()).equals(Spelling.plain(text))) {
                return constant;
            }
        }
        var known = Stream.of(type.getEnumConstants()).map(Values::text).toList();
        throw new IllegalArgumentException("'" + text + "' is not known; " + Spelling.hint(text, known));
    }

    /** In lower case, with hyphens. */
    public static String text(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static <T> T parse(String text, String expected, Function<String, T> parser) {
        try {
            return parser.apply(text.strip());
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException("'" + text + "' is not " + expected, e);
        }
    }
}
