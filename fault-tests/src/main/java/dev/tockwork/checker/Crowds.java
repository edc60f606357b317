package dev.tockwork.checker;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Finds the runs that counted against a limit together. */
public final class Crowds {
    /** A second, less what a busy machine may put between a run's start and its handler's first note. */
    private static final long RATE_WINDOW = 850_000;

    /** A new JVM puts more there, while it loads classes. */
    private static final long WARMING_UP = 2_000_000;

    private Crowds() {}

    /** The most runs of this kind that counted against its {@link Kind#limit()} at one moment. */
    public static List<Trace> largest(Kind kind, Evidence evidence) {
        List<Trace> runs =
                evidence.runs().stream().filter(run -> run.kind() == kind).toList();
        if (kind == Kind.RATED) {
            return largest(promptlyNoted(runs, evidence), run -> run.startedAt() + RATE_WINDOW);
        }
        Function<Trace, String> group = kind == Kind.LOCAL ? Trace::node : run -> String.valueOf(run.exclusion());
        return runs.stream().collect(groupingBy(group)).values().stream()
                .map(same -> atOnce(same, evidence))
                .max(comparingLong(List::size))
                .orElse(List.of());
    }

    /** The most of these runs that were in progress at one moment. */
    static List<Trace> atOnce(Collection<Trace> runs, Evidence evidence) {
        return largest(runs, run -> endOf(run, evidence));
    }

    private static List<Trace> largest(Collection<Trace> runs, ToLongFunction<Trace> end) {
        List<Trace> present = new ArrayList<>();
        List<Trace> largest = List.of();
        for (Trace run : runs.stream().sorted(comparingLong(Trace::startedAt)).toList()) {
            present.add(run);
            present.removeIf(other -> end.applyAsLong(other) <= run.startedAt());
            largest = present.size() > largest.size() ? List.copyOf(present) : largest;
        }
        return largest;
    }

    private static long endOf(Trace run, Evidence evidence) {
        boolean unfinished = run.end() == Trace.End.UNFINISHED;
        long end = unfinished ? Long.MAX_VALUE : run.endedAt();
        for (Fault fault : evidence.faults()) {
            if (unfinished && fault.type().endsProcess() && fault.struck(run.node())) {
                end = Math.min(end, fault.to());
            }
            // Nothing can stop a handler that is frozen, or stuck in its driver.
            boolean stuck = fault.type() == Fault.Type.PARTITION && run.end() == Trace.End.INTERRUPTED_IN_DRIVER;
            if ((fault.type().stallsProcess() || stuck) && fault.voids(run)) {
                end = Math.min(end, fault.from());
            }
        }
        return end;
    }

    private static List<Trace> promptlyNoted(List<Trace> runs, Evidence evidence) {
        Map<String, Long> firstRuns = evidence.runs().stream().collect(toMap(Trace::node, Trace::startedAt, Math::min));
        return runs.stream()
                .filter(run -> run.startedAt() >= firstRuns.getOrDefault(run.node(), 0L) + WARMING_UP)
                .filter(run -> evidence.faults().stream()
                        .filter(fault -> fault.type().stallsProcess())
                        .noneMatch(fault -> fault.voids(run) && run.startedAt() >= fault.from()))
                .toList();
    }
}
