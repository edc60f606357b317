package dev.tockwork.r2dbc;

import dev.tockwork.StoreException;
import dev.tockwork.Transaction;
import dev.tockwork.spi.Stages;
import dev.tockwork.sql.Link;
import dev.tockwork.sql.Row;
import io.r2dbc.spi.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;

/**
 * A connection from the pool, which goes back clean or not at all. It is only touched in its wire's turn, so no
 * statement can slip in after it has been closed.
 */
final class R2dbcLink implements Link<Connection> {
    private static final Duration DEFAULT_LIMIT = Duration.ofMinutes(2);
    private static final Duration CLEAN_UP_LIMIT = Duration.ofSeconds(2);
    private static final int LARGE_CHARS = 1 << 20;

    private record Listening(String channel, Disposable subscription) {}

    private final Connection connection;
    private final Wire wire;
    private final R2dbcSession session;
    private final Timer timer;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile Duration limit = DEFAULT_LIMIT;
    /** A request to cancel may arrive late, and must not hit the connection's next user. */
    private boolean cancelled;

    private volatile boolean cameWithoutAutoCommit;

    private @Nullable Listening listening;

    private R2dbcLink(Connection connection, Timer timer) {
        this.connection = connection;
        this.timer = timer;
        wire = Wire.under(connection);
        session = new R2dbcSession(connection);
    }

    /** Takes charge of the connection, and closes it on failure. A transaction that was left open is rolled back. */
    static CompletableFuture<Link<Connection>> open(Connection connection, Timer timer) {
        return Stages.always(
                        Stages.attempt(() -> Stages.of(new R2dbcLink(connection, timer))),
                        failure -> failure.isPresent() ? R2dbcSession.start(connection::close) : Stages.done())
                .thenCompose(link -> Stages.always(
                                link.wire.physical().isAutoCommit() ? Stages.done() : link.enterAutoCommit(),
                                failure -> failure.isPresent() ? link.close(true) : Stages.done())
                        .thenApply(_ -> link));
    }

    /** On MySQL, to be without autocommit is a setting of the session, which outlasts a rollback. */
    private CompletableFuture<Void> enterAutoCommit() {
        return rollback().thenCompose(_ -> {
            cameWithoutAutoCommit = wire instanceof Mysql && !wire.physical().isAutoCommit();
            return cameWithoutAutoCommit ? script("SET autocommit = 1") : Stages.done();
        });
    }

    @Override
    public Product product() {
        return wire.product();
    }

    @Override
    public <R> CompletableFuture<List<R>> run(String sql, List<Object[]> arguments, Function<Row, R> reader) {
        return R2dbcSession.each(arguments, set -> call(() -> session.query(sql, set, reader)));
    }

    @Override
    public <R> CompletableFuture<List<R>> runAfter(
            String opening, String sql, Object[] arguments, Function<Row, R> reader) {
        return call(() -> {
            CompletableFuture<Void> opened = session.script(opening);
            CompletableFuture<List<R>> rows = session.query(sql, arguments, reader);
            return Stages.quietly(rows).thenCompose(ended -> opened).thenCompose(_ -> rows);
        });
    }

    @Override
    public CompletableFuture<Void> script(String sql) {
        return Stages.each(wire.pieces(sql), piece -> call(() -> session.script(piece)));
    }

    @Override
    public CompletableFuture<Void> begin(String opening) {
        // On MySQL the opening begins it, after setting its isolation level.
        return script(wire instanceof Mysql ? opening : "BEGIN; " + opening);
    }

    @Override
    public CompletableFuture<Void> commit() {
        return wire instanceof Mysql ? script("COMMIT") : call(() -> R2dbcSession.start(connection::commitTransaction));
    }

    /** Not the driver's method, which goes by a state that lags behind an error. */
    @Override
    public CompletableFuture<Void> rollback() {
        return script("ROLLBACK");
    }

