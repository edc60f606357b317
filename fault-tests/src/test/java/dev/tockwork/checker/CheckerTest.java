package dev.tockwork.checker;

import static dev.tockwork.checker.Trace.End.DONE;
import static dev.tockwork.checker.Trace.End.INTERRUPTED;
import static dev.tockwork.checker.Trace.End.UNFINISHED;
import static dev.tockwork.checker.Violation.Promise.EFFECTS_EXACTLY_ONCE;
import static dev.tockwork.checker.Violation.Promise.LIMITS_HOLD;
import static dev.tockwork.checker.Violation.Promise.LOGS_NAME_OUTAGES;
import static dev.tockwork.checker.Violation.Promise.NEVER_LOST_OR_EARLY;
import static dev.tockwork.checker.Violation.Promise.NOTHING_STUCK;
import static dev.tockwork.checker.Violation.Promise.ONE_JOB_PER_FIRING;
import static dev.tockwork.checker.Violation.Promise.ONE_OWNER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.checker.Evidence.Answer;
import dev.tockwork.checker.Evidence.Effect;
import dev.tockwork.checker.Evidence.Entry;
import dev.tockwork.checker.Evidence.Leftover;
import dev.tockwork.checker.Evidence.Offer;
import dev.tockwork.checker.Violation.Promise;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each promise can be reported, from the smallest evidence that breaks it. */
class CheckerTest {
    private static final long SECOND = 1_000_000;

    private final List<Offer> offers = new ArrayList<>();
    private final List<Trace> runs = new ArrayList<>();
    private final List<Fault> faults = new ArrayList<>();
    private final List<Effect> effects = new ArrayList<>();
    private final List<Entry> history = new ArrayList<>();
    private final List<Leftover> leftovers =
            new ArrayList<>(List.of(new Leftover(99, Kind.FIXED_DELAY, "next", false, 100 * SECOND)));
    private final List<LogLine> log = new ArrayList<>();
    private long calmAt;
    private long edges;
    private boolean recovering;

    @Test
    void anAcceptedJobMustRunAndNotEarly() {
        offers.add(new Offer("job", Kind.DELAYED, null, List.of(), 5 * SECOND, 0, Answer.ACCEPTED));
        assertThat(broken()).containsExactly(NEVER_LOST_OR_EARLY);
        finish(run("a", Kind.DELAYED, "job", 1, 1, 5, DONE));
        assertThat(broken()).isEmpty();
        offers.set(0, new Offer("job", Kind.DELAYED, null, List.of(), 5 * SECOND + 1, 0, Answer.ACCEPTED));
        assertThat(broken()).containsExactly(NEVER_LOST_OR_EARLY);
    }

    @Test
    void onlyAFaultOnItsNodeAtItsTimeExplainsARepeat() {
        run("a", Kind.PLAIN, "job", 1, 1, 10, DONE);
        finish(run("b", Kind.PLAIN, "job", 1, 2, 30, DONE));
        faults.add(new Fault(Fault.Type.KILL, "c", 11 * SECOND, 11 * SECOND));
        faults.add(new Fault(Fault.Type.FREEZE, "a", 20 * SECOND, 26 * SECOND));
        faults.add(new Fault(Fault.Type.LOST_REPLY, null, 11 * SECOND, 12 * SECOND));
        faults.add(new Fault(Fault.Type.TERMINATE, "a", 10 * SECOND, 12 * SECOND));
        assertThat(broken()).containsExactly(ONE_OWNER);
        faults.add(new Fault(Fault.Type.KILL, "a", 11 * SECOND, 11 * SECOND));
        assertThat(broken()).isEmpty();
    }

    @Test
    void onlyAPartitionExplainsOverlappingWithARunThatIsStuckInItsDriver() {
        run("a", Kind.PLAIN, "job", 1, 1, 10, Trace.End.INTERRUPTED_IN_DRIVER);
        finish(run("b", Kind.PLAIN, "job", 1, 2, 10, DONE));
        faults.add(new Fault(Fault.Type.DATABASE_CRASH, null, 10 * SECOND, 11 * SECOND));
        assertThat(broken()).containsExactly(ONE_OWNER);
        faults.add(new Fault(Fault.Type.PARTITION, "a", 10 * SECOND, 11 * SECOND));
        assertThat(broken()).isEmpty();
    }

