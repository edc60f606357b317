package dev.tockwork.spring;

import dev.tockwork.Handler;
import dev.tockwork.Tockwork;
import dev.tockwork.Transaction;
import dev.tockwork.jdbc.JdbcStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A DataSource, whose transactions Spring binds to a thread. JPA's manager binds its connection in the same way. */
final class JdbcBackend implements Backend<Transaction> {
    private final DataSource dataSource;
    private final Supplier<PlatformTransactionManager> manager;
    private final TockworkProperties properties;
    private final Ownership ownership;

    JdbcBackend(DataSource dataSource, Supplier<PlatformTransactionManager> manager, TockworkProperties properties) {
        // Spring's managers bind connections under the proxy's target.
        this.dataSource = dataSource instanceof TransactionAwareDataSourceProxy proxy
                ? Objects.requireNonNull(proxy.getTargetDataSource())
                : dataSource;
        this.manager = manager;
        this.properties = properties;
        ownership = new Ownership(this.dataSource);
    }

    @Override
    public Tockwork.Builder<Transaction> builder() {
        return Tockwork.builder(FramedDatabase.store(
                        properties.applyTo(JdbcStore.of(dataSource)),
                        database -> ThreadTransaction.begin(manager.get(), database, this::required)))
                .interceptor(ThreadTransaction.STAY_ON_THREAD);
    }

    @Override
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

    private Transaction required() {
        return Backend.required(current());
    }

    @Override
    public Handler.AsyncTransactional<Object, Transaction> transactional(HandlerMethod method) {
        ThreadTransaction.requireBlocking(method);
        new TransactionTemplate(manager.get()).executeWithoutResult(status -> required());
        return (payload, run, transaction) -> method.handle(payload, run);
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
