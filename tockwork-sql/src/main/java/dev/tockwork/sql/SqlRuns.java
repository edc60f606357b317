package dev.tockwork.sql;

import dev.tockwork.RunInfo;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.RunTable;
import dev.tockwork.spi.Stages;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The table of runs. */
record SqlRuns(SqlTables sql) implements RunTable {
    private static final Columns<RunInfo> RUN = new Columns<RunInfo>()
            .number("job_id", RunInfo::jobId)
            .text("type", RunInfo::type)
            .text("key", RunInfo::key)
            .number("attempt", RunInfo::attempt)
            .text("result", run -> SqlTables.word(run.result()))
            .text("node", RunInfo::node)
            .number("due_at", run -> Micros.of(run.dueAt()))
            .number("started_at", run -> Micros.ofNullable(run.startedAt()))
            .number("ended_at", run -> Micros.of(run.endedAt()))
            .longText("detail", RunInfo::detail)
            .text("schedule", RunInfo::schedule)
            .number("scheduled_at", run -> Micros.ofNullable(run.scheduledAt()));

    private static final Columns<Map.Entry<Long, String>> EXTENSION = new Columns<Map.Entry<Long, String>>()
            .number("id", Map.Entry::getKey)
            .longText("extension", Map.Entry::getValue);

    @Override
    public CompletableFuture<Void> append(List<RunInfo> runs) {
        return sql.query("run.append").each(RUN, runs);
    }

    @Override
    public CompletableFuture<List<RunInfo>> ofJob(long id, int limit) {
        return latest(sql.query("run.of_job").with("id", id), limit);
    }

    @Override
    public CompletableFuture<List<RunInfo>> ofSchedule(String name, int limit) {
        return latest(sql.query("run.of_schedule").with("name", name), limit);
    }

    @Override
    public CompletableFuture<Void> revealEndings(List<Long> jobIds) {
        return Stages.each(
                sql.onSnapshot() ? jobIds : List.<Long>of(),
                id -> ofJob(id, 1)
                        .thenCompose(seen -> seen.stream().anyMatch(run -> run.result() == RunInfo.Result.DONE)
                                ? Stages.done()
                                : sql.traceless(() -> revealLast(id))));
    }

    /** Finds the entry by a locking read, between entries of our own that keep it off other jobs' gaps. */
    private CompletableFuture<Void> revealLast(long jobId) {
        return sql.query("run.fence_end")
                .with("job", jobId)
                .list(row -> row.number("id"))
                .thenCompose(ends -> {
                    long end = ends.get(0);
                    return sql.query("run.lock_last")
                            .with("job", jobId)
                            .with("end", end)
                            .list(row -> row.number("id"))
                            .thenCompose(last -> sql.query("run.touch").each(Columns.ID, last))
                            .thenCompose(_ ->
                                    sql.query("run.delete").each(Columns.ID, List.of(end, -2 * end, -2 * end - 1)));
                });
    }

    @Override
    public CompletableFuture<Void> noteExtensions(List<Map.Entry<Long, String>> extensions) {
        return sql.query("run.note_extension").each(EXTENSION, extensions);
    }

    @Override
    public CompletableFuture<List<Map.Entry<Long, String>>> extensions(List<Long> jobIds) {
        return sql.query("run.extensions")
                .each(Columns.ID, jobIds, row -> Map.entry(row.number("job_id"), row.text("extension")));
    }

    @Override
    public CompletableFuture<Pruned> prune(long maxAge, long maxEntries, long afterId, int limit) {
        Query oldest = sql.query("run.prune")
                .with("age", maxAge)
                .with("entries", maxEntries)
                .with("after", afterId)
                .with("most", limit);
        if (sql.statements().dialect.tuned()) {
            return oldest.list(row -> new Pruned(row.integer("runs"), row.number("id")))
                    .thenApply(rows -> rows.get(0));
        }
        return oldest.list(row -> row.number("id"))
                .thenCompose(ids -> sql.query("run.delete")
                        .each(Columns.ID, ids)
                        .thenApply(_ -> new Pruned(ids.size(), ids.stream().reduce(afterId, Math::max))));
    }

    private static CompletableFuture<List<RunInfo>> latest(Query newestFirst, int limit) {
        return newestFirst.with("most", limit).list(SqlRuns::read).thenApply(runs -> {
            Collections.reverse(runs);
            return List.copyOf(runs);
        });
    }

    static RunInfo read(Row row) {
        return new RunInfo(
                row.numberOrNull("job_id"),
                row.text("type"),
                row.textOrNull("key"),
                row.integer("attempt"),
                SqlTables.constant(RunInfo.Result.class, row.text("result")),
                row.textOrNull("node"),
                Micros.instant(row.number("due_at")),
                Micros.nullableInstant(row.numberOrNull("started_at")),
                Micros.instant(row.number("ended_at")),
                row.textOrNull("detail"),
                row.textOrNull("schedule"),
                Micros.nullableInstant(row.numberOrNull("scheduled_at")));
    }
}