    @Test
    void noFaultExplainsRepeatingAnAtMostOnceJob() {
        run("a", Kind.AT_MOST_ONCE, "job", 1, 1, 10, UNFINISHED);
        faults.add(new Fault(Fault.Type.KILL, "a", 11 * SECOND, 11 * SECOND));
        finish(run("b", Kind.AT_MOST_ONCE, "job", 1, 2, 20, DONE));
        assertThat(broken()).containsExactly(ONE_OWNER);
    }

    @Test
    void jobsThatShareAnExclusionMustNotOverlap() {
        finish(run("a", Kind.EXCLUSIVE, "one", 1, 1, 10, DONE));
        finish(run("b", Kind.EXCLUSIVE, "two", 2, 1, 11, DONE));
        assertThat(broken()).isEmpty();
        finish(run("c", Kind.EXCLUSIVE, "three", 3, 1, 11, DONE));
        assertThat(broken()).containsExactly(LIMITS_HOLD);
    }

    @Test
    void onlyTheLastRunsEffectsMayExist() {
        run("a", Kind.TRANSACTIONAL, "job", 1, 1, 10, INTERRUPTED);
        faults.add(new Fault(Fault.Type.DATABASE_CRASH, null, 10 * SECOND, 14 * SECOND));
        Trace last = finish(run("b", Kind.TRANSACTIONAL, "job", 1, 2, 20, DONE));
        finish(run("b", Kind.CHILD, last.childName(), 2, 1, 22, DONE));
        assertThat(broken()).containsExactly(EFFECTS_EXACTLY_ONCE);
        effects.add(new Effect("job", 2));
        assertThat(broken()).isEmpty();
        effects.add(new Effect("job", 1));
        assertThat(broken()).containsExactly(EFFECTS_EXACTLY_ONCE);
    }

    @Test
    void aFiringMustBeNeitherDroppedNorDoubled() {
        calmAt = Kind.PERIOD.toNanos() / 1000;
        finish(run("a", Kind.QUARTZ_RATE, "quartz", 4, 1, 10, DONE));
        finish(run("a", Kind.RATE_QUEUED, "queued", 1, 1, 10, DONE));
        assertThat(broken()).containsExactly(ONE_JOB_PER_FIRING);
        finish(run("a", Kind.RATE_OVERLAPPING, "overlapping", 2, 1, 10, DONE));
        assertThat(broken()).isEmpty();
        finish(run("b", Kind.RATE_OVERLAPPING, "overlapping", 3, 1, 20, DONE));
        assertThat(broken()).contains(ONE_JOB_PER_FIRING);
    }

    @Test
    void aJobLeftWaitingOrParkedForNoReasonIsStuck() {
        leftovers.add(new Leftover(1, Kind.PLAIN, "job", false, 0));
        assertThat(broken()).containsExactly(NOTHING_STUCK);
        leftovers.set(1, new Leftover(1, Kind.AT_MOST_ONCE, "job", true, 0));
        history.add(new Entry(1, "lost", "a", 60 * SECOND, false));
        assertThat(broken()).containsExactly(NOTHING_STUCK);
        faults.add(new Fault(Fault.Type.DATABASE_CRASH, null, SECOND, 2 * SECOND));
        assertThat(broken()).containsExactly(NOTHING_STUCK);
        faults.add(new Fault(Fault.Type.KILL, "a", 55 * SECOND, 55 * SECOND));
        assertThat(broken()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"SHARING", "CAPPED", "LOCAL", "RATED"})
    void oneRunOverALimitBreaksIt(Kind kind) {
        finish(run("a", Kind.PLAIN, "warm-up", 50, 1, 1, DONE));
        for (int i = 0; i < kind.limit(); i++) {
            finish(run("a", kind, "job" + i, i, 1, 10, DONE));
        }
        finish(run("a", kind, "later", 51, 1, 11, DONE));
        assertThat(broken()).isEmpty();
        finish(run("a", kind, "extra", 52, 1, 10, DONE));
        assertThat(broken()).containsExactly(LIMITS_HOLD);
    }

