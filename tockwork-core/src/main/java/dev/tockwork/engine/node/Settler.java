package dev.tockwork.engine.node;

import dev.tockwork.engine.rules.Edit;
import dev.tockwork.engine.rules.Ending;
import dev.tockwork.engine.rules.Endings;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Tables;
import dev.tockwork.spi.Work;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes endings. Most take the store's shortcut; the rest, and any that it leaves, go through the rules. */
final class Settler implements BatchWriter.Writing<Held, Map<Held, Endings.Verdict>> {
    private static final Logger LOG = LoggerFactory.getLogger(Settler.class);

    private final Context node;
    private final Consumer<Held> settled;
    private final Runnable progressed;

    private final LockedOut lockedOut = new LockedOut();

    /** Those for which a transaction queues. The batches go on trying them, so either may find one written. */
    private List<Held> queueing = List.of();

    Settler(Context node, Consumer<Held> settled, Runnable progressed) {
        this.node = node;
        this.settled = settled;
        this.progressed = progressed;
    }

    /** Finishes a job as the last steps of its handler's transaction. The value is false if it is no longer ours. */
    static CompletableFuture<Edit.Result<Boolean>> finishOwn(Context node, Tables tables, Attempt job, Ending done) {
        List<JobTable.Completion> shortcut = job.standsAlone(done) ? List.of(completion(job, done)) : List.of();
        return complete(node, tables, shortcut)
                .thenCompose(left -> job.standsAlone(done) && left.isEmpty()
                        ? Stages.of(new Edit.Result<>(true, List.of()))
                        : Edit.work(edit -> Endings.settle(
                                                edit,
                                                node.id,
                                                List.of(job),
                                                _ -> done,
                                                Lock.WAIT,
                                                node.settings.recordSuccesses(),
                                                null)
                                        .thenApply(verdicts -> verdicts.get(0) == Endings.Verdict.WRITTEN))
                                .run(tables));
    }

    /** Yields the verdicts on the jobs that did not take the shortcut. */
    @Override
    public CompletableFuture<Map<Held, Endings.Verdict>> write(List<Held> batch) {
        List<JobTable.Completion> shortcut = new ArrayList<>(batch.size());
        for (Held job : batch) {
            if (takesShortcut(job)) {
                shortcut.add(completion((Attempt) job, job.ending()));
            }
        }
        CompletableFuture<List<Long>> left =
                shortcut.isEmpty() ? Stages.of(List.of()) : node.store.once(tables -> complete(node, tables, shortcut));
        return left.thenCompose(ids -> {
            if (ids.isEmpty() && shortcut.size() == batch.size()) {
                return throughRules(List.of());
            }
            Set<Long> leftIds = new HashSet<>(ids);
            return throughRules(batch.stream()
                    .filter(job -> !takesShortcut(job) || leftIds.contains(job.jobId()))
                    .toList());
        });
    }

    private boolean takesShortcut(Held job) {
        return job.ending().kind() == Ending.Kind.DONE
                && job instanceof Attempt attempt
                && attempt.standsAlone(job.ending());
    }

    private CompletableFuture<Map<Held, Endings.Verdict>> throughRules(List<Held> jobs) {
        if (jobs.isEmpty()) {
            return Stages.of(Map.of());
        }
        return node.edit(edit -> settle(edit, jobs));
    }

    private CompletableFuture<Map<Held, Endings.Verdict>> settle(Edit edit, List<Held> jobs) {
        return Endings.settle(
                        edit,
                        node.id,
                        jobs,
                        Held::ending,
                        Lock.SKIP,
                        node.settings.recordSuccesses(),
                        node.settings.adapter())
                .thenApply(verdicts ->
                        IntStream.range(0, jobs.size()).boxed().collect(Collectors.toMap(jobs::get, verdicts::get)));
    }

    @Override
    public List<Held> written(List<Held> batch, Map<Held, Endings.Verdict> verdicts) {
        List<Held> locked = new ArrayList<>();
        int rejected = 0;
        for (Held job : batch) {
            Endings.Verdict verdict = verdicts.isEmpty() ? null : verdicts.get(job);
            if (job.settled) {
                continue;
            }
            if (verdict == Endings.Verdict.BUSY) {
                locked.add(job);
            } else {
                rejected +=
                        verdict == Endings.Verdict.REJECTED && job.ending().span() != null && !queueing.contains(job)
                                ? 1
                                : 0;
                settled.accept(job);
            }
        }
        if (rejected > 0) {
            LOG.warn(
                    "{} outcomes were turned away: their jobs had been reclaimed, or they had been written before",
                    rejected);
        }
        lockedOut.note(locked, node.nanos());
        if (queueing.isEmpty() && !locked.isEmpty()) {
            lockedOut.next(node.nanos()).ifPresent(this::queueFor);
        }
        progressed.run();
        return locked;
    }

    /** Away from the batches, which must never wait for a lock. It holds none while it waits, and so deadlocks nobody. */
    private void queueFor(Held first) {
        List<Held> jobs = lockedOut.beside(first);
        queueing = jobs;
        long nanos = node.nanos();
        boolean ofSchedule = lockedOut.waitsForSchedule(first);
        Work<Edit.Result<Map<Held, Endings.Verdict>>> work =
                Edit.work(edit -> edit.awaitLock(first, ofSchedule).thenCompose(_ -> settle(edit, jobs)));
        node.then(
                () -> node.announcing(node.store.briefly(work)),
                (verdicts, _) -> queued(
                        true,
                        nanos,
                        jobs.stream()
                                .filter(job -> verdicts.get(job) == Endings.Verdict.WRITTEN)
                                .toList()),
                failure -> {
                    LOG.debug("Stopped waiting for a lock, for {}", first, failure);
                    queued(false, nanos, List.of());
                });
    }

    private void queued(boolean gotOneLock, long sinceNanos, List<Held> written) {
        written.stream().filter(job -> !job.settled).forEach(settled);
        lockedOut.stillLocked(queueing, gotOneLock, sinceNanos, node.nanos());
        queueing = List.of();
        progressed.run();
    }

    @Override
    public boolean wanted(Held job) {
        return !job.settled;
    }

    @Override
    public void refused(Held job) {
        job.ending = job.ending().plain();
    }

    private static CompletableFuture<List<Long>> complete(Context node, Tables tables, List<JobTable.Completion> done) {
        return tables.jobs().complete(node.id, node.settings.name(), done, node.settings.recordSuccesses());
    }

    private static JobTable.Completion completion(Attempt job, Ending done) {
        Ending.Span span = Objects.requireNonNull(done.span());
        return new JobTable.Completion(job.jobId(), job.token(), job.place, span.startedAt(), span.endedAt());
    }
}
