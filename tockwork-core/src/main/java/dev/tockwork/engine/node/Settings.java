package dev.tockwork.engine.node;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A node's settings, already checked. A null poll interval stands for the store's default. */
public record Settings(
        String name,
        int concurrency,
        int transactionalConcurrency,
        @Nullable Duration pollInterval,
        Duration shutdownGrace,
        Duration historyAge,
        long historyEntries,
        boolean recordSuccesses,
        Observers observers) {}