    @Test
    void aStepMustWaitForItsParentAndLeaveNoEdge() {
        offers.add(new Offer("step", Kind.STEP, null, List.of("parent"), 0, 0, Answer.ACCEPTED));
        finish(run("a", Kind.STEP, "parent", 1, 1, 10, DONE));
        finish(run("b", Kind.STEP, "step", 2, 1, 11, DONE));
        assertThat(broken()).isEmpty();
        offers.add(new Offer("hasty", Kind.STEP, null, List.of("step"), 0, 0, Answer.ACCEPTED));
        finish(run("b", Kind.STEP, "hasty", 3, 1, 11, DONE));
        edges = 1;
        assertThat(broken()).containsExactly(NEVER_LOST_OR_EARLY, NOTHING_STUCK);
    }

    @Test
    void quartzMayRepeatARunOnlyAsTheRecoveryFromAFault() {
        run("a", Kind.QUARTZ, "job", 1, 1, 10, DONE);
        recovering = true;
        finish(run("b", Kind.QUARTZ, "job", 2, 1, 20, DONE));
        assertThat(broken()).containsExactly(ONE_OWNER);
        faults.add(new Fault(Fault.Type.FAILOVER, null, 15 * SECOND, 19 * SECOND));
        assertThat(broken()).isEmpty();
        history.add(new Entry(1, "done", "a", 11 * SECOND, false));
        assertThat(broken()).containsExactly(ONE_OWNER);
        history.remove(history.size() - 1);
        recovering = false;
        finish(run("b", Kind.QUARTZ, "job", 3, 1, 30, DONE));
        assertThat(broken()).containsExactly(ONE_OWNER);
    }

    @Test
    void anOutageMustBeLoggedWithOneStartAndOneEnd() {
        String start = " WARN dev.tockwork.Outage - Node a cannot renew. Trying again until the database is back.";
        String end = " INFO dev.tockwork.Outage - Node a has the database back, after 6 s.";
        finish(run("a", Kind.PLAIN, "job", 1, 1, 10, DONE));
        faults.add(new Fault(Fault.Type.DATABASE_CRASH, null, 10 * SECOND, 16 * SECOND));
        assertThat(logging()).containsExactly(LOGS_NAME_OUTAGES);
        assertThat(logging(start)).containsExactly(LOGS_NAME_OUTAGES);
        assertThat(logging(start, end)).containsExactly(LOGS_NAME_OUTAGES);
        faults.set(0, new Fault(Fault.Type.DATABASE_CRASH, null, 10 * SECOND, 15 * SECOND));
        assertThat(logging(start, end)).isEmpty();
        assertThat(logging(start, end, start, end)).containsExactly(LOGS_NAME_OUTAGES);
        assertThat(logging(start, end, " ERROR dev.tockwork.Writer - Cannot write"))
                .containsExactly(LOGS_NAME_OUTAGES);
    }

    /** The lines come at second 15, 16 and so on. */
    private List<Promise> logging(String... lines) {
        log.clear();
        for (String line : lines) {
            log.add(LogLine.parse("a", (15 + log.size()) * SECOND + line).orElseThrow());
        }
        return broken();
    }

    /** Adds a run that lasts a second. */
    private Trace run(String node, Kind kind, String name, long jobId, long token, long second, Trace.End end) {
        String exclusion = kind == Kind.EXCLUSIVE || kind == Kind.SHARING ? "shared" : null;
        long scheduledAt = kind.isSchedule() ? calmAt : 0;
        long start = second * SECOND;
        runs.add(new Trace(
                node,
                kind,
                name,
                jobId,
                token,
                1,
                exclusion,
                scheduledAt,
                recovering,
                false,
                start,
                start + SECOND,
                end));
        return runs.getLast();
    }

    private Trace finish(Trace run) {
        history.add(new Entry(run.jobId(), "done", run.node(), run.endedAt(), false));
        return run;
    }

    private List<Promise> broken() {
        return Checker.check(new Evidence(offers, runs, faults, effects, history, leftovers, edges, log, 0, calmAt))
                .stream()
                .map(Violation::promise)
                .distinct()
                .toList();
    }
}
