package dev.tockwork;

/**
 * The result of enqueueing one job.
 *
 * @param id the new job's id, or that of the job that holds its key
 */
public record Enqueued(long id, Status status) {
    /** What became of the job. */
    public enum Status {
        /** Stored as a new job. */
        CREATED,
        /** Not stored: the key's holder is yet to start. */
        KEPT,
        /** Not stored: a node has claimed the key's holder, so that run may have read older data. */
        KEPT_RUNNING,
        /** Stored in place of the key's holder, which had not started. */
        REPLACED,
        /** Stored to run once the key's claimed holder has ended, in place of any earlier follow-up. */
        FOLLOW_UP
    }
}