    /** Two round trips: the opening travels with the statement. After an error, COMMIT rolls back. */
    @Override
    public <R> CompletableFuture<List<R>> runAlone(
            @Nullable String isolation, String opening, String sql, Object[] arguments, Function<Row, R> reader) {
        return call(() -> {
            if (characters(arguments) > LARGE_CHARS) {
                // The server's bound on idle transactions would count the time that encoding takes. The driver sends
                // nothing behind this statement until its answer, which this thread reads only after encoding.
                session.query("SELECT $1", new Object[] {true}, row -> true);
            }
            CompletableFuture<Void> begun =
                    session.script("BEGIN; " + (isolation == null ? "" : isolation + "; ") + opening);
            CompletableFuture<List<R>> rows = session.query(sql, arguments, reader);
            CompletableFuture<Void> committed = session.script("COMMIT");
            return Stages.quietly(committed)
                    .thenCompose(ended -> begun)
                    .thenCompose(_ -> rows)
                    .thenCombine(committed, (read, done) -> read);
        });
    }

    private static long characters(Object[] values) {
        long sum = 0;
        for (Object value : values) {
            sum += value instanceof Object[] array
                    ? characters(array)
                    : value instanceof String text ? text.length() : 0;
        }
        return sum;
    }

    @Override
    public void limitWait(Duration limit) {
        this.limit = limit;
    }

    @Override
    public CompletableFuture<Void> listen(String channel, Consumer<String> listener) {
        return call(() -> {
            listening = new Listening(channel, ((Postgresql) wire).onNotification(channel, listener));
            return session.script("LISTEN " + channel);
        });
    }

    @Override
    public Connection connection() {
        return new GuardedConnection(connection);
    }

    @Override
    public Transaction transaction() {
        return new R2dbcDriver.Open(connection);
    }

    @Override
    public void cancel() {
        // Once closed, the connection may be someone else's. Until then, this is ahead of the closing on the loop.
        synchronized (closed) {
            if (!closed.get()) {
                wire.inTurn(() -> {
                    cancelled = true;
                    wire.cancelStatement();
                    return Stages.done();
                });
            }
        }
    }

    @Override
    public CompletableFuture<Void> close(boolean broken) {
        synchronized (closed) {
            if (closed.getAndSet(true)) {
                return Stages.done();
            }
        }
        return Stages.quietly(wire.inTurn(() -> Stages.always(
                broken || cancelled ? CompletableFuture.failedFuture(closedError()) : cleanUp(),
                failure -> failure.isPresent() ? wire.inTurn(this::destroy) : giveBack())));
    }

    private CompletableFuture<Void> cleanUp() {
        String script = wire.physical().isAutoCommit() ? "" : "ROLLBACK;\n";
        if (cameWithoutAutoCommit) {
            script += "SET autocommit = 0";
        }
        if (listening != null) {
            listening.subscription.dispose();
            script += "UNLISTEN " + listening.channel;
        }
        return script.isEmpty()
                ? Stages.done()
                : timer.limit(
                        Stages.each(wire.pieces(script), session::script), CLEAN_UP_LIMIT, "the database", () -> {});
    }

    private CompletableFuture<Void> destroy() {
        CompletableFuture<Void> destroyed = wire.destroy();
        CompletableFuture<Void> givenBack = destroyed.thenCompose(_ -> giveBack());
        return destroyed.isDone() ? givenBack : Stages.done();
    }

    private CompletableFuture<Void> giveBack() {
        return R2dbcSession.start(connection::close);
    }

    private <T> CompletableFuture<T> call(Supplier<CompletableFuture<T>> call) {
        CompletableFuture<T> answer =
                wire.inTurn(() -> closed.get() ? CompletableFuture.failedFuture(closedError()) : call.get());
        return timer.limit(answer, limit, "the database", () -> close(true));
    }

    private static StoreException closedError() {
        return new StoreException(StoreException.Kind.UNAVAILABLE, "The connection has been closed", null);
    }
}
