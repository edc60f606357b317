package dev.tockwork.spi;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Named values. */
public interface SettingTable {
    /** With {@link Lock#NONE} or {@link Lock#WAIT}. */
    CompletableFuture<Map<String, String>> get(Collection<String> names, Lock lock);

    CompletableFuture<Void> put(String name, String value);

    CompletableFuture<Void> delete(String name);
}
