package dev.tockwork.engine.node;

import dev.tockwork.spi.Adapter;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A node's settings, already checked. A null poll interval stands for the store's default. */
public record Settings(
        String name,
        Set<String> tags,
        @Nullable Adapter<?> adapter,
        int concurrency,
        int transactionalConcurrency,
        @Nullable Duration pollInterval,
        Duration shutdownGrace,
        Duration historyAge,
        long historyEntries,
        boolean recordSuccesses,
        Observers observers) {}
