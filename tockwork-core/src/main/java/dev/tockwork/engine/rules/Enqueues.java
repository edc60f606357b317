package dev.tockwork.engine.rules;

import dev.tockwork.Enqueued;
import dev.tockwork.JobInfo;
import dev.tockwork.RunInfo;
import dev.tockwork.StoreException;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.NewJob;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Stores jobs, and settles what happens when a key is taken. */
public final class Enqueues {
    /** A key's holder may finish just as we look for it, but not time after time: then a snapshot hides it. */
    private static final int ROUNDS = 100;

    private Enqueues() {}

    /**
     * A job to enqueue.
     *
     * @param replaces whether it replaces the holder of its key
     * @param lifetime how long after its due time it expires
     * @param parents the stored jobs that it waits for
     * @param cancels whether a parent's failure cancels it
     */
    public record Request(
            NewJob job, boolean replaces, @Nullable Long lifetime, List<Long> parents, boolean cancels) {
        Request with(NewJob.Standing standing) {
            return new Request(job.with(standing), replaces, lifetime, parents, cancels);
        }

        Request timed(long now) {
            long dueAt = Objects.requireNonNullElse(job.dueAt(), now + job.delay());
            return lifetime == null
                    ? this
                    : new Request(job.between(dueAt, dueAt + lifetime), replaces, null, parents, cancels);
        }

        JobTable.Key key() {
            return new JobTable.Key(job.type(), Objects.requireNonNull(job.key()));
        }
    }

    /** Returns the results in the order of the requests. */
    static CompletableFuture<List<Enqueued>> enqueue(Edit edit, List<Request> requests) {
        Enqueued[] results = new Enqueued[requests.size()];
        boolean timed = requests.stream().anyMatch(request -> request.lifetime != null);
        Set<Integer> leaders = new HashSet<>();
        return (timed ? edit.readClock() : Stages.done())
                .thenCompose(_ -> store(
                        edit,
                        inLine(edit, requests, leaders),
                        IntStream.range(0, results.length).boxed().toList(),
                        results,
                        ROUNDS))
                .thenApply(_ -> {
                    leaders.stream()
                            .filter(i -> results[i].status() != Enqueued.Status.CREATED)
                            .forEach(i -> edit.promote(
                                    Objects.requireNonNull(requests.get(i).job.exclusion()), 1));
                    return List.of(results);
                });
    }

    /**
     * Of the jobs that are due now and want the same exclusion, all but the first start out as waiters, so that no node has
     * to claim its way through them. Each leaves the line by letting the next one in.
     */
    private static List<Request> inLine(Edit edit, List<Request> requests, Set<Integer> leaders) {
        Map<List<Object>, Integer> first = new HashMap<>();
        List<Request> lined = new ArrayList<>(requests.size());
        for (Request request : requests) {
            NewJob job = request.job;
            boolean joins = job.exclusion() != null
                    && job.dueAt() == null
                    && job.delay() == 0
                    && !request.replaces
                    && job.standing().state() == JobInfo.State.READY;
            Integer leader = joins
                    ? first.putIfAbsent(List.of(job.exclusion(), job.type(), job.tag(), job.priority()), lined.size())
                    : null;
            if (leader != null) {
                leaders.add(leader);
            }
            lined.add((leader == null
                            ? request
                            : request.with(new NewJob.Standing(
                                    JobInfo.State.WAITING, job.standing().linked(), false)))
                    .timed(edit.now()));
        }
        return lined;
    }

    private static CompletableFuture<Void> store(
            Edit edit, List<Request> requests, List<Integer> open, Enqueued[] results, int rounds) {
        if (open.isEmpty()) {
            return Stages.done();
        }
        if (rounds == 0) {
            throw new StoreException(
                    StoreException.Kind.CONFLICT, "A key is held by a job that this transaction cannot see", null);
        }
        JobTable jobs = edit.tables.jobs();
        List<Integer> taken = new ArrayList<>();
        return jobs.insert(open.stream().map(i -> requests.get(i).job()).toList())
                .thenCompose(rows -> {
                    for (int n = 0; n < rows.size(); n++) {
                        int i = open.get(n);
                        rows.get(n)
                                .ifPresentOrElse(
                                        row -> results[i] =
                                                created(edit, requests.get(i).job(), row),
                                        () -> taken.add(i));
                    }
                    // A kept holder is locked too: it must not start before the caller's data is committed.
                    return jobs.holding(
                            taken.stream()
                                    .map(i -> requests.get(i).key())
                                    .distinct()
                                    .toList(),
                            Lock.WAIT);
                })
                .thenCompose(holders -> (holders.isEmpty() ? Stages.done() : edit.readClock()).thenCompose(_ -> {
                    Map<JobTable.Key, JobRow> byKey = new HashMap<>();
                    holders.forEach(job -> byKey.put(new JobTable.Key(job.type, Objects.requireNonNull(job.key)), job));
                    List<Integer> freed = new ArrayList<>();
                    for (int i : taken) {
                        JobRow holder = byKey.get(requests.get(i).key());
                        if (holder == null) {
                            freed.add(i);
                        } else {
                            results[i] = new Enqueued(holder.id, meet(edit, requests.get(i), holder));
                        }
                    }
                    return edit.writeWithoutDependants()
                            .thenCompose(written -> store(edit, requests, freed, results, rounds - 1));
                }));
    }

    static Enqueued created(Edit edit, NewJob job, JobTable.Inserted row) {
        if (job.standing().state() == JobInfo.State.READY) {
            edit.hint(Hint.of(job, row));
        }
        return new Enqueued(row.id(), Enqueued.Status.CREATED);
    }

    /** A cancelled holder is as good as gone, so keeping it would lose the new job. */
    static boolean isLeaving(JobRow holder) {
        return holder.cancelled && holder.followUp == null;
    }

    private static Enqueued.Status meet(Edit edit, Request request, JobRow holder) {
        boolean claimed = holder.owner != null;

        if (!request.replaces() && !isLeaving(holder)) {
            edit.requeueIfWaiting(holder);
            return claimed && holder.followUp == null ? Enqueued.Status.KEPT_RUNNING : Enqueued.Status.KEPT;
        }
        if (!claimed || holder.followUp != null) {
            edit.record(holder, RunInfo.Result.REPLACED, null);
        }
        FollowUp next = FollowUp.of(request.job(), edit.now());
        if (!claimed) {
            next.takeOver(edit, holder);
            return Enqueued.Status.REPLACED;
        }
        holder.followUp = Json.write(next);
        edit.save(holder);
        return Enqueued.Status.FOLLOW_UP;
    }
}
