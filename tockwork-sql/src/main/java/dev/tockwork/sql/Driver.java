package dev.tockwork.sql;

import dev.tockwork.Transaction;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * How a store reaches its database. A driver may block the calling thread, and is then only called from its own {@link
 * #executor()}, from a node's thread for renewals, from a worker, or from a caller who is in a transaction.
 *
 * @param <C> its kind of connection
 */
public interface Driver<C> {
    /** Where calls that may block are made. It must not limit its threads, nor refuse tasks once closed. */
    Executor executor();

    /** Takes a connection from the pool, in autocommit mode. */
    CompletableFuture<Link<C>> connect();

    /**
     * Runs all of one client call's work in the caller's transaction. Its statements should be planned each time, since
     * our planner settings are not in force.
     *
     * @throws IllegalArgumentException if it is another driver's, or not a transaction
     */
    <T> CompletableFuture<T> join(Transaction transaction, Function<Session, CompletableFuture<T>> work);

    /** Runs a script on the connection of a transaction that {@link #join} has accepted, and that has just ended. */
    default CompletableFuture<Void> afterEnd(Transaction transaction, String script) {
        return join(transaction, session -> session.script(script));
    }

    /**
     * Stops the running statement of a transaction that {@link #join} has accepted, and destroys its connection. Safe on
     * any thread, and never fails.
     */
    void abort(Transaction transaction);

    /** How a statement marks its parameter of this index, counted from 1. */
    String marker(Link.Product product, int index);

    void close();
}
