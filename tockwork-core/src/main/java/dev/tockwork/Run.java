package dev.tockwork;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** What a handler can know of, and do about, the run that it is in. */
public interface Run {
    long jobId();

    /** The name of the job's type. */
    String type();

    Optional<String> key();

    /** 1 at first, and one more after each failure. Snoozes and lost nodes do not count. */
    int attempt();

    /** Rises with each claim of this job, so that another system can reject the writes of a former owner. */
    long token();

    Instant dueAt();

    /** The notes that the job was enqueued with. */
    Map<String, String> context();

    /** Present if a schedule made this job. */
    Optional<Firing> firing();

    /**
     * Whether the run should stop: it has timed out or been cancelled, or the node is shutting down or losing the job.
     * A blocking handler is also interrupted.
     */
    boolean isCancelled();

    /** Calls {@code action} when the run is cancelled, or now if it already is. */
    void onCancel(Runnable action);

    /** Reports how far the run has got, from 0 to 1. It costs nothing: the latest report is stored about once a second. */
    void progress(double fraction, String message);

    /** Reads the results of the jobs that this one waited for. To do so without blocking, use {@link AsyncClient#results}. */
    default Results results() {
        return client().results(jobId());
    }

    /**
     * Adds steps that are stored if this run ends with {@link Outcome#done()}, in the same transaction, and so only once.
     * Those without parents can read this job's result, under its id. The jobs that wait for this one then also wait for
     * the steps that end the workflow.
     *
     * @throws IllegalArgumentException as {@link Client#enqueueWorkflow} does, and for a step with a key or {@link Job#waitFor}
     */
    void extend(Workflow steps);

    /** A client. In a transactional handler it works inside the job's transaction. */
    Client client();
}
