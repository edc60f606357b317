package dev.tockwork.faults;

import static dev.tockwork.faults.Database.Setup.POSTGRESQL;
import static dev.tockwork.faults.Trouble.CLOCK_JUMP;
import static dev.tockwork.faults.Trouble.CUT;
import static dev.tockwork.faults.Trouble.DATABASE_BLIP;
import static dev.tockwork.faults.Trouble.DATABASE_CRASH;
import static dev.tockwork.faults.Trouble.DEPLOY;
import static dev.tockwork.faults.Trouble.FAILOVER;
import static dev.tockwork.faults.Trouble.FREEZE;
import static dev.tockwork.faults.Trouble.HALT;
import static dev.tockwork.faults.Trouble.HANG;
import static dev.tockwork.faults.Trouble.KILL;
import static dev.tockwork.faults.Trouble.LOST_REPLIES;
import static dev.tockwork.faults.Trouble.OUT_OF_MEMORY;
import static dev.tockwork.faults.Trouble.PARTITION;
import static dev.tockwork.faults.Trouble.POOLER_CRASH;
import static dev.tockwork.faults.Trouble.POOL_EXHAUSTED;
import static dev.tockwork.faults.Trouble.READ_ONLY;
import static dev.tockwork.faults.Trouble.TERMINATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tockwork.checker.Checker;
import dev.tockwork.checker.Evidence;
import dev.tockwork.checker.Fault;
import dev.tockwork.checker.Kind;
import dev.tockwork.checker.Trace;
import dev.tockwork.checker.Violation;
import dev.tockwork.faults.Cluster.Plan;
import dev.tockwork.faults.Database.Setup;
import dev.tockwork.faults.NodeMain.Engine;
import dev.tockwork.faults.NodeMain.Slot;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Every fault at least once, in a few minutes. The longest are at either end, which is where the threads begin. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class FaultsTest {
    @Test
    @Order(1)
    void promisesHoldThroughTheFaultsOfAJdbcNode() throws Exception {
        Evidence evidence = survive(
                new Plan("jdbc", POSTGRESQL),
                () -> Slot.JDBC,
                KILL,
                FREEZE,
                PARTITION,
                CUT,
                LOST_REPLIES,
                CLOCK_JUMP,
                POOL_EXHAUSTED,
                OUT_OF_MEMORY,
                DATABASE_CRASH,
                READ_ONLY);

        assertThat(evidence.offers()).extracting(Evidence.Offer::answer).contains(Evidence.Answer.values());
        assertThat(evidence.runs()).as("runs that Quartz recovered").anyMatch(Trace::recovery);
    }

    @Test
    @Order(2)
    void promisesHoldThroughTheFaultsOfAnR2dbcNode() throws Exception {
        survive(
                new Plan("r2dbc", POSTGRESQL),
                () -> Slot.R2DBC,
                KILL,
                FREEZE,
                PARTITION,
                CUT,
                LOST_REPLIES,
                CLOCK_JUMP,
                POOL_EXHAUSTED,
                OUT_OF_MEMORY,
                HANG,
                DATABASE_BLIP,
                FAILOVER);
    }

    @Test
    void promisesHoldBehindPgBouncerInTransactionMode() throws Exception {
        try (Cluster cluster = new Cluster(new Plan("pgbouncer", Setup.PGBOUNCER))) {
            Trouble.inflict(List.of(KILL, FREEZE, POOLER_CRASH, DATABASE_BLIP), cluster, inTurn());

            Verdict.pass(cluster.evidence(cluster.settle()), cluster.directory);
            assertThat(cluster.database.pooler.log())
                    .as("notifications for a session that no client holds")
                    .content()
                    .doesNotContain("packet 'A'");
        }
    }

    @Test
    void promisesHoldThroughKillsAndRestartsOnMariaDb() throws Exception {
        assumeTrue(Setup.MARIADB.isAvailable());
        survive(new Plan("mariadb", Setup.MARIADB), inTurn(), KILL, KILL, DATABASE_CRASH);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aJobThatHaltsItsJvmIsParkedAndTheJobsAroundItFinish() throws Exception {
        Evidence evidence = survive(new Plan("halting", POSTGRESQL), inTurn(), HALT);

        assertThat(evidence.faults()).hasSizeBetween(3, 10);
        assertThat(Verdict.runsHitBy(evidence.faults().get(0), evidence))
                .as("innocent runs that died with their node, and ran again")
                .anyMatch(run -> run.kind() != Kind.HALTING && Verdict.ranAgain(run, evidence));
    }

    @Test
    void aRollingDeployAndSigtermLoseNothingAndRepeatNothingThatFinished() throws Exception {
        try (Cluster cluster = new Cluster(new Plan("deploy", POSTGRESQL))) {
            Trouble.inflict(List.of(DEPLOY), cluster, inTurn());
            Trouble.inflict(List.of(TERMINATE), cluster, () -> Slot.R2DBC);
            Trouble.inflict(List.of(TERMINATE), cluster, () -> Slot.JDBC);
            Evidence evidence = cluster.evidence(cluster.settle());

            Verdict.pass(evidence, cluster.directory);
            assertThat(evidence.history()).noneMatch(entry -> entry.result().equals("lost"));
            List<Fault> faults = evidence.faults();
            assertThat(faults.subList(0, 3))
                    .allSatisfy(fault ->
                            assertThat(Verdict.runsHitBy(fault, evidence)).allMatch(run -> !run.interrupted()));
            assertThat(faults.subList(3, 5))
                    .allSatisfy(fault -> assertThat(Verdict.runsHitBy(fault, evidence))
                            .filteredOn(run -> run.held() && !run.kind().isQuartz())
                            .allMatch(Trace::interrupted));
        }
    }

    @Test
    void theCheckerCatchesAnEngineWithoutItsOwnershipCheck() throws Exception {
        Plan plan = new Plan("no-ownership-check", POSTGRESQL, Cluster.SEED, 0, Engine.WITHOUT_OWNERSHIP_CHECK);
        try (Cluster cluster = new Cluster(plan)) {
            NodeFaults.freeze(cluster, Slot.JDBC);

            assertThat(Checker.check(cluster.evidence(cluster.settle())))
                    .anyMatch(violation -> violation.promise() == Violation.Promise.ONE_OWNER
                            && violation.detail().startsWith("finished by another than its last owner"));
        }
    }

    static Evidence survive(Plan plan, Supplier<Slot> victims, Trouble... troubles) throws Exception {
        try (Cluster cluster = new Cluster(plan)) {
            Trouble.inflict(List.of(troubles), cluster, victims);
            Evidence evidence = cluster.evidence(cluster.settle());
            Verdict.pass(evidence, cluster.directory);
            return evidence;
        }
    }

    static Supplier<Slot> inTurn() {
        AtomicInteger turns = new AtomicInteger();
        return () -> turns.getAndIncrement() % 2 == 0 ? Slot.JDBC : Slot.R2DBC;
    }
}
