package dev.tockwork.checker;

import static dev.tockwork.checker.Violation.Promise.EFFECTS_EXACTLY_ONCE;
import static dev.tockwork.checker.Violation.Promise.NEVER_LOST_OR_EARLY;
import static dev.tockwork.checker.Violation.Promise.NOTHING_STUCK;
import static dev.tockwork.checker.Violation.Promise.ONE_JOB_PER_FIRING;
import static dev.tockwork.checker.Violation.Promise.ONE_OWNER;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.tockwork.checker.Evidence.Answer;
import dev.tockwork.checker.Evidence.Effect;
import dev.tockwork.checker.Evidence.Entry;
import dev.tockwork.checker.Evidence.Leftover;
import dev.tockwork.checker.Evidence.Offer;
import dev.tockwork.checker.Trace.End;
import dev.tockwork.checker.Violation.Promise;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Finds the promises that some evidence shows to be broken. */
public final class Checker {
    private static final long PERIOD = Kind.PERIOD.toNanos() / 1000;
    private static final long BACKOFF = Kind.BACKOFF.toNanos() / 1000;

    private final Evidence evidence;
    private final Map<String, List<Trace>> runsByName;
    private final Map<Long, List<Entry>> historyByJob;
    private final List<Violation> violations = new ArrayList<>();

    private Checker(Evidence evidence) {
        this.evidence = evidence;
        runsByName =
                evidence.runs().stream().sorted(comparingLong(Trace::token)).collect(groupingBy(Trace::name));
        historyByJob = evidence.history().stream().collect(groupingBy(Entry::jobId));
    }

    /** Returns no violation if every promise was kept. */
    public static List<Violation> check(Evidence evidence) {
        Checker checker = new Checker(evidence);
        evidence.offers().forEach(checker::checkOffer);
        checker.checkKeys();
        checker.runsByName.values().forEach(checker::checkRunsOfOneJob);
        checker.checkExclusions();
        checker.checkEffects();
        checker.checkFixedRate(Kind.RATE_QUEUED);
        checker.checkFixedRate(Kind.RATE_OVERLAPPING);
        checker.checkFixedDelay();
        evidence.leftovers().forEach(checker::checkLeftover);
        return List.copyOf(checker.violations);
    }

    private void checkOffer(Offer offer) {
        List<Trace> runs = runsOf(offer.name());
        if (offer.answer() == Answer.ACCEPTED) {
            require(!runs.isEmpty() || isParked(offer.name()), NEVER_LOST_OR_EARLY, "never ran", offer);
        } else if (offer.answer() == Answer.KEY_TAKEN) {
            require(runs.isEmpty(), ONE_OWNER, "ran although its key was taken", offer, runs);
        }
        for (Trace run : runs) {
            require(run.startedAt() >= offer.dueAt(), NEVER_LOST_OR_EARLY, "started early", offer, run);
        }
    }

    private void checkKeys() {
        Map<String, Offer> holders = new HashMap<>();
        for (Offer offer : evidence.offers()) {
            if (offer.key() != null && offer.answer() == Answer.ACCEPTED) {
                Offer earlier = holders.put(offer.key(), offer);
                boolean free = earlier == null
                        || runsOf(earlier.name()).stream()
                                .anyMatch(run -> run.end() == End.DONE && run.endedAt() <= offer.answeredAt());
                require(free, ONE_OWNER, "accepted while its key was held", offer);
            }
        }
    }

