package dev.tockwork;

/** The result of changing a stored job or schedule. */
public enum Change {
    /** The change was made. */
    APPLIED,
    /** The change was made, but a node had already claimed the job, so that run may still happen. */
    MAY_STILL_RUN,
    /** There is no such job or schedule. A job that has finished is not found. */
    NOT_FOUND,
    /** Nothing was changed: the job has not failed, or has, and the operation needs the opposite; or its time is set by Quartz. */
    WRONG_STATE,
    /** Nothing was changed: another job has taken the failed job's key. */
    KEY_TAKEN
}
