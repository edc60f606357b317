package dev.tockwork.engine.rules;

import dev.tockwork.Enqueued;
import dev.tockwork.Job;
import dev.tockwork.Workflow;
import dev.tockwork.spi.JobTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Jobs that are ready to store, with no cycle among them. */
public record Graph(List<Step> steps) {
    /** A job, and the indexes of the steps that it waits for. */
    record Step(String name, Enqueues.Request request, List<Integer> parents) {
        Step {
            if (request.replaces() && !(parents.isEmpty() && request.parents().isEmpty())) {
                throw new IllegalArgumentException("A job that waits for others cannot replace or debounce");
            }
        }

        boolean waits() {
            return !parents.isEmpty() || !request.parents().isEmpty();
        }
    }

    public static Graph of(Workflow workflow, Function<Job<?>, Enqueues.Request> encode) {
        List<Workflow.Step> given = workflow.steps();
        Map<String, Integer> indexes = new HashMap<>();
        given.forEach(step -> indexes.put(step.name(), indexes.size()));
        Set<JobTable.Key> keys = new HashSet<>();
        List<Step> steps = new ArrayList<>();
        for (Workflow.Step step : given) {
            Enqueues.Request request = encode.apply(step.job());
            if (request.replaces()) {
                throw refusal(step.name(), "cannot replace or debounce");
            }
            if (request.job().key() != null && !keys.add(request.key())) {
                throw refusal(step.name(), "has the type and key of an earlier step");
            }
            List<Integer> parents = step.parents().stream()
                    .map(name -> Optional.ofNullable(indexes.get(name))
                            .orElseThrow(
                                    () -> refusal(step.name(), "waits for '" + name + "', but there is no such step")))
                    .toList();
            steps.add(new Step(step.name(), request, parents));
        }
        Graph graph = new Graph(steps);
        graph.refuseCycles();
        return graph;
    }

    /** Refuses what could not be stored without fail when a run ends. */
    public Graph asExtension() {
        for (Step step : steps) {
            if (step.request.job().key() != null || !step.request.parents().isEmpty()) {
                throw refusal(
                        step.name, "extends a running job, and so can neither have a key nor wait for a job's id");
            }
        }
        return this;
    }

    public Map<String, Enqueued> byName(List<Enqueued> results) {
        Map<String, Enqueued> named = new LinkedHashMap<>();
        steps.forEach(step -> named.put(step.name, results.get(named.size())));
        return Collections.unmodifiableMap(named);
    }

    /** For each step, how many others wait for it. */
    int[] dependants() {
        int[] counts = new int[steps.size()];
        steps.forEach(step -> step.parents.forEach(parent -> counts[parent]++));
        return counts;
    }

    /** Strips steps that nothing waits for. Each step that is left has a dependant that is left. */
    private void refuseCycles() {
        int[] dependants = dependants();
        Deque<Integer> last = new ArrayDeque<>();
        IntStream.range(0, steps.size()).filter(i -> dependants[i] == 0).forEach(last::add);
        while (!last.isEmpty()) {
            for (int parent : steps.get(last.remove()).parents) {
                if (--dependants[parent] == 0) {
                    last.add(parent);
                }
            }
        }
        Map<Integer, Integer> next = new TreeMap<>();
        IntStream.range(0, steps.size())
                .filter(i -> dependants[i] > 0)
                .forEach(i -> steps.get(i).parents.forEach(parent -> next.put(parent, i)));
        if (!next.isEmpty()) {
            Set<Integer> seen = new HashSet<>();
            int at = next.keySet().iterator().next();
            while (seen.add(at)) {
                at = Objects.requireNonNull(next.get(at));
            }
            throw refusal(steps.get(at).name, "is part of a cycle, and so would wait for itself");
        }
    }

    private static IllegalArgumentException refusal(String step, String why) {
        return new IllegalArgumentException("Step '" + step + "' " + why);
    }
}
