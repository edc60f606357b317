package dev.tockwork.r2dbc;

import dev.tockwork.spi.Stages;
import dev.tockwork.sql.Row;
import dev.tockwork.sql.Session;
import io.r2dbc.spi.Connection;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One client call in a caller's transaction.
 *
 * <p>A caller who cancels it goes on at once to commit or roll back, and the driver queues that behind the statement in
 * flight. So a cancelled call must send no further statement, which would run outside the transaction, and must keep
 * what it has written so far from being committed.
 */
final class JoinedCall implements Session {
    /** The driver prepares every statement, and the server would keep a plan that it made while a table was empty. */
    private static final String PLAN_AFRESH =
            "SELECT set_config('tockwork.plan_cache_mode', current_setting('plan_cache_mode'), true);"
                    + " SET LOCAL plan_cache_mode = force_custom_plan";

    private static final String PLAN_AS_BEFORE =
            "SET LOCAL plan_cache_mode TO DEFAULT; SELECT set_config('plan_cache_mode', before, true)"
                    + " FROM current_setting('tockwork.plan_cache_mode') before WHERE before <> current_setting('plan_cache_mode')";
    private static final String FAIL_TRANSACTION =
            "DO $$ BEGIN RAISE query_canceled USING MESSAGE = 'A Tockwork call was cancelled while it was writing'; END $$";

    /** MySQL has no failed transactions, so there the call's writes are undone instead. */
    private static final String SAVEPOINT = "SAVEPOINT tockwork_call";

    private final R2dbcSession session;
    private final Wire wire;
    private boolean replanning;
    private boolean wrote;
    private boolean over;

    JoinedCall(Connection connection, Wire wire) {
        this.wire = wire;
        session = new R2dbcSession(connection);
    }

    <T> CompletableFuture<T> perform(Function<Session, CompletableFuture<T>> work) {
        return Stages.attempt(() -> work.apply(this)).whenComplete((value, failure) -> end(false));
    }

    /** The same result, but to cancel it, or any stage derived from it, cancels this call. */
    <T> CompletableFuture<T> cancellable(CompletableFuture<T> result) {
        CompletableFuture<T> stage = new Stage<>();
        result.whenComplete((value, failure) -> stage.completeAsync(result::join, Runnable::run));
        return stage;
    }

    @Override
    public <R> CompletableFuture<List<R>> run(String sql, List<Object[]> arguments, Function<Row, R> reader) {
        return R2dbcSession.each(
                arguments,
                set -> send(sql, () -> {
                    if (!replanning && wire instanceof Postgresql) {
                        replanning = true;
                        session.script(PLAN_AFRESH);
                    }
                    return session.query(sql, set, reader);
                }));
    }

    @Override
    public CompletableFuture<Void> script(String sql) {
        List<String> pieces = wire.pieces(sql);
        return send(sql, () -> Stages.each(pieces, session::script));
    }

    private synchronized <T> CompletableFuture<T> send(String sql, Supplier<CompletableFuture<T>> statement) {
        if (over) {
            throw new CancellationException();
        }
        if (session.connection().isAutoCommit()) {
            throw new IllegalArgumentException("The connection is in no transaction: its autocommit is on");
        }
        if (!wrote && WRITES.matcher(sql).find()) {
            wrote = true;
            if (wire instanceof Mysql) {
                session.script(SAVEPOINT);
            }
        }
        return statement.get();
    }

    /** Nobody waits for the last script: it is ahead of whatever the caller sends next, which fails if it does. */
    private synchronized void end(boolean cancelled) {
        if (over) {
            return;
        }
        over = true;
        if (cancelled && wrote) {
            session.script(wire instanceof Mysql ? "ROLLBACK TO " + SAVEPOINT : FAIL_TRANSACTION);
        } else if (replanning) {
            session.script(PLAN_AS_BEFORE);
        }
    }

    private final class Stage<T> extends CompletableFuture<T> {
        @Override
        public <U> CompletableFuture<U> newIncompleteFuture() {
            return new Stage<>();
        }

        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            end(true);
            return super.cancel(mayInterruptIfRunning);
        }
    }
}
