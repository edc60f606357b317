package dev.tockwork.spi;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Named values. A name has up to 600 characters, and is compared exactly. Each method takes few statements. */
public interface SettingTable {
    /** Reads those that exist, locking them in the order of their names. */
    CompletableFuture<Map<String, String>> get(Collection<String> names, Lock lock);

    /** Adds those whose names are free, and returns those names. Waits for a transaction that is adding the same. */
    CompletableFuture<Set<String>> insert(Collection<Entry> entries);

    /** Adds or replaces. */
    CompletableFuture<Void> put(Collection<Entry> entries);

    default CompletableFuture<Void> put(String name, String value) {
        return put(List.of(new Entry(name, null, value)));
    }

    CompletableFuture<Void> delete(Collection<String> names);

    /** By name, up to {@code limit} entries whose names start with {@code prefix} and are greater than {@code after}. */
    CompletableFuture<List<Entry>> page(String prefix, String after, int limit);

    /** Up to {@code limit} entries under each of these parents. */
    CompletableFuture<List<Entry>> children(Collection<String> parents, int limit);

    /**
     * A value.
     *
     * @param parent a second name to find it by, which need not be unique or exist
     */
    record Entry(String name, @Nullable String parent, String value) {}
}
