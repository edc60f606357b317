package dev.tockwork.spi;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Jobs that have not finished. */
public interface JobTable {
    /** Stores those whose key is free. The result has an element for each job: empty if its key was taken. */
    CompletableFuture<List<Optional<Inserted>>> insert(List<NewJob> jobs);

    /** Reads jobs without their payloads. */
    CompletableFuture<List<JobRow>> get(Collection<Long> ids, Lock lock);

    /** Reads the holders of these keys, with any lock but {@link Lock#SKIP}. */
    CompletableFuture<List<JobRow>> holding(Collection<Key> keys, Lock lock);

    /** The jobs that hold these exclusions. */
    CompletableFuture<List<Holder>> exclusionHolders(Collection<String> exclusions);

    /** The ids of the claimed jobs of a type, found without walking the backlog. */
    CompletableFuture<List<Long>> claimed(String type);

    CompletableFuture<Void> update(Collection<JobRow> jobs);

    CompletableFuture<Void> delete(Collection<Long> ids);

    /**
     * A shortcut for finishing jobs that nothing else hangs on. Returns the ids of those that it left alone, for whatever
     * reason.
     */
    CompletableFuture<List<Long>> complete(long node, String nodeName, List<Completion> done, boolean record);

    /** Makes this many of each exclusion's first waiters ready, skipping locked ones. */
    CompletableFuture<List<Promoted>> promote(Map<String, Integer> exclusions);

    /** Reads this many of each exclusion's first waiters. */
    CompletableFuture<List<JobRow>> waiters(Map<String, Integer> exclusions, Lock lock);

    /** By name, up to {@code limit} exclusions after this one that have waiters and no holder. */
    CompletableFuture<List<String>> unheld(String after, int limit);

    /** A waiter of each type and tag, for each of these exclusions. */
    CompletableFuture<List<Long>> firstWaiters(Collection<String> exclusions);

    /** Reads one job, payload included. */
    CompletableFuture<Optional<JobRow>> describe(long id);

    /** Reads failed jobs, payloads included. */
    CompletableFuture<List<JobRow>> failed(long afterId, int limit);

    /** A key within a type. */
    record Key(String type, String key) {}

    /** A job that holds one of an exclusion's places. */
    record Holder(String exclusion, int slot, long id) {}

    /** A waiter that was made ready. */
    record Promoted(String exclusion, boolean managed, Hint hint) {}

    /** A job that was stored. */
    record Inserted(long id, long dueAt) {}

    /** A run that ended well. */
    record Completion(long id, long token, String place, long startedAt, long endedAt) {}
}
