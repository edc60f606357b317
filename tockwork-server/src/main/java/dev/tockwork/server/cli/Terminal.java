package dev.tockwork.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tockwork.web.api.Json;
import dev.tockwork.web.json.Values;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints. Names, payloads and errors come from other people, so nothing that could steer a terminal gets through. */
record Terminal(PrintWriter out, PrintWriter err) {
    private static final Pattern STEERING = Pattern.compile("[\\p{Cc}\\u2028-\\u202E\\u2066-\\u2069&&[^\\n\\t]]");
    private static final int CELL = 70;

    /** A table's column. */
    record Column<T>(String title, Function<T, @Nullable Object> value) {}

    void line(String text) {
        out.println(harmless(text));
    }

    void warn(String text) {
        err.println(harmless(text));
    }

    /** The escapes are those of JSON, so that the value stays what it was. */
    void json(Object value) {
        line(new String(Json.write(value), UTF_8));
    }

    /** One line of a record, unless it has no value. Further lines of the value are indented. */
    void field(String name, @Nullable Object value) {
        if (value != null) {
            line("%-14s%s".formatted(name + ":", text(value).replace("\n", "\n" + " ".repeat(14))));
        }
    }

    <T> void table(List<T> items, List<Column<T>> columns) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(columns.stream().map(Column::title).toList());
        items.forEach(item -> rows.add(
                columns.stream().map(column -> cell(column.value.apply(item))).toList()));
        int[] widths = new int[columns.size()];
        rows.forEach(row -> Arrays.setAll(widths, i -> Math.max(widths[i], width(row.get(i)))));
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < widths.length; i++) {
                line.append(row.get(i)).append(" ".repeat(widths[i] - width(row.get(i)) + 2));
            }
            out.println(line.toString().stripTrailing());
        }
    }

    private static String cell(@Nullable Object value) {
        String text = value == null ? "-" : harmless(text(value).replaceAll("[\n\t]+", " "));
        return text.codePointCount(0, text.length()) <= CELL
                ? text
                : text.substring(0, text.offsetByCodePoints(0, CELL - 3)) + "...";
    }

    private static String text(Object value) {
        if (value instanceof Instant time) {
            return time.truncatedTo(ChronoUnit.SECONDS).toString();
        }
        if (value instanceof Collection<?> values) {
            return values.stream().map(Terminal::text).collect(Collectors.joining(", "));
        }
        return value instanceof Enum<?> constant ? Values.text(constant) : value.toString();
    }

    /** East Asian letters take two columns, and accents none. */
    private static int width(String text) {
        return text.replaceAll("\\p{Mn}", "")
                .replaceAll("[\\p{IsHan}\\p{IsHangul}\\u3000-\\u30FF\\uFF01-\\uFF60]", "..")
                .codePoints()
                .map(c -> 1)
                .sum();
    }

    private static String harmless(String text) {
        return STEERING.matcher(text.replace("\r\n", "\n"))
                .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }
}
