package dev.tockwork.spring;

import dev.tockwork.Handler;
import dev.tockwork.Outcome;
import dev.tockwork.Tockwork;
import dev.tockwork.Transaction;
import dev.tockwork.spi.Stages;
import dev.tockwork.spring.tx.OpenTransactions;
import dev.tockwork.test.TockworkTestKit;
import java.sql.Connection;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The test kit's database, with a {@link KitTransaction} for each of the application's that touches jobs. */
record KitBackend(TockworkTestKit kit, Backends backends) implements Backend<Connection> {
    @Override
    public Tockwork.Builder<Connection> builder() {
        return kit.attach(Tockwork.builder(kit.store()));
    }

    @Override
    public @Nullable Transaction current() {
        if (!OpenTransactions.onThisThread()) {
            return null;
        }
        for (TransactionSynchronization each : TransactionSynchronizationManager.getSynchronizations()) {
            if (each instanceof Beside beside) {
                return beside.kit.transaction();
            }
        }
        KitTransaction begun = KitTransaction.begin(kit.dataSource());
        TransactionSynchronizationManager.registerSynchronization(new Beside(begun));
        return begun.transaction();
    }

    @Override
    public @Nullable Transaction current(
            org.springframework.transaction.reactive.TransactionSynchronizationManager context) {
        return ReactiveKit.current(context, kit.dataSource());
    }

    @Override
    public Handler.AsyncTransactional<Object, Connection> transactional(HandlerMethod method) {
        if (method.style() == HandlerMethod.Style.PUBLISHER) {
            return ReactiveKit.transactional(
                    method, backends.manager(ReactiveTransactionManager.class).get());
        }
        ThreadTransaction.requireBlocking(method);
        PlatformTransactionManager manager =
                backends.manager(PlatformTransactionManager.class).get();
        return (payload, run, connection) -> {
            TransactionStatus status = manager.getTransaction(ThreadTransaction.DEFINITION);
            Completion completion = ThreadTransaction.follow();
            try {
                TransactionSynchronizationManager.registerSynchronization(
                        new Beside(new KitTransaction(connection, false)));
                CompletionStage<Outcome> outcome = method.handle(payload, run);
                Stages.await(ThreadTransaction.commitIf(
                        manager,
                        status,
                        completion,
                        () -> Stages.await(outcome) instanceof Outcome.Done && !run.isCancelled()));
                return outcome;
            } finally {
                ThreadTransaction.rollBack(manager, status);
            }
        };
    }

    private record Beside(KitTransaction kit) implements TransactionSynchronization {
        /** The application's own callbacks may enqueue, and need SQLite's lock for that. */
        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }

        @Override
        public void afterCommit() {
            kit.end(true);
        }

        @Override
        public void afterCompletion(int status) {
            kit.end(false);
        }
    }
}
