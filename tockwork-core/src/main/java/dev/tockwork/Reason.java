package dev.tockwork;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One reason why a job or schedule is not running, or the word that it is.
 *
 * @param text a plain sentence, which may quote users' text
 * @param name the person, node, type, tag or key that {@link Kind} says
 * @param jobId the other job that {@link Kind} says
 * @param at the time that {@link Kind} says
 */
public record Reason(
        Kind kind,
        String text,
        @Nullable String name,
        @Nullable Long jobId,
        @Nullable Instant at) {
    /** What stands in the way. */
    public enum Kind {
        /** There is no such schedule, or no such job, not even in the history. */
        NOT_FOUND,
        /** The job left the queue {@code at} that time, or the schedule has had its last firing. */
        FINISHED,
        /** Node {@code name} has been running it since {@code at}, or is about to. */
        RUNNING,
        /** It has been cancelled, and node {@code name} has yet to stop it. */
        CANCELLING,
        /** Node {@code name} has claimed it and fallen silent. Its lease ends {@code at} that time. */
        NODE_SILENT,
        /** It is kept as failed. For a schedule: its last run, {@code jobId}, failed. */
        FAILED,
        /** It was worth starting only until {@code at}. */
        EXPIRED,
        /** Its type or schedule was paused by {@code name}. */
        PAUSED,
        /** The schedule is switched off in its definition. */
        DISABLED,
        /** No live node declares the schedule any more. */
        ORPHANED,
        /** A node could not work out the schedule's next firing, and tries again {@code at} that time. */
        STALLED,
        /** It waits for {@code jobId} to finish. */
        WAITING_FOR_JOB,
        /** It waits for {@code jobId}, which has failed. */
        PARENT_FAILED,
        /** Its exclusion {@code name} is held, by {@code jobId} among others. */
        WAITING_FOR_KEY,
        /** As many jobs of type {@code name} are running as its limit allows. */
        CONCURRENCY_LIMIT,
        /** Type {@code name} has used up its rate, until {@code at}. */
        RATE_LIMIT,
        /** No live node handles type {@code name}. */
        NO_HANDLER,
        /** No live node that handles its type has tag {@code name}. */
        NO_NODE_WITH_TAG,
        /** It has failed before, and is tried again {@code at} that time. */
        BACKING_OFF,
        /** It is due {@code at} that time. */
        NOT_YET_DUE,
        /** Nothing holds it back. It has been due since {@code at}, and waits for a node to have room. */
        QUEUED
    }
}
