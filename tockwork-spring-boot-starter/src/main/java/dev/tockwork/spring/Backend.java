package dev.tockwork.spring;

import dev.tockwork.Handler;
import dev.tockwork.Tockwork;
import dev.tockwork.Transaction;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;

/**
 * The application's database, together with Spring's kind of transaction on it.
 *
 * @param <C> what a transactional handler needs in order to work in its transaction
 */
interface Backend<C> {
    Tockwork.Builder<C> builder();

    /** The transaction that Spring has open on the database for this thread. */
    default @Nullable Transaction current() {
        return null;
    }

    /** The transaction that Spring has open on the database for a subscriber. */
    default @Nullable Transaction current(TransactionSynchronizationManager context) {
        return null;
    }

    /** Throws if the method cannot work in this kind of transaction, or Spring cannot begin one. */
    Handler.AsyncTransactional<Object, C> transactional(HandlerMethod method);

    /** For the current transaction, just after the manager has begun one. */
    static Transaction required(@Nullable Transaction current) {
        if (current == null) {
            throw new IllegalStateException("The transaction manager does not work on the database that keeps the jobs."
                    + " Set tockwork.transaction-manager or tockwork.database");
        }
        return current;
    }
}
