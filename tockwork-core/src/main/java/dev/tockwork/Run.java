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

    /** A client. In a transactional handler it works inside the job's transaction. */
    Client client();
}