    private void checkRunsOfOneJob(List<Trace> runs) {
        Trace first = runs.get(0);
        boolean oneJob = runs.stream().allMatch(run -> run.jobId() == first.jobId());
        require(oneJob, first.kind().isSchedule() ? ONE_JOB_PER_FIRING : ONE_OWNER, "became several jobs", runs);
        require(first.kind() != Kind.AT_MOST_ONCE || runs.size() == 1, ONE_OWNER, "ran more than once", runs);
        int failures = 0;
        for (int i = 0; i < runs.size(); i++) {
            Trace run = runs.get(i);
            require(run.startedAt() >= run.scheduledAt(), NEVER_LOST_OR_EARLY, "fired early", run);
            require(run.attempt() <= failures + 1, NEVER_LOST_OR_EARLY, "a fault spent a retry", runs);
            failures += run.end() == End.FAILED || lostItsTransaction(run) ? 1 : 0;
            if (i > 0) {
                checkRepeat(runs.get(i - 1), run);
            }
        }
        checkOneAtATime(runs, ONE_OWNER);
        checkOutcome(last(runs));
    }

    /** A transaction that the database drops is a failure like any other, in the handler or at its commit. */
    private boolean lostItsTransaction(Trace run) {
        return run.kind() == Kind.TRANSACTIONAL
                && run.end() != End.INTERRUPTED
                && anyFault(fault -> fault.type() == Fault.Type.DATABASE_CRASH && fault.voids(run));
    }

    private void checkRepeat(Trace before, Trace after) {
        require(after.token() > before.token(), ONE_OWNER, "two runs share a token", before, after);
        if (before.end() == End.FAILED && after.attempt() > before.attempt()) {
            require(after.startedAt() >= before.endedAt() + BACKOFF, NEVER_LOST_OR_EARLY, "retried early", after);
        } else {
            boolean explained = anyFault(fault -> fault.voids(before) && fault.from() <= after.startedAt());
            require(explained, ONE_OWNER, "repeated with no fault to explain it", before, after);
        }
    }

    /** Only the run with the highest token may finish a job. */
    private void checkOutcome(Trace last) {
        List<Entry> done = historyOf(last.jobId()).stream()
                .filter(entry -> entry.result().equals("done"))
                .toList();
        if (done.isEmpty()) {
            boolean stored = evidence.leftovers().stream().anyMatch(job -> job.jobId() == last.jobId());
            require(stored, NEVER_LOST_OR_EARLY, "vanished unfinished", last, historyOf(last.jobId()));
        } else {
            boolean byOwner = done.size() == 1
                    && last.end() == End.DONE
                    && last.node().equals(done.get(0).node());
            require(byOwner, ONE_OWNER, "finished by another than its last owner", last, done);
        }
    }

    private void checkExclusions() {
        evidence.runs().stream()
                .filter(run -> run.exclusion() != null)
                .collect(groupingBy(run -> String.valueOf(run.exclusion())))
                .values()
                .forEach(runs -> checkOneAtATime(runs, ONE_OWNER));
    }

    private void checkOneAtATime(List<Trace> runs, Promise promise) {
        List<Trace> inOrder =
                runs.stream().sorted(comparingLong(Trace::startedAt)).toList();
        for (int i = 0; i < inOrder.size(); i++) {
            Trace run = inOrder.get(i);
            long end = endOf(run);
            for (int j = i + 1; j < inOrder.size() && inOrder.get(j).startedAt() < end; j++) {
                Trace other = inOrder.get(j);
                // Nothing can stop a frozen handler from carrying on when it thaws.
                boolean frozen = anyFault(fault -> fault.type() == Fault.Type.FREEZE
                        && fault.from() <= other.startedAt()
                        && !run.node().equals(other.node())
                        && (fault.voids(run) || fault.voids(other)));
                require(frozen, promise, "ran side by side", run, other);
            }
        }
    }

