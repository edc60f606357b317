package dev.tockwork.spring;

import dev.tockwork.Transaction;
import dev.tockwork.jdbc.JdbcStore;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * A transaction on the test kit's database that stands beside one of the application's, and ends as that does.
 *
 * @param own false for a job's transaction, which the engine ends
 */
record KitTransaction(Connection connection, boolean own) {
    static KitTransaction begin(DataSource kit) {
        try {
            Connection connection = kit.getConnection();
            connection.setAutoCommit(false);
            return new KitTransaction(connection, true);
        } catch (SQLException e) {
            throw new IllegalStateException("The test kit's database cannot be opened", e);
        }
    }

    Transaction transaction() {
        return JdbcStore.transaction(connection);
    }

    /** Only the first call counts. */
    void end(boolean commit) {
        try {
            if (own && !connection.isClosed()) {
                try (connection) {
                    if (commit) {
                        connection.commit();
                    }
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException("A transaction on the test kit's database cannot be ended", e);
        }
    }
}
