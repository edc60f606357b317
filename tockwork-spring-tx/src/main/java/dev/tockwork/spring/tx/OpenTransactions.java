package dev.tockwork.spring.tx;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Tells an open transaction from one that has committed. Spring calls a transaction active during its after-commit
 * callbacks too, and a job that joined it there might never be committed. It must be a bean, to follow
 * the transaction managers.
 */
public final class OpenTransactions implements BeanPostProcessor, PriorityOrdered, TransactionExecutionListener {
    public static boolean onThisThread() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive()
                && TransactionSynchronizationManager.getSynchronizations().stream()
                        .noneMatch(each -> each instanceof Mark mark && mark.ended);
    }

    /** A callback may begin a transaction on another database, while the ended one's connection is still bound. */
    static boolean hasEnded(Object resource) {
        return TransactionSynchronizationManager.getResourceMap().values().stream()
                .anyMatch(
                        each -> each instanceof Ended ended && ended.resources().contains(resource));
    }

    /** Ahead of the application's post-processors, which may need a transaction manager themselves. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof PlatformTransactionManager && bean instanceof ConfigurableTransactionManager manager) {
            manager.addListener(this);
        }
        return bean;
    }

    @Override
    public void beforeCommit(TransactionExecution transaction) {
        if (transaction.isNewTransaction() && TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(new Mark(transaction));
        }
    }

    @Override
    public void beforeRollback(TransactionExecution transaction) {
        beforeCommit(transaction);
    }

    /** Spring calls this after all of the transaction's callbacks. */
    @Override
    public void afterCommit(TransactionExecution transaction, @Nullable Throwable failure) {
        TransactionSynchronizationManager.unbindResourceIfPossible(transaction);
    }

    @Override
    public void afterRollback(TransactionExecution transaction, @Nullable Throwable failure) {
        afterCommit(transaction, failure);
    }

    /** What was bound when a transaction ended. It is itself bound while that transaction's callbacks run. */
    private record Ended(List<Object> resources) {}

    private static final class Mark implements TransactionSynchronization {
        private final TransactionExecution transaction;
        boolean ended;

        Mark(TransactionExecution transaction) {
            this.transaction = transaction;
        }

        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }

        @Override
        public void afterCommit() {
            afterCompletion(STATUS_COMMITTED);
        }

        @Override
        public void afterCompletion(int status) {
            ended = true;
            // Boot gives its own managers this listener too, so a transaction may have two marks.
            if (!TransactionSynchronizationManager.hasResource(transaction)) {
                TransactionSynchronizationManager.bindResource(
                        transaction,
                        new Ended(List.copyOf(TransactionSynchronizationManager.getResourceMap()
                                .values())));
            }
        }
    }
}
