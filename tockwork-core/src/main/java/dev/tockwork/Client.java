package dev.tockwork;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Enqueues and manages jobs. Each call is atomic and, outside a caller's transaction, durable when it returns. Calls
 * throw {@link IllegalArgumentException} for input past a limit, with nothing stored, and {@link StoreException} when
 * the database fails. Safe for use by many threads.
 */
public interface Client {
    /** Stores a job. A key that is taken is a result, not an exception. */
    Enqueued enqueue(Job<?> job);

    /** Stores all of the jobs or none, and returns their results in the same order. */
    List<Enqueued> enqueueAll(Iterable<? extends Job<?>> jobs);

    /**
     * Stores all of the steps or none, and returns their results by name. A step whose key is taken stands for the key's
     * holder, which keeps its own parents.
     *
     * @throws IllegalArgumentException for a cycle, an unknown parent, or a step that replaces
     */
    Map<String, Enqueued> enqueueWorkflow(Workflow workflow);

    /** The results of those of an unfinished job's parents that are done. */
    Results results(long id);

    /**
     * Removes a job that has not failed, and its follow-up. If a node has claimed it, the handler is cancelled within
     * about a second and the job is never retried. Cancelling a firing moves its schedule on to the next. The jobs that wait for it are cancelled too.
     */
    Change cancel(long id);

    /** Cancels the job that holds this key. */
    Change cancel(JobType<?> type, String key);

    /**
     * Changes when a job that has not failed is due. If a node has claimed it, that run stands, and the new time holds
     * only if the run does not finish the job, and is later than the retry or snooze would be.
     */
    Change reschedule(long id, Instant at);

    /** Reschedules the job that holds this key. */
    Change reschedule(JobType<?> type, String key, Instant at);

    /** Makes a failed job due now, with all its retries back and no expiry. */
    Change retry(long id);

    /** Removes a failed job, and cancels those that wait for it. */
    Change discard(long id);

    /** The job, unless it has finished. */
    Optional<JobInfo> find(long id);

    /** The job that holds this key. */
    Optional<JobInfo> find(JobType<?> type, String key);

    /** Up to {@code limit} (at most 1,000) failed jobs, by rising id. Start with an {@code afterId} of 0. */
    List<JobInfo> failed(long afterId, int limit);

    /** The job's latest 1,000 entries in the history, oldest first. */
    List<RunInfo> history(long id);

    /** The backlog, the running and failed jobs, and the state of the schedules, at a bounded cost. */
    Statistics statistics();

    Schedules schedules();

    /** The same operations, without blocking. */
    AsyncClient async();
}
