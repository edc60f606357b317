package dev.tockwork.spi;

import dev.tockwork.Transaction;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** An open store. Its own transactions are READ COMMITTED, and are run again after a deadlock. */
public interface Database<C> {
    /** Whether it is a file with one writer at a time. */
    boolean embedded();

    /** Whether it wakes other instances, and has a shortcut for {@link JobTable#complete}. */
    boolean tuned();

    /** Runs work in a transaction on a connection from the pool. */
    <T> CompletableFuture<T> transact(Work<T> work);

    /** Runs work that only reads. */
    <T> CompletableFuture<T> read(Work<T> work);

    /** Runs work of exactly one statement, which may then travel together with its commit. */
    <T> CompletableFuture<T> once(Work<T> work);

    /**
     * Stores all of these jobs, by the shortest way, and announces them. Empty if it has stored none, as when a key is
     * taken. They must be ready to run.
     */
    CompletableFuture<List<JobTable.Inserted>> insert(List<NewJob> jobs);

    /**
     * Removes a page of what jobs have left behind, where a store keeps their keys apart. It waits for no lock, and
     * returns where to go on from, if there may be more.
     */
    CompletableFuture<Optional<String>> sweepKeys(String after);

    /** Runs work in the caller's transaction, and does nothing else to that. */
    <T> CompletableFuture<T> join(Transaction transaction, Work<T> work);

    /** Opens a transaction for a handler. */
    CompletableFuture<HandlerTransaction<C>> begin();

    /** Gives a transaction that a framework has just begun the settings and locks that {@link #begin()} would have. */
    CompletableFuture<AdoptedTransaction> adopt(Transaction transaction);

    /** Completes when the pool has a connection to spare. */
    CompletableFuture<Void> awaitFreeConnection();

    /** Reserves a node's connections. Hints from other instances go to {@code listener}, on any thread. */
    CompletableFuture<NodeStore> attach(Consumer<Hint> listener);

    /** Passes hints on to other instances, soon and without any guarantee. */
    void announce(Collection<Hint> hints);

    CompletableFuture<Void> close();
}
