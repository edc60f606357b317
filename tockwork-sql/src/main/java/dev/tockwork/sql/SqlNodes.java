package dev.tockwork.sql;

import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.NodeTable;
import dev.tockwork.spi.Stages;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The table of nodes. */
record SqlNodes(SqlTables sql) implements NodeTable {
    @Override
    public CompletableFuture<Long> register(long id, Profile profile, long knownEpoch) {
        return sql.query("node.register")
                .with("node", id)
                .with("name", profile.name())
                .with("types", profile.types())
                .with("tags", profile.tags())
                .with("declarations", profile.declarations())
                .with("known", knownEpoch)
                .list(row -> row.number("epoch"))
                .thenApply(rows -> rows.get(0));
    }

    @Override
    public CompletableFuture<Void> raiseEpochs() {
        boolean brief = sql.statements().has("node.wait_briefly") && !sql.onSnapshot();
        return (brief ? sql.query("node.wait_briefly").run() : Stages.done())
                .thenCompose(_ -> sql.query("node.raise_epochs").run());
    }

    @Override
    public CompletableFuture<List<NodeRow>> lockSilent(long silence) {
        // Looking first keeps the lock away from live nodes: InnoDB would take it on each row that it reads.
        return sql.query("node.silent")
                .with("silence", silence)
                .list(row -> row.number("id"))
                .thenCompose(ids -> lockIfSilent(ids, silence));
    }

    private CompletableFuture<List<NodeRow>> lockIfSilent(List<Long> ids, long silence) {
        return sql.query("node.lock_silent")
                .lock(Lock.SKIP)
                .with("silence", silence)
                .each(
                        Columns.ID,
                        ids,
                        row -> new NodeRow(
                                row.number("id"),
                                row.text("name"),
                                row.number("renewed_at"),
                                count(row, "held"),
                                count(row, "on_trial")));
    }

    @Override
    public CompletableFuture<List<JobRow>> jobsOf(long id) {
        return sql.query("node.jobs").with("node", id).list(SqlJobs::read);
    }

    @Override
    public CompletableFuture<Void> markReclaimed(long id, int held, int onTrial) {
        return sql.query("node.mark_reclaimed")
                .with("node", id)
                .with("held", held)
                .with("on_trial", onTrial)
                .run();
    }

    @Override
    public CompletableFuture<Void> delete(long id) {
        return sql.query("node.delete").with("node", id).run();
    }

    @Override
    public CompletableFuture<List<String>> declarations(long within) {
        return sql.query("node.declarations").with("within", within).list(row -> row.text("declarations"));
    }

    private static @Nullable Integer count(Row row, String column) {
        return row.numberOrNull(column) == null ? null : row.integer(column);
    }
}
