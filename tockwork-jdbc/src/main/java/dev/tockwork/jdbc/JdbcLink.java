package dev.tockwork.jdbc;

import dev.tockwork.StoreException;
import dev.tockwork.Transaction;
import dev.tockwork.spi.Stages;
import dev.tockwork.sql.Link;
import dev.tockwork.sql.Row;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A connection from the pool, which goes back as it came. */
final class JdbcLink implements Link<Connection> {
    /** The driver holds the connection while it waits for notifications, so a statement waits up to this long. */
    private static final int LISTEN_MILLIS = 100;

    private interface Action {
        void run() throws SQLException;
    }

    private final Connection connection;
    private final JdbcSession session;
    private final Executor executor;
    private final boolean formerAutoCommit;
    private final int formerTimeout;
    private int formerIsolation = Connection.TRANSACTION_READ_COMMITTED;
    /** Fair, or the listener would never let a statement in. */
    private final ReentrantLock turn = new ReentrantLock(true);

    private final AtomicBoolean closed = new AtomicBoolean();
    /** The request to cancel may arrive late, so nobody else may get this connection. */
    private volatile boolean cancelled;

    private volatile @Nullable String channel;

    JdbcLink(Connection connection, Executor executor) throws SQLException {
        this.connection = connection;
        this.executor = executor;
        session = new JdbcSession(connection, false);
        formerAutoCommit = connection.getAutoCommit();
        formerTimeout = connection.getNetworkTimeout();
        connection.setAutoCommit(true);
        if (connection.getMetaData().getDatabaseProductName().equals("H2")) {
            // It cannot set the isolation level of a single transaction.
            formerIsolation = connection.getTransactionIsolation();
            isolate(Connection.TRANSACTION_READ_COMMITTED);
        }
    }

    private void isolate(int level) throws SQLException {
        if (formerIsolation != Connection.TRANSACTION_READ_COMMITTED) {
            connection.setTransactionIsolation(level);
        }
    }

    @Override
    public Product product() {
        return Stages.await(call(() -> {
            DatabaseMetaData database = connection.getMetaData();
            return Product.of(database.getDatabaseProductName(), database.getDatabaseProductVersion());
        }));
    }

    @Override
    public <R> CompletableFuture<List<R>> run(String sql, List<Object[]> arguments, Function<Row, R> reader) {
        return call(() -> session.query(sql, 0, arguments, reader));
    }

    @Override
    public <R> CompletableFuture<List<R>> runAfter(
            String opening, String sql, Object[] arguments, Function<Row, R> reader) {
        return call(() -> session.queryAfter(opening, sql, arguments, reader));
    }

    @Override
    public CompletableFuture<Void> script(String sql) {
        return perform(() -> session.execute(sql));
    }

    @Override
    public CompletableFuture<Void> begin(String opening) {
        return perform(() -> {
            connection.setAutoCommit(false);
            session.execute(opening);
        });
    }

    @Override
    public CompletableFuture<Void> commit() {
        return perform(() -> {
            connection.commit();
            connection.setAutoCommit(true);
        });
    }

    @Override
    public CompletableFuture<Void> rollback() {
        return perform(this::endTransaction);
    }

    private void endTransaction() throws SQLException {
        if (!connection.getAutoCommit()) {
            connection.rollback();
            connection.setAutoCommit(true);
        }
    }

    /** pgjdbc sends the statements of one text together, and the server runs them as one transaction. */
    @Override
    public <R> CompletableFuture<List<R>> runAlone(
            @Nullable String isolation, String opening, String sql, Object[] arguments, Function<Row, R> reader) {
        List<Object[]> once = Collections.singletonList(arguments);
        if (isolation == null) {
            return runAfter(opening, sql, arguments, reader);
        }
        return call(() -> {
            try {
                return session.query("BEGIN; " + isolation + "; " + opening + "; " + sql + "; COMMIT", 3, once, reader);
            } catch (SQLException e) {
                if (JdbcSession.failure(e).kind() != StoreException.Kind.UNAVAILABLE) {
                    session.execute("ROLLBACK");
                }
                throw e;
            }
        });
    }

    @Override
    public void limitWait(Duration limit) {
        Stages.await(perform(() -> connection.setNetworkTimeout(Runnable::run, (int) limit.toMillis())));
    }

    @Override
    public CompletableFuture<Void> listen(String name, Consumer<String> listener) {
        return perform(() -> {
            session.execute("LISTEN " + name);
            channel = name;
            executor.execute(() -> {
                // It ends when the connection does. The next statement finds that out too, and has it replaced.
                boolean listening = true;
                while (listening) {
                    listening = !call(() -> Pgjdbc.notifications(connection, name, LISTEN_MILLIS))
                            .thenAccept(texts -> texts.forEach(listener))
                            .isCompletedExceptionally();
                }
            });
        });
    }

    @Override
    public Connection connection() {
        // A handler's own statements go by the pool's limit, and by the run's timeout.
        perform(() -> connection.setNetworkTimeout(Runnable::run, formerTimeout));
        return GuardedConnection.of(connection, () -> cancelled || closed.get());
    }

    @Override
    public Transaction transaction() {
        return new JdbcDriver.Open(connection);
    }

    @Override
    public void cancel() {
        // Once closed, the connection may be someone else's.
        synchronized (closed) {
            if (!closed.get()) {
                cancelled = true;
                JdbcSession.call(() -> Pgjdbc.drives(connection) && Pgjdbc.cancel(connection, executor));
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
        return Stages.quietly(JdbcSession.call(() -> {
            try (connection) {
                if (broken || cancelled || JdbcSession.call(this::restore).isCompletedExceptionally()) {
                    connection.abort(Runnable::run);
                }
            }
            return true;
        }));
    }

    private boolean restore() throws SQLException {
        turn.lock();
        try {
            endTransaction();
            if (channel != null) {
                session.execute("UNLISTEN " + channel);
            }
            connection.setNetworkTimeout(Runnable::run, formerTimeout);
            isolate(formerIsolation);
            // MySQL's driver would ask the server even if nothing changes.
            if (!formerAutoCommit) {
                connection.setAutoCommit(false);
            }
            return true;
        } finally {
            turn.unlock();
        }
    }

    private CompletableFuture<Void> perform(Action action) {
        return call(() -> {
                    action.run();
                    return true;
                })
                .thenRun(() -> {});
    }

    private <T> CompletableFuture<T> call(JdbcSession.Call<T> call) {
        turn.lock();
        try {
            return JdbcSession.call(() -> {
                if (closed.get()) {
                    throw new SQLException("The connection has been closed", "08003");
                }
                return call.call();
            });
        } finally {
            turn.unlock();
        }
    }
}
