package dev.tockwork.spi;

import dev.tockwork.Outcome;
import dev.tockwork.Run;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Puts another scheduler's API on the engine. An adapter keeps its own model in the {@link SettingTable}, and one job
 * of its {@link #type()} for each thing that is to happen. The engine claims, times, excludes and recovers those jobs,
 * and calls the adapter inside the transactions that start and end them, so that the two stay in step.
 *
 * <p>Its jobs start in order of their due times. They are never retried or timed out, and only the adapter ends one
 * for good: a job that has lost its node, or that an operator has cancelled, comes back to {@link #admit}.
 *
 * <p>{@link #admit} and {@link #end} get whole batches on the node's own connection, and may be run again. They must
 * not wait for locks. If one throws, the batch is halved until the job at fault is alone.
 *
 * @param <P> what {@link #admit} prepares for a run
 */
public interface Adapter<P> {
    /** The type of its jobs. */
    String type();

    /** Called once, while the instance is being built. */
    void attach(Ledger.Access access);

    /** Whether this node can run the jobs that carry this tag. Called on the loop, at each poll. */
    boolean serves(String tag);

    /**
     * Whether the job with this payload may be run again after a crash. One that may not is admitted only into a free
     * slot, and keeps running when its node loses the lease, unless it holds an exclusion.
     */
    boolean repeatable(String payload);

    /**
     * Decides on jobs that are due, locked and in possession of their exclusions, and returns the decisions in the same
     * order. If a commit's reply is lost, the same jobs come again with the same tokens.
     */
    CompletableFuture<List<Decision<P>>> admit(Ledger ledger, List<JobRow> jobs);

    /** Lets the adapter move a worker, which runs jobs until none is ready, to a thread of its own. It may block. */
    default void host(Runnable worker) {
        worker.run();
    }

    /** Whether a worker is to run just one job, so that each is hosted on its own. */
    default boolean hostsEachJob() {
        return false;
    }

    /** Runs a job, on a worker. {@link Outcome#giveUp} and an exception are recorded as a failed run. */
    CompletionStage<Outcome> run(P prepared, Run run) throws Exception;

    /** Takes note that admitted jobs have ended. Returns the ids of those that met a locked row, to be tried again. */
    CompletableFuture<Set<Long>> end(Ledger ledger, List<Ended<P>> jobs);

    /** What is to become of a due job. */
    sealed interface Decision<P> {
        /** Run it. Not for a job that is {@link JobRow#cancelled}. */
        record Start<P>(P prepared) implements Decision<P> {}

        /** Put it back in the queue, for the nodes that serve this tag; for all of them if that is empty. */
        record Requeue<P>(long dueAt, String tag) implements Decision<P> {}

        /** Remove it. With a reason, the history shows it as skipped. */
        record Drop<P>(@Nullable String reason) implements Decision<P> {}
    }

    /**
     * A job whose claim has ended.
     *
     * @param started whether {@link #run} was called
     * @param finished whether the job is being removed; if not, it goes back to the queue
     */
    record Ended<P>(JobRow job, P prepared, boolean started, boolean finished) {}
}
