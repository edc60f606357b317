package dev.tockwork.engine.rules;

import dev.tockwork.JobInfo;
import dev.tockwork.RunInfo;
import dev.tockwork.spi.Adapter;
import dev.tockwork.spi.EdgeTable;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What becomes of a job when its claim ends, or when it is cancelled. Every way of ending comes through here. */
public final class Endings {
    private static final Set<Ending.Kind> FINAL =
            Set.of(Ending.Kind.DONE, Ending.Kind.CANCELLED, Ending.Kind.EXPIRED, Ending.Kind.MISSED);

    private Endings() {}

    /** What became of an outcome. */
    public enum Verdict {
        WRITTEN,
        /** The ticket is no longer good: the job has another owner, or this outcome was written before. */
        REJECTED,
        /** Another transaction has the row locked. Try again. */
        BUSY
    }

    /** Writes each ticket's ending, and returns the verdicts in the same order. */
    public static <T extends Ticket> CompletableFuture<List<Verdict>> settle(
            Edit edit,
            long node,
            List<T> tickets,
            Function<T, Ending> endings,
            Lock lock,
            boolean recordSuccesses,
            @Nullable Adapter<?> adapter) {
        CompletableFuture<Set<Long>> locked = edit.lock(tickets, lock)
                .thenCompose(_ ->
                        adapter == null ? Stages.of(Set.of()) : Adaptations.end(edit, node, adapter, tickets, endings));
        return locked.thenApply(busy -> {
            List<Verdict> verdicts = new ArrayList<>();
            for (T ticket : tickets) {
                JobRow job = edit.owned(node, ticket);
                if (edit.busy(ticket) || busy.contains(ticket.jobId())) {
                    verdicts.add(Verdict.BUSY);
                } else if (job == null) {
                    verdicts.add(Verdict.REJECTED);
                } else {
                    end(edit, job, endings.apply(ticket), recordSuccesses);
                    verdicts.add(Verdict.WRITTEN);
                }
            }
            return verdicts;
        });
    }

    static void end(Edit edit, JobRow job, Ending ending) {
        end(edit, job, ending, true);
    }

    private static void end(Edit edit, JobRow job, Ending ending, boolean recordSuccesses) {
        Ending.Kind kind = ending.kind();
        boolean cancelledRun = job.cancelled && kind == Ending.Kind.INTERRUPTED;
        RunInfo.Result result = cancelledRun ? RunInfo.Result.CANCELLED : kind.result;
        if (result != null && (recordSuccesses || result != RunInfo.Result.DONE)) {
            edit.record(job, result, ending);
        }
        release(edit, job, ending);
        Firings.noteRun(edit, job, ending);

        if (job.managed && !Adaptations.concludes(job, ending)) {
            keep(edit, job, ending);
            return;
        }
        if (job.managed || cancelledRun || FINAL.contains(kind)) {
            finish(edit, job, ending);
            return;
        }
        String withdrawn = Firings.withdrawn(edit, job);
        if (job.cancelled || withdrawn != null) {
            edit.record(job, RunInfo.Result.CANCELLED, Ending.cancelled(withdrawn));
            finish(edit, job, ending);
        } else if (job.followUp != null) {
            edit.record(job, RunInfo.Result.REPLACED, null);
            finish(edit, job, ending);
        } else {
            keep(edit, job, ending);
        }
    }

    private static void release(Edit edit, JobRow job, Ending ending) {
        Ending.Kind kind = ending.kind();
        job.owner = null;
        job.progress = null;
        // One that never got its exclusion, and goes straight back, is still next in line for it.
        if (job.holdsExclusion || !ending.equals(Ending.handedBack(0))) {
            edit.vacate(job);
        }
        if (kind == Ending.Kind.FAILED || kind == Ending.Kind.SNOOZED) {
            // It ran to an end and its node lives.
            job.suspicion = null;
        } else if (kind == Ending.Kind.DISCONNECTED) {
            job.suspicion = Suspicion.read(job.suspicion).disconnected().json();
        } else if (job.suspicion != null) {
            job.suspicion = Suspicion.read(job.suspicion).trial(false).json();
        }
    }

    private static void finish(Edit edit, JobRow job, Ending ending) {
        Firings.ended(edit, job, ending);
        ending.extensions().forEach(graph -> edit.dependants.extend(job, graph, ending.detail()));
        if (job.followUp == null) {
            if (ending.kind() == Ending.Kind.DONE) {
                edit.dependants.tell(job, EdgeTable.State.DONE, ending.detail());
            }
            edit.delete(job);
        } else {
            Json.read(job.followUp, FollowUp.class).takeOver(edit, job);
        }
    }

    private static void keep(Edit edit, JobRow job, Ending ending) {
        boolean failed = ending.kind() == Ending.Kind.FAILED;
        Long delay = ending.delay();
        if (failed) {
            job.failures++;
        }
        if (failed || delay == null) {
            job.error = ending.detail();
        }
        if (delay == null) {
            Firings.ended(edit, job, ending);
            Firings.keepFailed(edit, job);
            edit.dependants.tell(job, EdgeTable.State.FAILED, null);
            job.state = JobInfo.State.FAILED;
            edit.save(job);
            return;
        }
        // Without a delay, a job that did not fail keeps its place in the queue.
        boolean keepsPlace = delay == 0 && !failed && ending.kind() != Ending.Kind.SNOOZED;
        long dueAt = keepsPlace ? job.dueAt : Math.max(job.dueAt, edit.now() + delay);
        if (Firings.mayRunAgain(edit, job, ending, dueAt)) {
            job.dueAt = dueAt;
            edit.ready(job);
        } else {
            finish(edit, job, ending);
        }
    }
}
