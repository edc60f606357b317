package dev.tockwork.faults;

import static dev.tockwork.faults.Cluster.awaiting;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.checker.Checker;
import dev.tockwork.checker.Evidence;
import dev.tockwork.checker.Fault;
import dev.tockwork.checker.Kind;
import dev.tockwork.checker.Trace;
import dev.tockwork.checker.Violation;
import dev.tockwork.faults.NodeMain.Engine;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class FaultsTest {
    private static final int ROUNDS = Integer.getInteger("faults.rounds", 2);

    @Test
    void promisesHoldThroughKillsFreezesPartitionsCrashesAndLostReplies() throws Exception {
        try (Cluster cluster = new Cluster("mixed", Engine.INTACT)) {
            Driver driver = new Driver(cluster);
            for (int round = 0; round < ROUNDS; round++) {
                driver.round();
            }
            Evidence evidence = cluster.finish();

            assertThat(Checker.check(evidence)).isEmpty();
            assertThat(evidence.runs().stream().map(Trace::kind).collect(toSet()))
                    .containsAll(EnumSet.complementOf(EnumSet.of(Kind.HALTING)));
            assertThat(evidence.offers().stream().map(Evidence.Offer::answer).collect(toSet()))
                    .containsExactlyInAnyOrder(Evidence.Answer.values());
            for (Fault.Type type :
                    List.of(Fault.Type.KILL, Fault.Type.FREEZE, Fault.Type.PARTITION, Fault.Type.DATABASE_CRASH)) {
                assertThat(faultsOf(type, evidence)).hasSize(ROUNDS).allSatisfy(fault -> {
                    assertHitWork(fault, evidence);
                    assertThat(runsHitBy(fault, evidence))
                            .as("runs that %s hit, one of which ran again", fault)
                            .anyMatch(run -> ranAgain(run, evidence));
                });
            }
            assertThat(faultsOf(Fault.Type.LOST_REPLY, evidence)).hasSize(ROUNDS * Commit.values().length);
        }
    }

    @Test
    void theCheckerCatchesAnEngineWithoutItsOwnershipCheck() throws Exception {
        try (Cluster cluster = new Cluster("no-ownership-check", Engine.WITHOUT_OWNERSHIP_CHECK)) {
            new Driver(cluster).freeze();

            assertThat(Checker.check(cluster.finish()))
                    .anyMatch(violation -> violation.promise() == Violation.Promise.ONE_OWNER
                            && violation.detail().startsWith("finished by another than its last owner"));
        }
    }

    @Test
    void aJobThatHaltsItsJvmIsParkedAndTheJobsAroundItFinish() throws Exception {
        try (Cluster cluster = new Cluster("halting", Engine.INTACT)) {
            cluster.producer.offer(Kind.HALTING);
            awaiting("the halting job to be parked")
                    .atMost(Duration.ofMinutes(4))
                    .until(() -> {
                        boolean parked = cluster.storedJobs().stream()
                                .anyMatch(job -> job.kind() == Kind.HALTING && job.failed());
                        replaceHaltedNodes(cluster);
                        return parked;
                    });
            Evidence evidence = cluster.finish();

            assertThat(Checker.check(evidence)).isEmpty();
            assertThat(faultsOf(Fault.Type.KILL, evidence)).hasSizeBetween(3, 10);
            assertThat(evidence.runs())
                    .as("innocent runs that died with their node, and ran again")
                    .anyMatch(run ->
                            run.kind() != Kind.HALTING && run.end() == Trace.End.UNFINISHED && ranAgain(run, evidence));
            assertThat(evidence.runs())
                    .filteredOn(run -> run.kind() != Kind.RETRYING)
                    .allMatch(run -> run.attempt() == 1);
        }
    }

    @Test
    void sigtermLosesNothingAndRepeatsNothingThatFinished() throws Exception {
        try (Cluster cluster = new Cluster("sigterm", Engine.INTACT)) {
            Driver driver = new Driver(cluster);
            driver.terminate(true);
            driver.terminate(false);
            Evidence evidence = cluster.finish();

            assertThat(Checker.check(evidence)).isEmpty();
            assertThat(evidence.history()).noneMatch(entry -> entry.result().equals("lost"));
            assertThat(evidence.faults()).allSatisfy(fault -> assertHitWork(fault, evidence));
            assertThat(runsHitBy(evidence.faults().get(0), evidence))
                    .noneMatch(run -> run.end() == Trace.End.INTERRUPTED);
            assertThat(runsHitBy(evidence.faults().get(1), evidence))
                    .filteredOn(Trace::held)
                    .allMatch(run -> run.end() == Trace.End.INTERRUPTED);
        }
    }

    private static void replaceHaltedNodes(Cluster cluster) {
        for (Node node : cluster.nodes()) {
            if (!node.jvm().isAlive()) {
                assertThat(node.jvm().awaitExit()).isEqualTo(NodeMain.HALT_STATUS);
                Trace culprit = node.journal().read().stream()
                        .filter(run -> run.kind() == Kind.HALTING)
                        .findFirst()
                        .orElseThrow();
                cluster.note(Fault.Type.KILL, node.name(), culprit.startedAt());
                cluster.replace(node);
            }
        }
    }

    private static void assertHitWork(Fault fault, Evidence evidence) {
        Set<Kind> kinds = runsHitBy(fault, evidence).stream().map(Trace::kind).collect(toSet());
        assertThat(kinds)
                .as("work that %s hit", fault)
                .containsAll(Driver.HOSTAGES)
                .anyMatch(Kind::isSchedule);
    }

    private static List<Fault> faultsOf(Fault.Type type, Evidence evidence) {
        return evidence.faults().stream().filter(fault -> fault.type() == type).toList();
    }

    private static List<Trace> runsHitBy(Fault fault, Evidence evidence) {
        return evidence.runs().stream().filter(fault::hit).toList();
    }

    private static boolean ranAgain(Trace run, Evidence evidence) {
        return evidence.runs().stream().anyMatch(later -> later.jobId() == run.jobId() && later.token() > run.token());
    }
}
