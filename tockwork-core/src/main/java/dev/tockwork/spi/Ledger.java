package dev.tockwork.spi;

import dev.tockwork.Transaction;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What an {@link Adapter} can read and change in one transaction. Lock its entries before its jobs. */
public interface Ledger {
    /** The database's time: read once, when it is first needed. */
    CompletableFuture<Long> now();

    /** Where the adapter keeps its entries, under a prefix of its own. */
    SettingTable settings();

    /** Stores jobs of the adapter's type, and returns their ids in the same order. */
    CompletableFuture<List<Long>> add(List<Pending> jobs);

    /** Reads those of the jobs that exist, payloads included. */
    CompletableFuture<List<JobRow>> jobs(Collection<Long> ids, Lock lock);

    /** Writes a locked job's changed payload. */
    void save(JobRow job);

    /** Removes a locked job unless a node has claimed it, and says whether it did. */
    boolean remove(JobRow job);

    /**
     * A job to add.
     *
     * @param key names it for people. It is cut to fit, and gets a suffix that makes it unique.
     * @param payload JSON
     */
    record Pending(
            String key,
            long dueAt,
            String payload,
            @Nullable String exclusion) {}

    /** How an adapter gets a ledger for its API's calls. */
    interface Access {
        /** Runs work in this transaction or, if that is null, in one of its own, which is run again after a deadlock. */
        <T> CompletableFuture<T> edit(@Nullable Transaction transaction, Function<Ledger, CompletableFuture<T>> work);

        /** The same, for work that only reads. */
        <T> CompletableFuture<T> read(@Nullable Transaction transaction, Function<Ledger, CompletableFuture<T>> work);
    }
}
