package dev.tockwork.sql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Runs a statement for some ids. Long stretches of consecutive ones, as a backlog has, go to its {@code .range} form if it
 * has one: InnoDB then walks from row to row, where it would descend its tree for each.
 */
record IdRanges(SqlTables sql, String name, UnaryOperator<Query> shared) {
    private static final int SHORTEST = 100;

    private record Range(long first, long last) {}

    private static final Columns<Range> RANGE =
            new Columns<Range>().number("first", Range::first).number("last", Range::last);

    CompletableFuture<?> run(Collection<Long> ids) {
        return run(ids, row -> true);
    }

    CompletableFuture<?> run(Collection<Long> ids, Function<Row, ?> reader) {
        List<Range> ranges = new ArrayList<>();
        Collection<Long> rest = sql.statements().has(name + ".range") ? split(ids, ranges) : ids;
        return shared.apply(sql.query(name + ".range"))
                .each(RANGE, ranges, reader)
                .thenCompose(_ -> shared.apply(sql.query(name)).each(Columns.ID, rest, reader));
    }

    /** Returns the ids that are in no range. */
    private static List<Long> split(Collection<Long> ids, List<Range> ranges) {
        List<Long> sorted = new ArrayList<>(ids);
        sorted.sort(null);
        List<Long> rest = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= sorted.size(); end++) {
            if (end == sorted.size() || sorted.get(end) != sorted.get(end - 1) + 1) {
                if (end - start >= SHORTEST) {
                    ranges.add(new Range(sorted.get(start), sorted.get(end - 1)));
                } else {
                    rest.addAll(sorted.subList(start, end));
                }
                start = end;
            }
        }
        return rest;
    }
}
