package dev.tockwork.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement as the driver takes it.
 *
 * @param repeated what is written out once for each row; empty if the statement is not of that kind
 * @param joint what goes between the repeats
 * @param bulk whether the rows' parameters are arrays
 */
record Statement(Text head, Text repeated, String joint, Text tail, boolean bulk) {
    static final int BULK_ROWS = 5000;

    private static final Pattern REPEAT = Pattern.compile("<<(.*?)(,|\\sOR|\\sUNION ALL) \\.\\.\\.>>", Pattern.DOTALL);
    private static final Pattern PARAMETER = Pattern.compile("(?<!:):(\\w+)");
    private static final Text NOTHING = new Text("", List.of());

    /** SQL, with the name of each of its parameters in turn. */
    record Text(String sql, List<String> parameters) {
        static Text of(String source, IntFunction<String> marker) {
            List<String> parameters = new ArrayList<>();
            String sql = PARAMETER.matcher(source).replaceAll(parameter -> {
                parameters.add(parameter.group(1));
                return Matcher.quoteReplacement(marker.apply(parameters.size()));
            });
            return new Text(sql, List.copyOf(parameters));
        }
    }

    /** Without {@code repeats}, a statement that could be written out for many rows is run once for each. */
    static Statement of(String source, boolean bulk, boolean repeats, IntFunction<String> marker) {
        Matcher repeat = REPEAT.matcher(source);
        if (!repeats || !repeat.find()) {
            return new Statement(Text.of(repeat.replaceAll("$1"), marker), NOTHING, "", NOTHING, bulk);
        }
        String joint = repeat.group(2) + " ";
        return new Statement(
                Text.of(source.substring(0, repeat.start()), marker),
                Text.of(joint.contains("UNION") ? "(" + repeat.group(1) + ")" : repeat.group(1), marker),
                joint,
                Text.of(source.substring(repeat.end()), marker),
                false);
    }

    boolean repeats() {
        return !joint.isEmpty();
    }

    /**
     * MariaDB turns a list of 1,000 into a join, which may scan. A union opens its tables once for each part, and
     * each row that is found is tried against every alternative. A statement that the server prepares can have 65,535 parameters.
     */
    int mostRows() {
        return !repeats() ? BULK_ROWS : repeated.sql.contains(" FROM ") || joint.contains("OR") ? 100 : 999;
    }

    String sql(int rows) {
        return repeats() ? head.sql + String.join(joint, Collections.nCopies(rows, repeated.sql)) + tail.sql : head.sql;
    }
}
