package dev.tockwork;

import java.util.concurrent.CompletionStage;

/**
 * Changes limits at run time, for the whole cluster and across restarts. Once a call has returned, no node claims a job
 * under the old limits; a job that was already claimed may still run. Each call is a transaction of its own, and makes
 * every node check in with the database, so this is not for calling with each job.
 */
public interface Limits {
    /** Starts no more jobs of this type until it is resumed. They can still be enqueued. */
    void pause(String type, String by);

    void resume(String type);

    /** Puts this in place of the {@link JobType#limit(Limit)} in the code. */
    void set(String type, Limit limit);

    /** Goes back to the limit in the code. */
    void clear(String type);

    /** Puts this in place of the {@link Tockwork.Builder#concurrency} of the nodes that have this name. */
    void setNode(String nodeName, int concurrency);

    void clearNode(String nodeName);

    LimitInfo list();

    /** The same operations, without blocking. */
    Async async();

    /** Each method is described in {@link Limits}; its exceptions fail the stage. */
    interface Async {
        CompletionStage<Void> pause(String type, String by);

        CompletionStage<Void> resume(String type);

        CompletionStage<Void> set(String type, Limit limit);

        CompletionStage<Void> clear(String type);

        CompletionStage<Void> setNode(String nodeName, int concurrency);

        CompletionStage<Void> clearNode(String nodeName);

        CompletionStage<LimitInfo> list();
    }
}
