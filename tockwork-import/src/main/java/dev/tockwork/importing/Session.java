package dev.tockwork.importing;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** A borrowed connection, which goes back as it came, with whatever is uncommitted rolled back. */
final class Session implements AutoCloseable {
    final Connection connection;
    private final boolean autoCommit;
    private final int isolation;

    /** Starts in autocommit. */
    Session(DataSource dataSource) throws SQLException {
        connection = dataSource.getConnection();
        try {
            autoCommit = connection.getAutoCommit();
            isolation = connection.getTransactionIsolation();
            connection.setAutoCommit(true);
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    void begin(int level) throws SQLException {
        connection.setTransactionIsolation(level);
        connection.setAutoCommit(false);
    }

    @Override
    public void close() throws SQLException {
        try (connection) {
            if (!connection.getAutoCommit()) {
                connection.rollback();
                connection.setAutoCommit(true);
            }
            connection.setTransactionIsolation(isolation);
            connection.setAutoCommit(autoCommit);
        }
    }
}
