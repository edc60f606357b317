package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.CANCELLED;
import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.RunInfo.Result.LOST;
import static dev.tockwork.suite.fixture.Database.Kind.SQLITE;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static dev.tockwork.suite.fixture.Waits.race;
import static dev.tockwork.suite.fixture.Waits.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Enqueued;
import dev.tockwork.JobInfo.State;
import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.Retry;
import dev.tockwork.RunInfo;
import dev.tockwork.suite.fixture.Caller;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Order;

@Order(1) // Waits long on real time, so it starts early.
class OwnershipTest {
    private static final JobType<String> NO_RETRIES = TEXT.retry(Retry.none());

    @StoreTest(bothStyles = true)
    void silentNodesJobIsInterruptedThereThenRunsElsewhereWithoutSpendingARetry(Cluster cluster) {
        Gate gate = cluster.gate();
        Recorder<String> former = new Recorder<>((text, run) -> gate.pass());
        Node lost = cluster.node()
                .named("lost")
                .unreliable()
                .handle(NO_RETRIES, former)
                .start();
        long id = cluster.enqueue(TEXT.with("a"));
        gate.awaitArrivals(1);
        Recorder<String> heir =
                new Recorder<>((text, run) -> gate.interrupts() == 1 ? Outcome.done() : Outcome.giveUp("overlapped"));
        cluster.node().named("heir").handle(NO_RETRIES, heir).start();

        lost.disconnect();

        assertThat(cluster.awaitFinished(id)).containsExactly(LOST, DONE);
        assertThat(cluster.client().history(id)).extracting(RunInfo::node).containsExactly("lost", "heir");
        assertThat(heir.attempts()).containsExactly(1);
        assertThat(heir.calls().get(0).run().token())
                .isGreaterThan(former.calls().get(0).run().token());
        assertThat(lost.status().renewing()).isFalse();
    }

    @StoreTest
    void formerOwnersOutcomeIsRejectedAndItGoesOnWorking(Cluster cluster) {
        Gate first = cluster.gate();
        Node former = cluster.node()
                .unreliable()
                .handle(TEXT, (text, run) -> first.passIgnoringInterrupts())
                .handle(NUMBER, succeeding())
                .start();
        long id = cluster.enqueue(TEXT.with("a"));
        first.awaitArrivals(1);
        former.disconnect();
        Gate second = cluster.gate();
        cluster.node().named("heir").handle(TEXT, (text, run) -> second.pass()).start();
        second.awaitArrivals(1);

        first.open();
        former.reconnect();
        cluster.awaitFinished(cluster.enqueue(NUMBER.with(1)));
        former.close();

        assertThat(cluster.job(id).state()).isEqualTo(State.CLAIMED);
        second.open();
        assertThat(cluster.awaitFinished(id)).containsExactly(LOST, DONE);
        assertThat(cluster.client().history(id).get(1).node()).isEqualTo("heir");
    }

    @StoreTest
    void healthyNodeKeepsAJobThatOutlastsItsLease(Cluster cluster) {
        Gate gate = cluster.gate();
        race(2, i -> cluster.node().handle(TEXT, (text, run) -> gate.pass()).start());
        long id = cluster.enqueue(TEXT.with("a"));
        gate.awaitArrivals(1);

        throughout(Duration.ofSeconds(8), () -> assertThat(gate.arrivals()).isEqualTo(1));

        gate.open();
        assertThat(cluster.awaitFinished(id)).containsExactly(DONE);
    }

    @StoreTest
    void typeWithALongerLeaseRidesOutWhatCostsAYoungJobItsOwner(Cluster cluster) {
        Gate patient = cluster.gate();
        Gate young = cluster.gate();
        Node node = cluster.node()
                .unreliable()
                .handle(TEXT.lease(LONG), (text, run) -> patient.pass())
                .handle(NUMBER, (n, run) -> young.pass())
                .start();
        long kept = cluster.enqueue(TEXT.with("a"));
        long lost = cluster.enqueue(NUMBER.with(1));
        patient.awaitArrivals(1);
        young.awaitArrivals(1);
        cluster.node().handle(TEXT, succeeding()).handle(NUMBER, succeeding()).start();

        node.disconnect();
        assertThat(cluster.awaitFinished(lost)).containsExactly(LOST, DONE);
        node.reconnect();
        eventually(() -> assertThat(node.status().renewing()).isTrue());

        assertThat(cluster.job(kept).state()).isEqualTo(State.CLAIMED);
        patient.open();
        assertThat(cluster.awaitFinished(kept)).containsExactly(DONE);
        assertThat(patient.interrupts()).isZero();
    }

    @StoreTest
    void leaseGrowsWithHowLongTheJobHasRun(Cluster cluster) {
        Gate gate = cluster.gate();
        Node node = cluster.node()
                .unreliable()
                .handle(NUMBER, (n, run) -> gate.pass())
                .start();
        long old = cluster.enqueue(NUMBER.with(1));
        long young = cluster.enqueue(NUMBER.with(2));
        gate.awaitArrivals(2);
        node.disconnect();
        cluster.database().execute("UPDATE tockwork_jobs SET claimed_at = claimed_at - 3600000000 WHERE id = " + old);

        cluster.node().handle(NUMBER, succeeding()).start();

        cluster.awaitFinished(young);
        assertThat(cluster.job(old).state()).isEqualTo(State.CLAIMED);
        // Two minutes of silence end any default lease.
        cluster.database()
                .execute(
                        "UPDATE tockwork_nodes SET renewed_at = renewed_at - 120000000 WHERE id = (SELECT owner FROM tockwork_jobs)");
        assertThat(cluster.awaitFinished(old)).containsExactly(LOST, DONE);
    }

