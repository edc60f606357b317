package dev.tockwork.checker;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import dev.tockwork.checker.Evidence.Entry;
import dev.tockwork.checker.Violation.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The evidence, indexed, and the violations that have been found in it so far. */
final class Inquiry {
    final Evidence evidence;
    final List<Violation> violations = new ArrayList<>();

    /** In the order of their claims. Quartz recovers a run as a new job. */
    final Map<String, List<Trace>> runsByName;

    private final Map<Kind, List<Trace>> runsByKind;
    private final Map<Long, List<Entry>> historyByJob;

    Inquiry(Evidence evidence) {
        this.evidence = evidence;
        runsByName = evidence.runs().stream().collect(groupingBy(Trace::name));
        runsByName
                .values()
                .forEach(runs -> runs.sort(comparingLong(Trace::jobId).thenComparingLong(Trace::token)));
        runsByKind = evidence.runs().stream().collect(groupingBy(Trace::kind));
        historyByJob = evidence.history().stream().collect(groupingBy(Entry::jobId));
    }

    static Trace last(List<Trace> runs) {
        return runs.getLast();
    }

    List<Trace> runsOf(Kind kind) {
        return runsByKind.getOrDefault(kind, List.of());
    }

    List<Trace> runsOf(String name) {
        return runsByName.getOrDefault(name, List.of());
    }

    List<Entry> historyOf(long jobId) {
        return historyByJob.getOrDefault(jobId, List.of());
    }

    boolean anyFault(Predicate<Fault> test) {
        return evidence.faults().stream().anyMatch(test);
    }

    void require(boolean holds, Promise promise, String otherwise, Object... facts) {
        if (!holds) {
            violations.add(new Violation(promise, otherwise + ": " + List.of(facts)));
        }
    }
}
