package dev.tockwork.engine.rules;

import dev.tockwork.Enqueued;
import dev.tockwork.RunInfo;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.NewJob;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Stores jobs, and settles what happens when a key is taken. */
public final class Enqueues {
    private Enqueues() {}

    /** A job, and whether it replaces the holder of its key. */
    public record Request(NewJob job, boolean replaces) {
        private JobTable.Key key() {
            return new JobTable.Key(job.type(), Objects.requireNonNull(job.key()));
        }
    }

    /** Returns the results in the order of the requests. */
    public static CompletableFuture<List<Enqueued>> enqueue(Edit edit, List<Request> requests) {
        Enqueued[] results = new Enqueued[requests.size()];
        return store(edit, requests, IntStream.range(0, results.length).boxed().toList(), results)
                .thenApply(done -> List.of(results));
    }

    private static CompletableFuture<Void> store(
            Edit edit, List<Request> requests, List<Integer> open, Enqueued[] results) {
        if (open.isEmpty()) {
            return Stages.done();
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
                .thenCompose(holders -> (holders.isEmpty() ? Stages.done() : edit.readClock()).thenCompose(done -> {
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
                    return edit.flush().thenCompose(flushed -> store(edit, requests, freed, results));
                }));
    }

    private static Enqueued created(Edit edit, NewJob job, JobTable.Inserted row) {
        edit.hint(Hint.of(job, row));
        return new Enqueued(row.id(), Enqueued.Status.CREATED);
    }

    private static Enqueued.Status meet(Edit edit, Request request, JobRow holder) {
        boolean claimed = holder.owner != null;
        // A cancelled holder is as good as gone, so keeping it would lose the new job.
        boolean leaving = holder.cancelled && holder.followUp == null;
        if (!request.replaces() && !leaving) {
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
