package dev.tockwork.spi;

import org.jspecify.annotations.Nullable;

/**
 * A job to store.
 *
 * @param dueAt null for {@code delay} from now
 * @param payload null for that of the schedule
 */
public record NewJob(
        String type,
        @Nullable String key,
        int priority,
        @Nullable Long dueAt,
        long delay,
        @Nullable String payload,
        @Nullable String context,
        @Nullable String exclusion,
        @Nullable String schedule,
        @Nullable String firing,
        @Nullable Long expiresAt) {}
