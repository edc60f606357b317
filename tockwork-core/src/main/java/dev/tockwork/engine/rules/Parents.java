package dev.tockwork.engine.rules;

import dev.tockwork.RunInfo;
import dev.tockwork.spi.EdgeTable.Edge;
import dev.tockwork.spi.EdgeTable.State;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Stages;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

/**
 * The stored jobs that new ones wait for. One that is done stands for the last steps of its extension too, so that a
 * dependant which comes late gets the same parents as one that was there all along.
 */
final class Parents {
    /** The names of an extension's last steps, by id. */
    record Extension(Map<Long, String> lastSteps) {}

    private final Edit edit;
    private final Map<Long, RunInfo> finished = new HashMap<>();
    private final Map<Long, Map<Long, String>> extensions = new HashMap<>();
    private final Set<Long> unread;

    private Parents(Edit edit, Collection<Long> ids) {
        this.edit = edit;
        unread = new TreeSet<>(ids);
    }

    /** With the parents locked, none can end between our seeing it and our edges being committed. */
    static CompletableFuture<Parents> lock(Edit edit, Collection<Long> ids) {
        Parents parents = new Parents(edit, ids);
        return Stages.repeat(() -> !parents.unread.isEmpty(), parents::readLevel)
                .thenApply(_ -> parents);
    }

    private CompletableFuture<Void> readLevel() {
        List<Long> ids = new ArrayList<>(unread);
        unread.clear();
        return edit.loadJobs(ids, Lock.WAIT)
                .thenRun(() -> ids.removeIf(id -> edit.job(id) != null || finished.containsKey(id)))
                .thenCompose(_ -> edit.tables.runs().revealEndings(ids))
                .thenCompose(_ -> Stages.each(ids, this::readSuccess))
                .thenCompose(_ -> edit.tables.runs().extensions(ids))
                .thenAccept(found -> found.forEach(entry -> {
                    Map<Long, String> steps = Json.read(entry.getValue(), Extension.class).lastSteps;
                    extensions
                            .computeIfAbsent(entry.getKey(), _ -> new HashMap<>())
                            .putAll(steps);
                    unread.addAll(steps.keySet());
                }));
    }

    private CompletableFuture<Void> readSuccess(long id) {
        return edit.tables.runs().ofJob(id, 1).thenAccept(runs -> {
            if (runs.isEmpty() || runs.get(0).result() != RunInfo.Result.DONE) {
                String whose = extensions.entrySet().stream()
                        .filter(extension -> extension.getValue().containsKey(id))
                        .map(extension -> ", which extends job " + extension.getKey())
                        .findAny()
                        .orElse("");
                throw new IllegalArgumentException("Cannot wait for job " + id + whose
                        + ": there is no such job, and the history does not show it as done");
            }
            finished.put(id, runs.get(0));
        });
    }

    /** Whether the job has to wait for any of them. */
    boolean hold(Enqueues.Request request) {
        return !finished.keySet().containsAll(of(request).keySet());
    }

    List<Edge> edges(Enqueues.Request request, long child) {
        List<Edge> edges = new ArrayList<>();
        of(request).forEach((id, name) -> {
            RunInfo run = finished.get(id);
            edges.add(new Edge(
                    id,
                    run == null ? State.OPEN : State.MET,
                    child,
                    request.cancels(),
                    name,
                    run == null ? null : run.detail()));
        });
        return edges;
    }

    /** What the job calls each of its parents. */
    private Map<Long, String> of(Enqueues.Request request) {
        Map<Long, String> names = new LinkedHashMap<>();
        request.parents().forEach(id -> names.put(id, Long.toString(id)));
        Deque<Long> open = new ArrayDeque<>(names.keySet());
        while (!open.isEmpty()) {
            extensions.getOrDefault(open.remove(), Map.of()).forEach((id, name) -> {
                if (names.putIfAbsent(id, name) == null) {
                    open.add(id);
                }
            });
        }
        return names;
    }
}
