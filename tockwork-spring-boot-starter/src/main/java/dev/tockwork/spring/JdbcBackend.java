package dev.tockwork.spring;

import dev.tockwork.Handler;
import dev.tockwork.Tockwork;
import dev.tockwork.Transaction;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.spring.tx.JdbcTransactions;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A DataSource, whose transactions Spring binds to a thread. */
final class JdbcBackend implements Backend<Transaction> {
    private final JdbcTransactions transactions;
    private final Supplier<PlatformTransactionManager> manager;
    private final TockworkProperties properties;

    JdbcBackend(DataSource dataSource, Supplier<PlatformTransactionManager> manager, TockworkProperties properties) {
        transactions = new JdbcTransactions(dataSource);
        this.manager = manager;
        this.properties = properties;
    }

    @Override
    public Tockwork.Builder<Transaction> builder() {
        return Tockwork.builder(FramedDatabase.store(
                        properties.applyTo(JdbcStore.of(transactions.dataSource())),
                        database -> ThreadTransaction.begin(manager.get(), database, this::required)))
                .interceptor(ThreadTransaction.STAY_ON_THREAD);
    }

    @Override
    public @Nullable Transaction current() {
        return transactions.current();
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
}
