package dev.tockwork.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.postgresql.PGStatement;

/** What JDBC has no words for. PostgreSQL's driver is only loaded by the methods that need it. */
final class Pgjdbc {
    private static final int CANCEL_MILLIS = 100;

    private Pgjdbc() {}

    static boolean drives(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseProductName().equals("PostgreSQL");
    }

    static void keepNoPlan(PreparedStatement statement) throws SQLException {
        statement.unwrap(PGStatement.class).setPrepareThreshold(0);
    }

    /** Behind a pooler that shares sessions, others' notifications can arrive too. */
    static List<String> notifications(Connection connection, String channel, int waitMillis) throws SQLException {
        PGNotification[] received = connection.unwrap(PGConnection.class).getNotifications(waitMillis);
        return Stream.ofNullable(received)
                .flatMap(Arrays::stream)
                .filter(notification -> notification.getName().equals(channel))
                .map(PGNotification::getParameter)
                .toList();
    }

    /** Cancelling needs a new connection. Without a network that hangs, and must not hold up stopping the handler. */
    static boolean cancel(Connection connection, Executor executor) throws SQLException {
        PGConnection postgresql = connection.unwrap(PGConnection.class);
        return CompletableFuture.supplyAsync(
                        () -> !JdbcSession.call(() -> {
                                    postgresql.cancelQuery();
                                    return true;
                                })
                                .isCompletedExceptionally(),
                        executor)
                .completeOnTimeout(false, CANCEL_MILLIS, TimeUnit.MILLISECONDS)
                .join();
    }
}
