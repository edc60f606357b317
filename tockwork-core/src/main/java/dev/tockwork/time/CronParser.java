package dev.tockwork.time;

import static dev.tockwork.time.CronField.DAY_OF_MONTH;
import static dev.tockwork.time.CronField.DAY_OF_WEEK;

import dev.tockwork.Cron.Dialect;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a cron expression in one dialect. */
final class CronParser {
    private static final int MAX_LENGTH = 1_000;
    private static final Pattern SPACES = Pattern.compile("(?U)\\s+");
    private static final Pattern FROM_END = Pattern.compile("L(?:-(\\d{1,9}))?(W)?");
    private static final Pattern NTH = Pattern.compile("(\\w+)(?:L|#(\\d{1,9}))");
    private static final Map<String, String> MACROS = Map.of(
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *",
            "@monthly", "0 0 1 * *",
            "@weekly", "0 0 * * 0",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@hourly", "0 * * * *");

    private final Dialect dialect;
    private long plain;
    private long fromEnd;
    private long nearest;
    private long nearestFromEnd;
    private long weekdays;
    private long nth;

    private CronParser(Dialect dialect) {
        this.dialect = dialect;
    }

    /** One spelling for all that differ only in spacing or letter case. */
    static String normalize(String expression) {
        if (expression.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("A cron expression can have at most " + MAX_LENGTH + " characters");
        }
        String text = SPACES.matcher(expression).replaceAll(" ").strip();
        return text.startsWith("@") ? text.toLowerCase(Locale.ROOT) : text.toUpperCase(Locale.ROOT);
    }

    static CronPattern parse(Dialect dialect, String normalized) {
        try {
            return new CronParser(dialect).read(normalized);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "Invalid " + name(dialect) + " cron '" + normalized + "': " + e.getMessage() + hint(normalized));
        }
    }

    static String name(Dialect dialect) {
        return dialect.name().toLowerCase(Locale.ROOT);
    }

    private static String hint(String expression) {
        List<String> valid = Stream.of(Dialect.values())
                .filter(dialect -> accepts(dialect, expression))
                .map(CronParser::name)
                .toList();
        return valid.isEmpty() ? "" : ". It would be valid in the " + String.join(" or ", valid) + " dialect";
    }

    private static boolean accepts(Dialect dialect, String expression) {
        try {
            new CronParser(dialect).read(expression);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private CronPattern read(String expression) {
        String[] fields = fields(expression);
        CronPattern pattern = new CronPattern(
                CronField.SECOND.bits(fields[0], dialect),
                CronField.MINUTE.bits(fields[1], dialect),
                CronField.HOUR.bits(fields[2], dialect),
                days(fields[3], fields[5]),
                CronField.MONTH.bits(fields[4], dialect),
                fields.length == 6 || fields[6].equals("*") ? null : CronField.YEAR.values(fields[6], dialect));
        if (pattern.applyAsLong(0) == Times.NEVER) {
            throw new IllegalArgumentException("it can never fire, as no date matches day-of-month '" + fields[3]
                    + "', month '" + fields[4] + "', day-of-week '" + fields[5] + "'"
                    + (fields.length == 6 ? "" : ", year '" + fields[6] + "'"));
        }
        return pattern;
    }

    /** Six or seven fields, seconds first. */
    private String[] fields(String expression) {
        if (expression.startsWith("@")) {
            String macro = MACROS.get(expression);
            if (dialect == Dialect.QUARTZ) {
                throw new IllegalArgumentException("this dialect has no macros");
            }
            if (macro == null) {
                throw new IllegalArgumentException("the macros are " + English.list(new TreeSet<>(MACROS.keySet())));
            }
            return ("0 " + macro).split(" ", -1);
        }
        int count = expression.isEmpty() ? 0 : expression.split(" ", -1).length;
        String shared = "minute, hour, day-of-month, month, day-of-week";
        String expected = switch (dialect) {
            case UNIX -> count == 5 ? null : "5 fields (" + shared + ")";
            case SPRING -> count == 6 ? null : "6 fields (second, " + shared + ")";
            case QUARTZ -> count == 6 || count == 7 ? null : "6 or 7 fields (second, " + shared + ", year)";
        };
        if (expected != null) {
            throw new IllegalArgumentException("expected " + expected + " but found " + count);
        }
        return (dialect == Dialect.UNIX ? "0 " + expression : expression).split(" ", -1);
    }

    private CronDays days(String ofMonth, String ofWeek) {
        if (dialect == Dialect.QUARTZ && ofMonth.equals("?") == ofWeek.equals("?")) {
            throw new IllegalArgumentException("exactly one of the day-of-month and day-of-week fields must be '?'");
        }
        for (String item : items(ofMonth)) {
            addDayOfMonth(item);
        }
        String[] weekdayItems = items(ofWeek);
        for (String item : weekdayItems) {
            addDayOfWeek(item);
        }
        if (dialect == Dialect.QUARTZ && weekdayItems.length > 1 && (nth != 0 || ofWeek.contains("L"))) {
            throw DAY_OF_WEEK.fault("L and # cannot be part of a list");
        }
        // As in crontab, a field that starts with a star counts as unrestricted even if a step follows.
        boolean either = dialect == Dialect.UNIX && !ofMonth.startsWith("*") && !ofWeek.startsWith("*");
        return new CronDays(plain, fromEnd, nearest, nearestFromEnd, weekdays, nth, either);
    }

    private String[] items(String field) {
        return (field.equals("?") && dialect != Dialect.UNIX ? "*" : field).split(",", -1);
    }

    private void addDayOfMonth(String item) {
        Matcher last = FROM_END.matcher(item);
        if (dialect != Dialect.UNIX && last.matches()) {
            int offset = last.group(1) == null ? 0 : Integer.parseInt(last.group(1));
            if (offset > 30) {
                throw DAY_OF_MONTH.fault("the offset in '" + item + "' must be at most 30");
            }
            if (last.group(2) == null) {
                fromEnd |= 1L << offset;
            } else if (offset == 0 || dialect == Dialect.QUARTZ) {
                nearestFromEnd |= 1L << offset;
            } else {
                throw DAY_OF_MONTH.fault("W cannot follow an offset, as in '" + item + "'");
            }
        } else if (dialect != Dialect.UNIX && item.length() > 1 && item.endsWith("W")) {
            nearest |= 1L << DAY_OF_MONTH.value(item.substring(0, item.length() - 1), dialect);
        } else {
            plain |= DAY_OF_MONTH.bits(item, dialect);
        }
    }

    private void addDayOfWeek(String item) {
        Matcher special = NTH.matcher(item);
        if (dialect != Dialect.UNIX && special.matches()) {
            int n = special.group(2) == null ? CronDays.LAST : Integer.parseInt(special.group(2));
            if (special.group(2) != null && (n < 1 || n > 5)) {
                throw DAY_OF_WEEK.fault("the number after # in '" + item + "' must be from 1 to 5");
            }
            nth |= 1L << (7 * (n - 1) + fromMonday(DAY_OF_WEEK.value(special.group(1), dialect)));
        } else {
            // In Quartz, L alone is the week's last day.
            String days = dialect == Dialect.QUARTZ && item.equals("L") ? "SAT" : item;
            DAY_OF_WEEK.values(days, dialect).stream().forEach(day -> weekdays |= 1L << fromMonday(day));
        }
    }

    private int fromMonday(int weekday) {
        return (weekday + (dialect == Dialect.QUARTZ ? 5 : 6)) % 7;
    }
}
