package dev.tockwork.sql;

import dev.tockwork.spi.Census;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** The counts behind the statistics. */
record SqlCensus(SqlTables sql) implements Census {
    @Override
    public CompletableFuture<List<String>> types(int limit) {
        return sql.query("census.types").with("most", limit).list(row -> row.text("type"));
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
        return sql.query("census.due")
                .with("asked_at", now)
                .with("most", limit)
                .each(Columns.NAME, types, SqlCensus::read);
    }

    @Override
    public CompletableFuture<List<Tally>> failed(Collection<String> types, int limit) {
        return sql.query("census.failed").with("most", limit).each(Columns.NAME, types, SqlCensus::read);
    }

    @Override
    public CompletableFuture<List<String>> handled(long within) {
        return sql.query("census.handled").with("within", within).list(row -> row.text("types"));
    }

    private static Tally read(Row row) {
        return new Tally(
                row.text("type"), row.number("jobs"), Objects.requireNonNullElse(row.numberOrNull("since"), 0L));
    }
}
