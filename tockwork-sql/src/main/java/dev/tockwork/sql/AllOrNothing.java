package dev.tockwork.sql;

import dev.tockwork.spi.Stages;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One call in a caller's transaction on MySQL or H2. An error there undoes only its own statement, and the caller could
 * go on to commit the rest. MySQL's {@code LAST_INSERT_ID()} is the caller's too, and is put back.
 *
 * <p>With {@code innodb_snapshot_isolation}, the default from 11.6.2, MariaDB would fail the caller's transaction for
 * locking a row that is newer than its snapshot. Our statements are written to do that, so it is off for them alone.
 */
final class AllOrNothing implements Session {
    private final Session session;
    private final boolean mysql;
    private final String prefix;
    private boolean wrote;
    private String restoreId = "";

    private AllOrNothing(Session session, boolean mysql, boolean strictSnapshots) {
        this.session = session;
        this.mysql = mysql;
        prefix = strictSnapshots ? "SET STATEMENT innodb_snapshot_isolation = OFF FOR " : "";
    }

    static <T> CompletableFuture<T> run(
            Session session, Dialect dialect, boolean strictSnapshots, Function<Session, CompletableFuture<T>> work) {
        if (!dialect.generated()) {
            return work.apply(session);
        }
        AllOrNothing call = new AllOrNothing(session, dialect.mysql(), strictSnapshots);
        // After a deadlock the savepoint has gone, with all that it would undo.
        return Stages.always(Stages.attempt(() -> work.apply(call)), failure -> {
            String script = (failure.isPresent() && call.wrote ? "ROLLBACK TO SAVEPOINT tockwork_work;\n" : "")
                    + call.restoreId;
            return script.isEmpty() ? Stages.done() : Stages.attempt(() -> session.script(script));
        });
    }

    /**
     * Runs steps that take out again whatever they write. Those need no rollback if the call is refused later, and InnoDB
     * would turn the locks of the rows that a rollback removes into gap locks.
     */
    <T> CompletableFuture<T> traceless(Supplier<CompletableFuture<T>> steps) {
        boolean before = wrote;
        return steps.get().thenApply(value -> {
            wrote = before;
            return value;
        });
    }

    @Override
    public <R> CompletableFuture<List<R>> run(String sql, List<Object[]> arguments, Function<Row, R> reader) {
        if (wrote || !WRITES.matcher(sql).find()) {
            return session.run(prefix + sql, arguments, reader);
        }
        wrote = true;
        return session.script("SAVEPOINT tockwork_work")
                .thenCompose(_ -> mysql && restoreId.isEmpty() ? keepId() : Stages.done())
                .thenCompose(_ -> session.run(prefix + sql, arguments, reader));
    }

    private CompletableFuture<Void> keepId() {
        return session.run(
                        "SELECT last_insert_id() AS id",
                        Collections.singletonList(new Object[0]),
                        row -> row.text("id"))
                .thenAccept(ids -> restoreId = "DO last_insert_id(" + ids.get(0) + ")");
    }

    @Override
    public CompletableFuture<Void> script(String sql) {
        return session.script(sql);
    }
}
