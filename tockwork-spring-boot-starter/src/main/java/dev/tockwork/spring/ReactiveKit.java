package dev.tockwork.spring;

import dev.tockwork.Handler;
import dev.tockwork.Outcome;
import dev.tockwork.Transaction;
import dev.tockwork.spi.Stages;
import java.sql.Connection;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/** What {@link KitBackend} does, for reactive transactions. It is a class of its own because Reactor may be absent. */
final class ReactiveKit {
    private ReactiveKit() {}

    static @Nullable Transaction current(TransactionSynchronizationManager context, DataSource kit) {
        for (TransactionSynchronization each : context.getSynchronizations()) {
            if (each instanceof Beside beside) {
                return beside.committed ? null : beside.kit.transaction();
            }
        }
        KitTransaction begun = KitTransaction.begin(kit);
        context.registerSynchronization(new Beside(begun));
        return begun.transaction();
    }

    static Handler.AsyncTransactional<Object, Connection> transactional(
            HandlerMethod method, ReactiveTransactionManager manager) {
        return (payload, run, connection) -> {
            // Waited for, so that the method is called on the worker, as it is outside tests.
            ContextTransaction spring = Stages.await(ContextTransaction.begin(manager));
            spring.resources().registerSynchronization(new Beside(new KitTransaction(connection, false)));
            CompletableFuture<Outcome> outcome = Stages.attempt(() ->
                    Publishers.handle(method, payload, run, spring.context()).toCompletableFuture());
            return spring.commitIf(outcome.thenCompose(ended -> ended instanceof Outcome.Done
                            ? spring.unlessRollbackOnly(() -> Stages.of(true))
                            : Stages.of(false)))
                    .thenCompose(committed -> outcome);
        };
    }

    private static final class Beside implements TransactionSynchronization, Ordered {
        final KitTransaction kit;
        volatile boolean committed;

        Beside(KitTransaction kit) {
            this.kit = kit;
        }

        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }

        @Override
        public Mono<Void> afterCommit() {
            return Mono.fromRunnable(() -> {
                committed = kit.own();
                kit.end(true);
            });
        }

        @Override
        public Mono<Void> afterCompletion(int status) {
            return Mono.fromRunnable(() -> kit.end(status == STATUS_COMMITTED));
        }
    }
}
