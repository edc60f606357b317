package dev.tockwork.engine.rules;

import dev.tockwork.RunInfo;
import dev.tockwork.spi.Adapter;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Gives an adapter its say in the transactions that start and end its jobs. */
final class Adaptations {
    private Adaptations() {}

    /** Returns what it has prepared for those that are to start, by id. */
    static <P> CompletableFuture<Map<Long, Object>> admit(Edit edit, Adapter<P> adapter, List<JobRow> jobs) {
        return adapter.admit(new EditLedger(edit, adapter.type()), jobs).thenApply(decisions -> {
            Map<Long, Object> prepared = new HashMap<>();
            for (int i = 0; i < jobs.size(); i++) {
                JobRow job = jobs.get(i);
                if (decisions.get(i) instanceof Adapter.Decision.Requeue<P> requeue) {
                    edit.vacate(job);
                    job.owner = null;
                    job.dueAt = requeue.dueAt();
                    job.tag = requeue.tag();
                    edit.ready(job);
                } else if (job.cancelled) {
                    edit.record(job, RunInfo.Result.CANCELLED, null);
                    edit.delete(job);
                } else if (decisions.get(i) instanceof Adapter.Decision.Start<P> start) {
                    prepared.put(job.id, start.prepared());
                } else if (decisions.get(i) instanceof Adapter.Decision.Drop<P> drop) {
                    if (drop.reason() != null) {
                        edit.record(job, RunInfo.Result.SKIPPED, Ending.cancelled(ErrorText.clean(drop.reason())));
                    }
                    edit.delete(job);
                }
            }
            return prepared;
        });
    }

    /** Returns the ids of the jobs that have to be tried again. */
    @SuppressWarnings("unchecked") // A ticket holds what this adapter prepared.
    static <P, T extends Ticket> CompletableFuture<Set<Long>> end(
            Edit edit, long node, Adapter<P> adapter, List<T> tickets, Function<T, Ending> endings) {
        List<Adapter.Ended<P>> ended = new ArrayList<>();
        for (T ticket : tickets) {
            JobRow job = edit.owned(node, ticket);
            Object prepared = ticket.prepared();
            if (job != null && prepared != null) {
                Ending ending = endings.apply(ticket);
                ended.add(new Adapter.Ended<>(job, (P) prepared, ending.span() != null, concludes(job, ending)));
            }
        }
        return ended.isEmpty() ? Stages.of(Set.of()) : adapter.end(new EditLedger(edit, adapter.type()), ended);
    }

    /** Whether this is the end of an adapter's job. After any other ending, the adapter gets to see the job again. */
    static boolean concludes(JobRow job, Ending ending) {
        return ending.kind() == Ending.Kind.DONE
                || ending.kind() == Ending.Kind.FAILED
                || (job.cancelled && ending.kind() == Ending.Kind.INTERRUPTED);
    }
}
