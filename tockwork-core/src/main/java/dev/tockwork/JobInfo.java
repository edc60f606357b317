package dev.tockwork;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stored job that has not finished.
 *
 * @param payload its JSON, as stored
 * @param failures how many of its runs have failed
 * @param error the last failure
 * @param schedule the schedule that it is a firing of
 * @param progress what its running handler last reported
 */
public record JobInfo(
        long id,
        String type,
        @Nullable String key,
        State state,
        int priority,
        Instant dueAt,
        String payload,
        @Nullable String exclusion,
        int failures,
        @Nullable String error,
        @Nullable String schedule,
        @Nullable String tag,
        @Nullable Instant expiresAt,
        @Nullable Progress progress) {
    /** Where a job stands. */
    public enum State {
        /** Runs when it is due and a node has room. */
        READY,
        /** Due, but another job holds its exclusion. */
        WAITING,
        /** It waits for other jobs to finish. */
        BLOCKED,
        /** A node is running it, or about to. */
        CLAIMED,
        /** Kept until someone retries or discards it. */
        FAILED
    }
}
