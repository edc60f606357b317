package dev.tockwork.spring.tx;

import dev.tockwork.Transaction;
import dev.tockwork.jdbc.JdbcStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Finds the transaction that Spring has bound to the thread for a DataSource. JPA's manager binds it in the same way. */
public final class JdbcTransactions {
    private final DataSource dataSource;
    private final Ownership ownership;

    public JdbcTransactions(DataSource dataSource) {
        // Spring's managers bind connections under the proxy's target.
        this.dataSource = dataSource instanceof TransactionAwareDataSourceProxy proxy
                ? Objects.requireNonNull(proxy.getTargetDataSource())
                : dataSource;
        ownership = new Ownership(this.dataSource);
    }

    /** Gives connections that belong to no transaction. */
    public DataSource dataSource() {
        return dataSource;
    }

    /** Null if the thread has none that is still to commit. */
    public @Nullable Transaction current() {
        if (!OpenTransactions.onThisThread()
                || !(TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder holder)
                || !ownership.managed(holder)
                || OpenTransactions.hasEnded(holder)) {
            return null;
        }
        Connection connection = holder.getConnection();
        try {
            return connection.getAutoCommit() ? null : JdbcStore.transaction(connection);
        } catch (SQLException e) {
            throw new UncategorizedSQLException("Joining the transaction", null, e);
        }
    }

    /**
     * Spring also binds a connection that is merely used during a transaction on another database, and nobody commits
     * that one. This is a manager only because Spring tells the difference to none but its managers.
     */
    @SuppressWarnings("serial")
    private static final class Ownership extends DataSourceTransactionManager {
        Ownership(DataSource dataSource) {
            super(dataSource);
        }

        boolean managed(ConnectionHolder holder) {
            // JPA's manager marks its holder neither as synchronized, as a mere use does, nor as active.
            return !holder.isSynchronizedWithTransaction() || isExistingTransaction(doGetTransaction());
        }
    }
}
