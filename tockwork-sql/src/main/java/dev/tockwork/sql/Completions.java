package dev.tockwork.sql;

import dev.tockwork.spi.JobTable.Completion;
import dev.tockwork.spi.Lock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The shortcut for jobs that are done, where the database cannot lock, delete and record them in one statement. */
record Completions(SqlTables sql) {
    private record Done(
            Completion run, String type, @Nullable String key, long attempt, long dueAt) {}

    private static final Columns<Done> DONE = new Columns<Done>()
            .number("id", done -> done.run.id())
            .text("type", Done::type)
            .text("key", Done::key)
            .number("attempt", Done::attempt)
            .number("due_at", Done::dueAt)
            .number("started_at", done -> done.run.startedAt())
            .number("ended_at", done -> done.run.endedAt());

    /** Returns the ids of the jobs that it left. */
    CompletableFuture<List<Long>> write(long node, String nodeName, List<Completion> runs, boolean record) {
        // A job that was reclaimed from this node can be here twice, and only its later claim can still be good.
        Map<Long, Completion> latest = new HashMap<>();
        runs.forEach(run -> latest.merge(run.id(), run, (a, b) -> a.token() > b.token() ? a : b));
        List<Done> found = new ArrayList<>(runs.size());
        return new IdRanges(
                        sql, "job.completable", query -> query.lock(Lock.SKIP).with("node", node))
                .run(List.copyOf(latest.keySet()), row -> {
                    Completion run = latest.get(row.number("id"));
                    return run != null
                            && run.token() == row.number("token")
                            && latest.remove(run.id(), run)
                            && found.add(read(run, row));
                })
                .thenCompose(_ -> new IdRanges(sql, "job.delete_completed", query -> query)
                        .run(found.stream().map(job -> job.run.id()).toList()))
                .thenCompose(_ ->
                        sql.query("run.append_done").with("node_name", nodeName).each(DONE, record ? found : List.of()))
                .thenApply(_ -> List.copyOf(latest.keySet()));
    }

    private static Done read(Completion run, Row row) {
        return new Done(run, row.text("type"), row.textOrNull("key"), row.number("failures") + 1, row.number("due_at"));
    }
}
