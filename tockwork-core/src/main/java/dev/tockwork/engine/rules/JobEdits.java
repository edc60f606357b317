package dev.tockwork.engine.rules;

import dev.tockwork.Change;
import dev.tockwork.JobInfo;
import dev.tockwork.RunInfo;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Work;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a client can do to stored jobs. */
public final class JobEdits {
    private JobEdits() {}

    /** What can be done to many jobs at once. */
    public enum Verb {
        RETRY,
        CANCEL,
        DISCARD
    }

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
        return only(lock(edit, finder).thenCompose(jobs -> apply(edit, Verb.RETRY, jobs)));
    }

    public static CompletableFuture<Change> discard(Edit edit, Finder finder) {
        return change(edit, finder, true, job -> Stages.of(discard(edit, job)));
    }

    /**
     * Changes distinct jobs together. There is a result for each, in no particular order.
     *
     * @param spared is asked once the jobs are locked, and names those to leave as they are
     */
    public static CompletableFuture<List<Change>> apply(Edit edit, Verb verb, List<Long> ids, Work<Set<Long>> spared) {
        return lock(edit, jobs -> jobs.get(ids, Lock.NONE))
                .thenCompose(locked -> spared.run(edit.tables).thenCompose(left -> {
                    List<JobRow> jobs = locked.stream()
                            .filter(job -> !left.contains(job.id))
                            .toList();
                    return apply(edit, verb, jobs)
                            .thenApply(changes -> Stream.of(
                                            changes,
                                            Collections.nCopies(locked.size() - jobs.size(), Change.WRONG_STATE),
                                            Collections.nCopies(ids.size(), Change.NOT_FOUND))
                                    .flatMap(List::stream)
                                    .limit(ids.size())
                                    .toList());
                }));
    }

    private static CompletableFuture<List<Change>> apply(Edit edit, Verb verb, List<JobRow> jobs) {
        return switch (verb) {
            case RETRY ->
                edit.tables
                        .jobs()
                        .holding(
                                keys(jobs.stream()
                                        .filter(job -> job.state == JobInfo.State.FAILED)
                                        .toList()),
                                Lock.LATEST)
                        .thenCompose(holders -> retryAll(edit, jobs, new HashSet<>(keys(holders))));
            case CANCEL -> changeAll(edit, jobs, false, job -> Stages.of(cancel(edit, job, null)));
            case DISCARD -> changeAll(edit, jobs, true, job -> Stages.of(discard(edit, job)));
        };
    }

    private static CompletableFuture<List<Change>> retryAll(Edit edit, List<JobRow> jobs, Set<JobTable.Key> taken) {
        return changeAll(edit, jobs, true, job -> {
            if (job.key != null && !taken.add(new JobTable.Key(job.type, job.key))) {
                return Stages.of(Change.KEY_TAKEN);
            }
            job.dueAt = edit.now();
            job.expiresAt = null;
            edit.restart(job);
            edit.dependants.retried(job);
            return ExtraRuns.join(edit, job).thenApply(_ -> Change.APPLIED);
        });
    }

    private static List<JobTable.Key> keys(List<JobRow> jobs) {
        return jobs.stream()
                .filter(job -> job.key != null)
                .map(job -> new JobTable.Key(job.type, Objects.requireNonNull(job.key)))
                .distinct()
                .toList();
    }

    private static Change discard(Edit edit, JobRow job) {
        if (job.managed) {
            leaveToAdapter(edit, job);
        } else {
            edit.record(job, RunInfo.Result.DISCARDED, null);
            edit.delete(job);
        }
        return Change.APPLIED;
    }

    private static CompletableFuture<Change> change(
            Edit edit, Finder finder, boolean wantsFailed, Function<JobRow, CompletableFuture<Change>> change) {
        return only(lock(edit, finder).thenCompose(jobs -> changeAll(edit, jobs, wantsFailed, change)));
    }

    private static CompletableFuture<Change> only(CompletableFuture<List<Change>> changes) {
        return changes.thenApply(all -> all.isEmpty() ? Change.NOT_FOUND : all.get(0));
    }

    /** Yields the locked rows of those that are still there. */
    private static CompletableFuture<List<JobRow>> lock(Edit edit, Finder finder) {
        return finder.find(edit.tables.jobs())
                .thenCompose(found -> edit.lock(
                                found.stream().map(Reclaims.Owned::of).toList(), Lock.WAIT)
                        .thenApply(_ -> found.stream()
                                .map(seen -> edit.job(seen.id))
                                .filter(Objects::nonNull)
                                .toList()));
    }

    /** Has no result for a job that the change of an earlier one has removed. */
    private static CompletableFuture<List<Change>> changeAll(
            Edit edit, List<JobRow> jobs, boolean wantsFailed, Function<JobRow, CompletableFuture<Change>> change) {
        List<Change> changes = new ArrayList<>();
        return Stages.each(jobs, seen -> {
                    JobRow job = edit.job(seen.id);
                    if (job == null) {
                        return Stages.done();
                    }
                    boolean applies = (job.state == JobInfo.State.FAILED) == wantsFailed;
                    return (applies ? change.apply(job) : Stages.of(Change.WRONG_STATE)).thenAccept(changes::add);
                })
                .thenApply(_ -> changes);
    }
}
