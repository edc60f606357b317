package dev.tockwork.checker;

import org.jspecify.annotations.Nullable;

/**
 * What a handler recorded of one run.
 *
 * @param name identifies the piece of work, whichever job carries it
 * @param scheduledAt 0 unless it is a firing
 * @param recovery whether Quartz says that it repeats a run which was lost
 * @param held whether it waited for the driver, so that a fault would find it in progress
 * @param endedAt 0 while it is {@link End#UNFINISHED}
 */
public record Trace(
        String node,
        Kind kind,
        String name,
        long jobId,
        long token,
        int attempt,
        @Nullable String exclusion,
        long scheduledAt,
        boolean recovery,
        boolean held,
        long startedAt,
        long endedAt,
        End end) {
    /** How the handler left. */
    public enum End {
        UNFINISHED,
        DONE,
        /** It threw or outlasted its timeout, because its kind does. */
        FAILED,
        INTERRUPTED,
        /** It was told to stop inside MariaDB's JDBC driver, which cannot end a statement without a network. */
        INTERRUPTED_IN_DRIVER,
        /** Its transaction's connection failed. */
        BROKEN
    }

    /** Whether the handler left because it was told to stop. */
    public boolean interrupted() {
        return end == End.INTERRUPTED || end == End.INTERRUPTED_IN_DRIVER;
    }

    public Trace ended(long at, End how) {
        return new Trace(
                node, kind, name, jobId, token, attempt, exclusion, scheduledAt, recovery, held, startedAt, at, how);
    }

    /** The name of the job that a transactional run enqueues, which tells the runs of one parent apart. */
    public String childName() {
        return name + "/child-of-token-" + token;
    }
}
