package dev.tockwork;

import dev.tockwork.engine.Checks;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Named jobs, some of which wait for others, to store all at once with {@link Client#enqueueWorkflow} or {@link
 * Run#extend}. Steps may be added in any order. It is changed in place, and is not for use by several threads.
 */
public final class Workflow {
    private final Map<String, Step> steps = new LinkedHashMap<>();

    /** A job, and the names of the steps that it waits for. */
    public record Step(String name, Job<?> job, List<String> parents) {}

    /** Jobs that run one after another. Their steps are named "1", "2" and so on. */
    public static Workflow chain(Job<?>... jobs) {
        Workflow chain = new Workflow();
        for (int i = 0; i < jobs.length; i++) {
            chain.step(Integer.toString(i + 1), jobs[i], i == 0 ? List.of() : List.of(Integer.toString(i)));
        }
        return chain;
    }

    /** Adds a step that starts once all of {@code parents} are done. Its name is what its dependants call its result. */
    public Workflow step(String name, Job<?> job, String... parents) {
        return step(name, job, List.of(parents));
    }

    /** As {@link #step(String, Job, String...)}. */
    public Workflow step(String name, Job<?> job, Collection<String> parents) {
        Step step = new Step(
                Checks.name("step name", name),
                Objects.requireNonNull(job, "job"),
                List.copyOf(new LinkedHashSet<>(parents)));
        if (steps.putIfAbsent(name, step) != null) {
            throw new IllegalArgumentException("Two steps are named '" + name + "'");
        }
        return this;
    }

    /** In the order in which they were added. */
    public List<Step> steps() {
        return List.copyOf(steps.values());
    }
}
