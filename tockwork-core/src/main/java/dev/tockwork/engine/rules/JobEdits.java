package dev.tockwork.engine.rules;

import dev.tockwork.Change;
import dev.tockwork.JobInfo;
import dev.tockwork.RunInfo;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Stages;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a client can do to one stored job. */
public final class JobEdits {
    private JobEdits() {}

    /** Finds a job without locking it, since its schedule has to be locked first. */
    @FunctionalInterface
    public interface Finder {
        CompletableFuture<List<JobRow>> find(JobTable jobs);
    }

    public static CompletableFuture<Change> cancel(Edit edit, Finder finder) {
        return change(edit, finder, false, job -> Stages.of(cancel(edit, job, null)));
    }

    static Change cancel(Edit edit, JobRow job, @Nullable String reason) {
        if (job.owner == null) {
            if (job.managed) {
                leaveToAdapter(edit, job);
            } else {
                Endings.end(edit, job, Ending.cancelled(reason));
            }
            return Change.APPLIED;
        }
        if (job.followUp != null) {
            edit.record(job, RunInfo.Result.CANCELLED, Ending.cancelled("Its follow-up was cancelled"));
            job.followUp = null;
        }
        job.cancelled = true;
        edit.save(job);
        return Change.MAY_STILL_RUN;
    }

    /** Only its adapter can remove it, so it goes to a node that has that. */
    private static void leaveToAdapter(Edit edit, JobRow job) {
        job.cancelled = true;
        job.dueAt = Math.min(job.dueAt, edit.now());
        edit.ready(job);
    }

    public static CompletableFuture<Change> reschedule(Edit edit, Finder finder, long dueAt) {
        return change(edit, finder, false, job -> {
            if (job.managed) {
                return Stages.of(Change.WRONG_STATE);
            }
            if (job.followUp != null) {
                job.followUp =
                        Json.write(Json.read(job.followUp, FollowUp.class).at(dueAt));
            } else {
                job.dueAt = dueAt;
                job.expiresAt = job.schedule == null ? job.expiresAt : null;
            }
            if (job.owner != null || job.state == JobInfo.State.BLOCKED) {
                edit.save(job);
                return Stages.of(job.owner != null ? Change.MAY_STILL_RUN : Change.APPLIED);
            }
            edit.vacate(job);
            edit.ready(job);
            return Stages.of(Change.APPLIED);
        });
    }

    public static CompletableFuture<Change> retry(Edit edit, Finder finder) {
        return change(
                edit,
                finder,
                true,
                job -> edit.tables
                        .jobs()
                        .holding(job.key == null ? List.of() : List.of(new JobTable.Key(job.type, job.key)), Lock.NONE)
                        .thenCompose(holders -> {
                            if (!holders.isEmpty()) {
                                return Stages.of(Change.KEY_TAKEN);
                            }
                            job.dueAt = edit.now();
                            job.expiresAt = null;
                            edit.restart(job);
                            return ExtraRuns.join(edit, job).thenApply(done -> Change.APPLIED);
                        }));
    }

    public static CompletableFuture<Change> discard(Edit edit, Finder finder) {
        return change(edit, finder, true, job -> {
            if (job.managed) {
                leaveToAdapter(edit, job);
            } else {
                edit.record(job, RunInfo.Result.DISCARDED, null);
                edit.delete(job);
            }
            return Stages.of(Change.APPLIED);
        });
    }

    private static CompletableFuture<Change> change(
            Edit edit, Finder finder, boolean wantsFailed, Function<JobRow, CompletableFuture<Change>> change) {
        return finder.find(edit.tables.jobs()).thenCompose(found -> {
            if (found.isEmpty()) {
                return Stages.of(Change.NOT_FOUND);
            }
            return edit.lock(List.of(Reclaims.Owned.of(found.get(0))), Lock.WAIT)
                    .thenCompose(done -> {
                        JobRow job = edit.job(found.get(0).id);
                        if (job == null) {
                            return Stages.of(Change.NOT_FOUND);
                        }
                        return (job.state == JobInfo.State.FAILED) == wantsFailed
                                ? change.apply(job)
                                : Stages.of(Change.WRONG_STATE);
                    });
        });
    }
}
