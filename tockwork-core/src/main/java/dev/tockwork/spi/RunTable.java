package dev.tockwork.spi;

import dev.tockwork.RunInfo;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The history. */
public interface RunTable {
    CompletableFuture<Void> append(List<RunInfo> runs);

    /** The latest entries, oldest first. */
    CompletableFuture<List<RunInfo>> ofJob(long id, int limit);

    /** The latest entries, oldest first. */
    CompletableFuture<List<RunInfo>> ofSchedule(String name, int limit);

    /** Looks at the first {@code limit} entries after {@code afterId}, and deletes those past either bound. */
    CompletableFuture<Pruned> prune(long maxAge, long maxEntries, long afterId, int limit);

    /** How many entries went, and the id of the last. */
    record Pruned(int count, long lastId) {}
}