    private long endOf(Trace run) {
        if (run.end() != End.UNFINISHED) {
            return run.endedAt();
        }
        return evidence.faults().stream()
                .filter(fault -> fault.type() == Fault.Type.KILL && fault.struck(run.node()))
                .mapToLong(Fault::to)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    /** Of a transactional job's runs, the last one's effect and child exist once, and the others' not at all. */
    private void checkEffects() {
        Map<String, List<Effect>> effects = evidence.effects().stream().collect(groupingBy(Effect::name));
        for (Trace run : runsOf(Kind.TRANSACTIONAL)) {
            List<Effect> written = effects.getOrDefault(run.name(), List.of());
            Set<Long> children =
                    runsOf(run.childName()).stream().map(Trace::jobId).collect(toSet());
            if (run.equals(last(runsOf(run.name())))) {
                boolean once = written.equals(List.of(new Effect(run.name(), run.token())));
                require(once, EFFECTS_EXACTLY_ONCE, "wrong effects", run, written);
                require(children.size() == 1, EFFECTS_EXACTLY_ONCE, "not one child", run, children);
            } else {
                require(children.isEmpty(), EFFECTS_EXACTLY_ONCE, "a void run's child ran", run, children);
            }
        }
    }

    private void checkFixedRate(Kind kind) {
        Set<Long> fired = firingsOf(kind).keySet();
        for (long at : fired) {
            require(at % PERIOD == 0, ONE_JOB_PER_FIRING, "fired off its rate", kind, at);
        }
        for (long at = (evidence.readyAt() / PERIOD + 1) * PERIOD; at <= evidence.calmAt(); at += PERIOD) {
            require(fired.contains(at), ONE_JOB_PER_FIRING, "firing dropped", kind, at);
        }
        if (kind == Kind.RATE_QUEUED) {
            checkOneAtATime(runsOf(kind), ONE_JOB_PER_FIRING);
        }
    }

    /** A second chain of firings would show as one that comes too soon after another. */
    private void checkFixedDelay() {
        long earliest = 0;
        for (List<Trace> firing : firingsOf(Kind.FIXED_DELAY).values()) {
            Trace run = last(runsOf(firing.get(0).name()));
            require(run.startedAt() >= earliest, ONE_JOB_PER_FIRING, "fired within the delay", run);
            earliest = run.endedAt() + PERIOD;
        }
        long pending = evidence.leftovers().stream()
                .filter(job -> job.kind() == Kind.FIXED_DELAY)
                .count();
        require(pending == 1, ONE_JOB_PER_FIRING, "a fixed delay needs one next firing", pending);
    }

    private void checkLeftover(Leftover job) {
        require(!job.isOverdue(evidence.calmAt()), NOTHING_STUCK, "still waiting", job);
        if (job.failed() && job.kind() != Kind.HALTING) {
            List<Entry> history = historyOf(job.jobId());
            boolean explained = job.kind() == Kind.AT_MOST_ONCE
                    && history.size() == 1
                    && anyFault(fault -> fault.type() != Fault.Type.LOST_REPLY
                            && fault.struck(history.get(0).node())
                            && runsOf(String.valueOf(job.name())).stream().allMatch(fault::voids));
            require(explained, NOTHING_STUCK, "parked as failed with no fault to explain it", job, history);
        }
    }

    private boolean isParked(String name) {
        return evidence.leftovers().stream().anyMatch(job -> job.failed() && name.equals(job.name()));
    }

    private boolean anyFault(Predicate<Fault> test) {
        return evidence.faults().stream().anyMatch(test);
    }

    private Map<Long, List<Trace>> firingsOf(Kind kind) {
        return new TreeMap<>(runsOf(kind).stream().collect(groupingBy(Trace::scheduledAt)));
    }

    private List<Trace> runsOf(Kind kind) {
        return evidence.runs().stream().filter(run -> run.kind() == kind).toList();
    }

    /** By rising token. */
    private List<Trace> runsOf(String name) {
        return runsByName.getOrDefault(name, List.of());
    }

    private List<Entry> historyOf(long jobId) {
        return historyByJob.getOrDefault(jobId, List.of());
    }

    private static Trace last(List<Trace> runs) {
        return runs.get(runs.size() - 1);
    }

    private void require(boolean holds, Promise promise, String otherwise, Object... facts) {
        if (!holds) {
            violations.add(new Violation(promise, otherwise + ": " + List.of(facts)));
        }
    }
}
