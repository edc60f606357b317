package dev.tockwork.jdbc;

import dev.tockwork.Transaction;
import dev.tockwork.sql.Driver;
import dev.tockwork.sql.Link;
import dev.tockwork.sql.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import javax.sql.DataSource;

/** Blocks, and so returns futures that are already complete. */
final class JdbcDriver implements Driver<Connection> {
    record Open(Connection connection) implements Transaction {}

    private final DataSource dataSource;
    private final Threads executor = new Threads();

    JdbcDriver(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    @Override
    public Executor executor() {
        return executor;
    }

    @Override
    public CompletableFuture<Link<Connection>> connect() {
        return JdbcSession.call(() -> {
            Connection connection = dataSource.getConnection();
            try {
                return new JdbcLink(connection, executor);
            } catch (SQLException e) {
                try (connection) {
                    throw e;
                }
            }
        });
    }

    @Override
    public <T> CompletableFuture<T> join(Transaction transaction, Function<Session, CompletableFuture<T>> work) {
        if (!(transaction instanceof Open open)) {
            throw new IllegalArgumentException("This store needs a transaction from JdbcStore.transaction(connection)");
        }
        try {
            if (open.connection.getAutoCommit()) {
                throw new IllegalArgumentException("The connection is in no transaction: its autocommit is on");
            }
            return work.apply(new JdbcSession(open.connection, Pgjdbc.drives(open.connection)));
        } catch (SQLException e) {
            throw JdbcSession.failure(e);
        }
    }

    @Override
    public void abort(Transaction transaction) {
        Connection connection = ((Open) transaction).connection;
        JdbcSession.call(() -> Pgjdbc.drives(connection) && Pgjdbc.cancel(connection, executor));
        JdbcSession.call(() -> {
            try (connection) {
                connection.abort(Runnable::run);
            }
            return true;
        });
    }

    @Override
    public String marker(Link.Product product, int index) {
        return "?";
    }

    @Override
    public void close() {
        executor.close();
    }
}
