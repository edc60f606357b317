package dev.tockwork.sql;

import dev.tockwork.spi.Census;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The counts behind the statistics. */
record SqlCensus(SqlTables sql) implements Census {
    @Override
    public CompletableFuture<List<String>> types(int limit) {
        if (sql.statements().has("census.types")) {
            return sql.query("census.types").with("most", limit).list(row -> row.text("type"));
        }
        List<String> found = new ArrayList<>();
        return Stages.each(
                        List.of("census.next_ready_type", "census.next_failed_type"),
                        next -> hop(next, "", limit, found))
                .thenApply(_ -> found);
    }

    /** Goes from one type to the next, and so reads one job of each. */
    private CompletableFuture<Void> hop(String next, String from, int left, List<String> found) {
        return sql.query(next).with("name", from).list(row -> row.text("type")).thenCompose(types -> {
            found.addAll(types);
            return types.isEmpty() || left <= 1 ? Stages.done() : hop(next, Heads.after(types.get(0)), left - 1, found);
        });
    }

    @Override
    public CompletableFuture<List<Tally>> running(long now) {
        return sql.query("census.running").with("asked_at", now).list(SqlCensus::read);
    }

    @Override
    public CompletableFuture<List<Tally>> waiting(int limit) {
        return sql.query("census.waiting").with("most", limit).list(SqlCensus::read);
    }

    @Override
    public CompletableFuture<List<Tally>> due(Collection<String> types, long now, int limit) {
        if (sql.statements().has("census.due")) {
            return sql.query("census.due")
                    .with("asked_at", now)
                    .with("most", limit)
                    .each(Columns.NAME, types, SqlCensus::read);
        }
        Map<String, Tally> byType = new HashMap<>();
        return Heads.of(sql, types)
                .thenCompose(heads -> Stages.each(heads, head -> {
                    Tally sum = byType.getOrDefault(head.type(), new Tally(head.type(), 0, head.dueAt()));
                    return sql.query("census.due_in_queue")
                            .with("asked_at", now)
                            .with("most", limit - sum.count())
                            .each(Heads.HEAD, List.of(head), row -> row.number("jobs"))
                            .thenAccept(counts -> byType.put(
                                    head.type(),
                                    new Tally(
                                            head.type(),
                                            sum.count() + counts.get(0),
                                            Math.min(sum.since(), head.dueAt()))));
                }))
                .thenApply(_ -> List.copyOf(byType.values()));
    }

    @Override
    public CompletableFuture<List<Tally>> failed(Collection<String> types, int limit) {
        return sql.query("census.failed").with("most", limit).each(Columns.NAME, types, SqlCensus::read);
    }

    @Override
    public CompletableFuture<List<String>> handled(long within) {
        return sql.query("census.handled").with("within", within).list(row -> row.text("types"));
    }

    @Override
    public CompletableFuture<Optional<Long>> deadRows() {
        return sql.statements().has("census.dead_rows")
                ? sql.query("census.dead_rows")
                        .list(row -> row.number("dead"))
                        .thenApply(rows -> rows.stream().findAny())
                : Stages.of(Optional.empty());
    }

    private static Tally read(Row row) {
        return new Tally(
                row.text("type"), row.number("jobs"), Objects.requireNonNullElse(row.numberOrNull("since"), 0L));
    }
}
