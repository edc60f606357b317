package dev.tockwork.engine.rules;

import dev.tockwork.Enqueued;
import dev.tockwork.JobInfo;
import dev.tockwork.spi.EdgeTable;
import dev.tockwork.spi.EdgeTable.Edge;
import dev.tockwork.spi.EdgeTable.State;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.NewJob;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Stores jobs together with the edges to the jobs that they wait for. */
public final class Workflows {
    private Workflows() {}

    /** Returns the results in the order of the requests. */
    public static CompletableFuture<List<Enqueued>> enqueue(Edit edit, List<Enqueues.Request> requests) {
        return requests.stream().allMatch(request -> request.parents().isEmpty())
                ? Enqueues.enqueue(edit, requests)
                : enqueue(
                        edit,
                        new Graph(requests.stream()
                                .map(request -> new Graph.Step("", request, List.of()))
                                .toList()));
    }

    /** Returns the results in the order of the steps. */
    public static CompletableFuture<List<Enqueued>> enqueue(Edit edit, Graph graph) {
        Set<Long> named = new TreeSet<>();
        graph.steps().forEach(step -> named.addAll(step.request().parents()));

        int[] dependants = graph.dependants();
        return refuseFollowUps(edit, graph)
                .thenCompose(_ -> Parents.lock(edit, named))
                .thenCompose(parents -> Enqueues.enqueue(
                                edit,
                                IntStream.range(0, dependants.length)
                                        .mapToObj(i -> request(
                                                graph.steps().get(i),
                                                dependants[i] > 0,
                                                parents.hold(
                                                        graph.steps().get(i).request())))
                                        .toList())
                        .thenCompose(
                                results -> link(edit, graph, results, parents).thenApply(_ -> results)));
    }

    /** A follow-up shares its holder's id and edges, so with parents of its own it could come to wait for itself. */
    private static CompletableFuture<Void> refuseFollowUps(Edit edit, Graph graph) {
        List<JobTable.Key> keys = graph.steps().stream()
                .filter(step -> step.waits() && step.request().job().key() != null)
                .map(step -> step.request().key())
                .toList();
        return edit.tables
                .jobs()
                .holding(keys, Lock.WAIT)
                .thenAccept(holders -> holders.stream()
                        .filter(Enqueues::isLeaving)
                        .findAny()
                        .ifPresent(holder -> {
                            throw new IllegalStateException(
                                    "Job " + holder.id + " has the key '" + holder.key
                                            + "', and is still stopping. A job that waits for others can take that key once it has stopped.");
                        }));
    }

    private static Enqueues.Request request(Graph.Step step, boolean hasDependants, boolean held) {
        List<Long> named = step.request().parents();
        boolean blocked = !step.parents().isEmpty() || held;
        return step.request()
                .with(new NewJob.Standing(
                        blocked ? JobInfo.State.BLOCKED : JobInfo.State.READY,
                        blocked || hasDependants || !named.isEmpty(),
                        false));
    }

    private static CompletableFuture<Void> link(Edit edit, Graph graph, List<Enqueued> results, Parents parents) {
        List<Edge> edges = new ArrayList<>();
        Set<Long> older = new HashSet<>();
        for (int i = 0; i < results.size(); i++) {
            Graph.Step step = graph.steps().get(i);
            Enqueued child = results.get(i);
            if (child.status() != Enqueued.Status.CREATED) {
                older.add(child.id());
                continue;
            }
            Map<Long, Edge> byParent = new LinkedHashMap<>();
            for (int parent : step.parents()) {
                long id = results.get(parent).id();
                byParent.put(
                        id,
                        open(
                                id,
                                graph.steps().get(parent).name(),
                                child.id(),
                                step.request().cancels()));
            }
            for (Edge edge : parents.edges(step.request(), child.id())) {
                if (edge.state() == State.OPEN) {
                    older.add(edge.parent());
                }
                byParent.putIfAbsent(edge.parent(), edge);
            }
            edges.addAll(byParent.values());
        }
        return edit.tables
                .edges()
                .insert(edges)
                .thenCompose(_ -> edit.loadJobs(older, Lock.WAIT))
                .thenCompose(_ -> edit.readClock())
                .thenRun(() -> older.stream()
                        .map(edit::job)
                        .filter(Objects::nonNull)
                        .forEach(job -> {
                            job.linked = true;
                            edit.requeueIfWaiting(job);
                            edit.save(job);
                            if (job.state == JobInfo.State.FAILED) {
                                edit.dependants.tell(job, State.FAILED, null);
                            }
                        }));
    }

    /** Puts steps between a job that is done and its dependants. Those are still held by that job's open edges. */
    static CompletableFuture<Void> extend(Edit edit, long jobId, @Nullable String result, Graph graph) {
        List<NewJob> jobs = graph.steps().stream()
                .map(step -> request(step, true, false).timed(edit.now()).job())
                .toList();
        EdgeTable table = edit.tables.edges();
        return edit.tables.jobs().insert(jobs).thenCompose(rows -> {
            List<Long> ids = IntStream.range(0, jobs.size())
                    .mapToObj(
                            i -> Enqueues.created(edit, jobs.get(i), rows.get(i).orElseThrow())
                                    .id())
                    .toList();
            int[] dependants = graph.dependants();
            edit.recordExtension(
                    jobId,
                    IntStream.range(0, dependants.length)
                            .filter(i -> dependants[i] == 0)
                            .boxed()
                            .collect(Collectors.toMap(
                                    ids::get, i -> graph.steps().get(i).name())));
            return table.open(List.of(Edge.notice(jobId, State.DONE, null)), Integer.MAX_VALUE)
                    .thenCompose(waiting -> table.insert(between(jobId, result, graph, ids, waiting)));
        });
    }

    private static List<Edge> between(
            long jobId, @Nullable String result, Graph graph, List<Long> ids, List<Edge> waiting) {
        int[] dependants = graph.dependants();
        List<Edge> edges = new ArrayList<>();
        for (int i = 0; i < ids.size(); i++) {
            Graph.Step step = graph.steps().get(i);
            long id = ids.get(i);
            boolean cancels = step.request().cancels();
            if (step.parents().isEmpty()) {
                edges.add(new Edge(jobId, State.MET, id, cancels, Long.toString(jobId), result));
            }
            step.parents()
                    .forEach(parent -> edges.add(
                            open(ids.get(parent), graph.steps().get(parent).name(), id, cancels)));
            if (dependants[i] == 0) {
                waiting.forEach(edge -> edges.add(open(id, step.name(), edge.child(), edge.cancels())));
            }
        }
        return edges;
    }

    private static Edge open(long parent, String name, long child, boolean cancels) {
        return new Edge(parent, State.OPEN, child, cancels, name, null);
    }
}
