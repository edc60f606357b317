package dev.tockwork;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A job that has not finished, as a list shows it.
 *
 * @param tag which nodes may run it; null for any
 * @param payload the first 1,000 characters of its JSON
 * @param error the first 1,000 characters of its last failure
 * @param node the name of the node that has claimed it
 * @param progress what its handler last reported, from 0 to 1
 * @param cancelled whether it has been cancelled, and its node has yet to stop it
 * @param managed whether it is a firing of another scheduler's API, such as Quartz's; its key then names that job
 */
public record JobSummary(
        long id,
        String type,
        @Nullable String key,
        JobInfo.State state,
        int priority,
        @Nullable String tag,
        Instant createdAt,
        Instant dueAt,
        @Nullable Instant expiresAt,
        String payload,
        @Nullable String exclusion,
        int failures,
        @Nullable String error,
        @Nullable String schedule,
        @Nullable String node,
        @Nullable Instant claimedAt,
        @Nullable Double progress,
        @Nullable String progressNote,
        boolean cancelled,
        boolean managed) {}
