package dev.tockwork.engine.rules;

import dev.tockwork.JobInfo;
import dev.tockwork.spi.EdgeTable;
import dev.tockwork.spi.EdgeTable.Edge;
import dev.tockwork.spi.EdgeTable.State;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells jobs that a parent has ended, in the transaction that ends it. What that cannot do at once, because a child is
 * locked or there are too many, it leaves as a notice for {@link #catchUp}. It waits for no child's lock.
 */
public final class Dependants {
    private static final int CHUNK = 2000;
    private static final int NOTICES = CHUNK / 2;

    /** How far down a cancellation goes in one transaction. */
    private static final int DEPTH = 16;

    private final Edit edit;
    private final Map<Long, Edge> notices = new LinkedHashMap<>();
    private final List<Supplier<CompletableFuture<Void>>> deferred = new ArrayList<>();

    /** Locked jobs that may have nothing left to wait for. */
    private final Set<Long> candidates = new HashSet<>();

    private int told;

    Dependants(Edit edit) {
        this.edit = edit;
    }

    /** What {@link #catchUp} found. */
    public enum Backlog {
        NONE,
        SHRINKING,
        LOCKED
    }

    /** Works off some of the stored notices. */
    public static CompletableFuture<Backlog> catchUp(Edit edit) {
        EdgeTable table = edit.tables.edges();
        return table.notices(NOTICES).thenCompose(found -> {
            if (found.isEmpty()) {
                return Stages.of(Backlog.NONE);
            }
            // One parent can have a notice of its failure and one of its end, which are taken in turn.
            Set<Long> parents = new HashSet<>();
            List<Edge> batch = found.stream()
                    .filter(notice -> parents.add(notice.parent()))
                    .toList();
            return edit.readClock()
                    .thenCompose(_ -> edit.dependants.deliver(batch, CHUNK / batch.size()))
                    .thenCompose(left -> table.delete(batch.stream()
                            .filter(notice -> !left.contains(notice))
                            .toList()))
                    .thenApply(_ -> edit.dependants.told > 0 ? Backlog.SHRINKING : Backlog.LOCKED);
        });
    }

    /** The first word on a job counts, but for a failure, which its end overtakes. */
    void tell(JobRow parent, State outcome, @Nullable String result) {
        if (parent.linked) {
            notices.merge(
                    parent.id,
                    Edge.notice(parent.id, outcome, result),
                    (old, fresh) -> old.state() == State.FAILED ? fresh : old);
        }
    }

    void extend(JobRow job, Graph graph, @Nullable String result) {
        deferred.add(() -> Workflows.extend(edit, job.id, result, graph));
    }

    /** The children that have yet to be told of a failure are spared, since the job is being retried. */
    void retried(JobRow job) {
        if (job.linked) {
            deferred.add(() -> edit.tables.edges().delete(List.of(Edge.notice(job.id, State.FAILED, null))));
        }
    }

    /** Holds a job until this transaction has seen that it waits for nothing. */
    void recheck(JobRow job) {
        job.state = JobInfo.State.BLOCKED;
        edit.save(job);
        candidates.add(job.id);
    }

    /** Turns what has been gathered into changes of the edit. */
    CompletableFuture<Void> resolve() {
        if (notices.isEmpty() && deferred.isEmpty() && candidates.isEmpty()) {
            return Stages.done();
        }
        List<Edge> left = new ArrayList<>();
        AtomicInteger depth = new AtomicInteger();
        EdgeTable table = edit.tables.edges();
        return Stages.each(deferred, Supplier::get)
                .thenCompose(_ -> Stages.repeat(
                        () -> !notices.isEmpty() && depth.getAndIncrement() < DEPTH,
                        () -> deliver(takeNotices(), CHUNK).thenAccept(left::addAll)))
                .thenCompose(_ -> {
                    deferred.clear();
                    left.addAll(takeNotices());
                    if (!left.isEmpty()) {
                        edit.hint(Hint.DEPENDANTS);
                    }
                    // A job can fail again before the notice of its last failure has been worked off.
                    return table.delete(left);
                })
                .thenCompose(_ -> table.insert(left))
                // The edit forgets its rows whenever it writes, which it may have done since they became candidates.
                .thenCompose(_ -> edit.loadJobs(candidates, Lock.WAIT))
                .thenCompose(_ -> table.unmet(candidates))
                .thenAccept(this::release);
    }

    private List<Edge> takeNotices() {
        List<Edge> taken = List.copyOf(notices.values());
        notices.clear();
        return taken;
    }

    /** Tells up to {@code limit} children of each parent. Returns the notices that still have children to tell. */
    private CompletableFuture<Set<Edge>> deliver(List<Edge> batch, int limit) {
        Map<Long, Edge> byParent = batch.stream().collect(Collectors.toMap(Edge::parent, notice -> notice));
        EdgeTable table = edit.tables.edges();
        // A snapshot may be older than the lock on the parent, and so lack some of its edges.
        Set<Edge> left = new LinkedHashSet<>(edit.tables.onSnapshot() ? batch : List.of());
        List<Edge> closed = new ArrayList<>();
        List<Edge> met = new ArrayList<>();
        return table.open(batch, limit)
                .thenCompose(
                        edges -> edit.loadJobs(edges.stream().map(Edge::child).toList(), Lock.SKIP)
                                .thenApply(_ -> edges))
                .thenCompose(edges -> {
                    Map<Long, Integer> counts = new HashMap<>();
                    for (Edge edge : edges) {
                        Edge notice = Objects.requireNonNull(byParent.get(edge.parent()));
                        if (counts.merge(edge.parent(), 1, Integer::sum) == limit || edit.busy(edge.child())) {
                            left.add(notice);
                        }
                        if (!edit.busy(edge.child())) {
                            closed.add(edge);
                            apply(notice, edge, met);
                        }
                    }
                    told += closed.size();
                    return table.delete(closed);
                })
                .thenCompose(_ -> table.insert(met))
                .thenApply(_ -> left);
    }

    private void apply(Edge notice, Edge edge, List<Edge> met) {
        JobRow child = edit.job(edge.child());
        if (child == null) {
            return;
        }
        if (notice.state() == State.DONE) {
            met.add(new Edge(edge.parent(), State.MET, child.id, edge.cancels(), edge.name(), notice.result()));
            candidates.add(child.id);
        } else {
            JobEdits.cancel(
                    edit,
                    child,
                    "It waited for job " + edge.parent()
                            + (notice.state() == State.FAILED ? ", which failed" : ", which will never be done"));
        }
    }

    private void release(List<Long> unmet) {
        unmet.forEach(candidates::remove);
        for (long id : candidates) {
            JobRow job = edit.job(id);
            if (job != null && job.state == JobInfo.State.BLOCKED) {
                job.dueAt = Math.max(job.dueAt, edit.now());
                edit.ready(job);
            }
        }
        candidates.clear();
    }
}