    @StoreTest
    void lostNodesCancelledJobEndsAndItsFollowUpRuns(Cluster cluster) {
        Gate gate = cluster.gate();
        Node lost = cluster.node()
                .unreliable()
                .handle(TEXT, (text, run) -> gate.pass())
                .start();
        long cancelled = cluster.enqueue(TEXT.with("cancelled"));
        cluster.enqueue(TEXT.with("replaced").key("k"));
        gate.awaitArrivals(2);
        lost.disconnect();

        cluster.client().cancel(cancelled);
        cluster.enqueue(TEXT.with("follow-up").replacing("k"));
        Recorder<String> heir = new Recorder<>();
        cluster.node().handle(TEXT, heir).start();

        cluster.awaitNoJobs();
        assertThat(heir.payloads()).endsWith("follow-up").doesNotContain("cancelled");
        assertThat(cluster.results(cancelled)).contains(CANCELLED);
    }

    @StoreTest
    void jobIsParkedAfterThreeLossesAsItsNodesOnlyJob(Cluster cluster) {
        cluster.node().named("reclaimer").start();
        Gate gate = cluster.gate();
        long id = cluster.enqueue(TEXT.with("crashes its node"));

        for (int loss = 1; loss <= 3; loss++) {
            Node victim = cluster.node()
                    .named("victim")
                    .unreliable()
                    .handle(TEXT, (text, run) -> gate.pass())
                    .start();
            gate.awaitArrivals(loss);
            loseAndAwaitReclaim(cluster, victim);
            assertThat(cluster.job(id).state())
                    .as("after loss " + loss)
                    .isEqualTo(loss < 3 ? State.READY : State.FAILED);
        }

        assertThat(cluster.job(id).error()).isNotBlank();
    }

    @StoreTest
    void jobThatCrashesItsNodeIsSingledOutFromThoseLostWithIt(Cluster cluster) {
        cluster.node().named("reclaimer").start();
        long culprit = cluster.enqueue(NUMBER.with(-1));
        List<Enqueued> bystanders = cluster.client().enqueueAll(jobs(3, NUMBER::with));
        Gate never = cluster.gate();

        for (int crash = 1; cluster.job(culprit).state() != State.FAILED; crash++) {
            assertThat(crash).as("crashes").isLessThan(12);
            AtomicBoolean doomed = new AtomicBoolean();
            Node victim = cluster.node()
                    .named("victim")
                    .unreliable()
                    .handle(NUMBER.retry(Retry.none()), (n, run) -> {
                        if (n < 0) {
                            doomed.set(true);
                        }
                        Thread.sleep(200);
                        return doomed.get() ? never.passIgnoringInterrupts() : Outcome.done();
                    })
                    .start();
            eventually(() -> assertThat(doomed).isTrue());
            loseAndAwaitReclaim(cluster, victim);
        }

        cluster.node().handle(NUMBER, succeeding()).start();
        assertThat(bystanders)
                .allSatisfy(job -> assertThat(cluster.awaitFinished(job.id())).endsWith(DONE));
        assertThat(cluster.client().history(culprit)).hasSizeGreaterThan(3);
    }

    @StoreTest(except = SQLITE)
    void rowThatACallerHasLockedHoldsUpNoReclaimOfTheOthers(Cluster cluster) {
        Gate gate = cluster.gate();
        Node lost = cluster.node()
                .unreliable()
                .handle(NUMBER, (n, run) -> gate.pass())
                .start();
        long locked = cluster.enqueue(NUMBER.with(1));
        long free = cluster.enqueue(NUMBER.with(2));
        gate.awaitArrivals(2);
        Caller caller = cluster.begin();
        caller.client().reschedule(locked, FUTURE);

        lost.disconnect();
        cluster.node().handle(NUMBER, succeeding()).start();

        assertThat(cluster.awaitFinished(free)).containsExactly(LOST, DONE);
        caller.rollback();
        assertThat(cluster.awaitFinished(locked)).containsExactly(LOST, DONE);
    }

    /** Backdates the last renewal, which spares the test a lease of real time. */
    private static void loseAndAwaitReclaim(Cluster cluster, Node victim) {
        victim.disconnect();
        eventually(() -> {
            cluster.database()
                    .execute("UPDATE tockwork_nodes SET renewed_at = renewed_at - 5000000 WHERE name = 'victim'");
            assertThat(cluster.database().count("tockwork_jobs WHERE owner IS NOT NULL"))
                    .isZero();
        });
    }

    @StoreTest
    void lostJobThatCannotBeWrittenHoldsUpNoOther(Cluster cluster) {
        Gate gate = cluster.gate();
        Node lost = cluster.node()
                .unreliable()
                .handle(NUMBER, (n, run) -> gate.pass())
                .start();
        long unwritable = cluster.enqueue(NUMBER.with(0));
        cluster.client().enqueueAll(List.of(NUMBER.with(1), NUMBER.with(2)));
        gate.awaitArrivals(3);
        cluster.database().refuseInserts("tockwork_runs", "NEW.job_id = " + unwritable);

        lost.disconnect();
        cluster.node().handle(NUMBER, succeeding()).start();

        cluster.awaitJobsLeft(1);
        cluster.database().allowInserts("tockwork_runs");
        assertThat(cluster.awaitFinished(unwritable)).containsExactly(LOST, DONE);
    }
}
