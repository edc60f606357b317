package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Samples.taking;
import static dev.tockwork.suite.fixture.Waits.throughout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.Change;
import dev.tockwork.Enqueued;
import dev.tockwork.Handler;
import dev.tockwork.JobInfo.State;
import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.Retry;
import dev.tockwork.suite.fixture.Caller;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Database;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.NodeBuilder;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;
import java.util.List;

class ExclusionTest {
    @StoreTest(bothStyles = true)
    void jobsOfAnyTypeThatShareAnExclusionRunOneAtATimeAcrossNodes(Cluster cluster) {
        JobType<Integer> other = JobType.of("other", Integer.class);
        List<Recorder<Integer>> byExclusion = List.of(new Recorder<>(taking(5)), new Recorder<>(taking(5)));
        Handler<Integer> handler = (n, run) -> byExclusion.get(n % 2).handle(n, run);
        cluster.node().handle(NUMBER, handler).start();
        cluster.node().handle(other, handler).start();
        cluster.node().handle(NUMBER, handler).handle(other, handler).start();

        cluster.client()
                .enqueueAll(jobs(30, i -> (i % 3 == 0 ? other : NUMBER).with(i).exclusion("x" + i % 2)));

        cluster.awaitNoJobs();
        assertThat(byExclusion).allSatisfy(recorder -> {
            assertThat(recorder.mostAtOnce()).isEqualTo(1);
            assertThat(recorder.payloads()).hasSize(15).doesNotHaveDuplicates();
        });
    }

    @StoreTest
    void waitersTakeNoSlotAndHoldUpNoOtherJob(Cluster cluster) {
        Held held = hold(cluster, cluster.node().concurrency(2), Outcome.done());
        cluster.client().enqueueAll(jobs(200, i -> NUMBER.with(i).exclusion("x")));

        cluster.awaitFinished(cluster.enqueue(NUMBER.with(-2).exclusion("X")));
        cluster.awaitFinished(cluster.enqueue(NUMBER.with(-3)));

        assertThat(held.others().payloads()).containsExactly(-2, -3);
    }

    @StoreTest
    void waitersRunByPriority(Cluster cluster) {
        Held held = hold(cluster, cluster.node(), Outcome.done());
        for (int n : List.of(2, 3, 1)) {
            cluster.awaitState(cluster.enqueue(NUMBER.with(n).priority(n).exclusion("x")), State.WAITING);
        }

        held.gate().open();

        cluster.awaitNoJobs();
        assertThat(held.others().payloads()).containsExactly(3, 2, 1, -1);
    }

    @StoreTest
    void holderThatGivesUpFreesIt(Cluster cluster) {
        assertFreedBy(cluster, Outcome.giveUp("no"));
    }

    @StoreTest
    void holderThatSnoozesFreesIt(Cluster cluster) {
        assertFreedBy(cluster, Outcome.snooze(LONG));
    }

    @StoreTest
    void holderThatAwaitsARetryFreesIt(Cluster cluster) {
        assertFreedBy(cluster, null);
    }

    private static void assertFreedBy(Cluster cluster, Outcome outcome) {
        Held held = hold(cluster, cluster.node(), outcome);

        held.gate().open();

        assertThat(cluster.awaitFinished(held.waiter())).containsExactly(DONE);
    }

    @StoreTest
    void cancelledHolderFreesItOnlyWhenItsHandlerHasEnded(Cluster cluster) {
        Held held = hold(cluster, cluster.node(), Outcome.done());

        cluster.client().cancel(held.holder());

        held.gate().awaitInterrupts(1);
        throughout(
                Duration.ofSeconds(1), () -> assertThat(held.others().calls()).isEmpty());
        held.gate().open();
        assertThat(cluster.awaitFinished(held.waiter())).containsExactly(DONE);
    }

    @StoreTest
    void lostHolderFreesIt(Cluster cluster) {
        Held held = hold(cluster, cluster.node().unreliable(), Outcome.done());

        held.node().disconnect();
        cluster.node().handle(NUMBER, succeeding()).start();

        assertThat(cluster.awaitFinished(held.waiter())).containsExactly(DONE);
        assertThat(held.gate().interrupts())
                .as("the holder was told to stop first")
                .isPositive();
    }

    @StoreTest
    void waiterThatLeavesStrandsNoneBehindIt(Cluster cluster) {
        Held held = hold(cluster, cluster.node(), Outcome.done());
        List<Enqueued> more = cluster.client()
                .enqueueAll(jobs(3, i -> NUMBER.with(i).key("k" + i).exclusion("x")));
        more.forEach(job -> cluster.awaitState(job.id(), State.WAITING));

        assertThat(cluster.client().cancel(held.waiter())).isEqualTo(Change.APPLIED);
        assertThat(cluster.client().reschedule(NUMBER, "k0", FUTURE)).isEqualTo(Change.APPLIED);
        cluster.awaitFinished(cluster.enqueue(NUMBER.with(9).replacing("k1")));
        held.gate().open();

        cluster.awaitJobsLeft(1);
        assertThat(held.others().payloads()).containsExactly(9, 2);
    }

    @StoreTest
    void waiterThatNoNodeHandlesAnyMoreStrandsNoneBehindIt(Cluster cluster) {
        Held held = hold(cluster, cluster.node(), Outcome.done());
        JobType<Void> retired = JobType.of("retired");
        Node leaving = cluster.node().handle(retired, succeeding()).start();
        cluster.awaitState(cluster.enqueue(retired.job().priority(100).exclusion("x")), State.WAITING);
        leaving.close();

        held.gate().open();
        cluster.awaitFinished(held.holder());
        // Nodes look for stranded waiters every 30 s, and a new one does so at once.
        cluster.node().start();

        assertThat(cluster.awaitFinished(held.waiter())).containsExactly(DONE);
    }

    @StoreTest
    void waitersForATagThatNoNodeHasStrandNoneOfTheirTypeBehindThem(Cluster cluster) {
        Held held = hold(cluster, cluster.node(), Outcome.done());
        Node leaving = cluster.node()
                .with(node -> node.tags("gpu"))
                .handle(NUMBER, succeeding())
                .start();
        cluster.client().cancel(held.waiter());
        cluster.client()
                .enqueueAll(jobs(5, i -> NUMBER.with(i).tag("gpu").exclusion("x")))
                .forEach(job -> cluster.awaitState(job.id(), State.WAITING));
        leaving.close();
        long untagged = cluster.awaitState(cluster.enqueue(NUMBER.with(9).exclusion("x")), State.WAITING)
                .id();

        held.gate().open();
        cluster.awaitFinished(held.holder());
        cluster.node().start();

        assertThat(cluster.awaitFinished(untagged)).containsExactly(DONE);
    }

    private record Held(Node node, Gate gate, long holder, long waiter, Recorder<Integer> others) {}

    /** Starts a job that holds "x" until the gate opens and then ends so (null fails it), and one that waits for it. */
    private static Held hold(Cluster cluster, NodeBuilder builder, Outcome outcome) {
        Gate gate = cluster.gate();
        Recorder<Integer> others = new Recorder<>();
        Node node = builder.handle(NUMBER, others)
                .handle(TEXT.retry(Retry.times(1).backoff(LONG, LONG)), (text, run) -> {
                    gate.passIgnoringInterrupts();
                    return outcome;
                })
                .start();
        long holder = cluster.enqueue(TEXT.with("holder").exclusion("x"));
        gate.awaitArrivals(1);
        long waiter = cluster.enqueue(NUMBER.with(-1).exclusion("x"));
        cluster.awaitState(waiter, State.WAITING);
        return new Held(node, gate, holder, waiter, others);
    }

    @StoreTest
    void waitersThatCannotRunArePassedAtOnceAndRunOnceTheyCan(Cluster cluster) {
        JobType<Integer> paused = JobType.of("paused", Integer.class);
        JobType<Integer> retired = JobType.of("retired", Integer.class);
        Held held = hold(cluster, cluster.node().handle(paused, succeeding()), Outcome.done());
        held.node().tockwork().limits().pause("paused", "test");
        // The first of each type and tag is ready, and the others wait. One stretch is longer than a turn looks ahead.
        cluster.client().enqueueAll(jobs(700, i -> paused.with(i).priority(1).exclusion("x")));
        cluster.client()
                .enqueueAll(jobs(
                        60,
                        i -> (switch (i % 4) {
                                    case 0 -> paused.with(i);
                                    case 1 -> retired.with(i);
                                    case 2 -> NUMBER.with(i).tag("gpu");
                                    default -> NUMBER.with(i);
                                })
                                .exclusion("x")));

        held.gate().open();

        // The look for stranded waiters would let one through every 30 s.
        held.others().await(16);
        assertThat(held.others().mostAtOnce()).isOne();
        cluster.awaitJobsLeft(745);
        cluster.database().execute("DELETE FROM tockwork_jobs WHERE priority = 1");
        held.node().tockwork().limits().resume("paused");
        cluster.node()
                .with(node -> node.tags("gpu"))
                .handle(NUMBER, succeeding())
                .handle(retired, succeeding())
                // Or the line would wait for a poll each time that it passed to the other node.
                .handle(paused, succeeding())
                .start();
        cluster.awaitNoJobs();
    }

    @StoreTest
    void pausingTheHoldersTypeLetsTheOtherTypesPassItsWaiters(Cluster cluster) {
        Held held = hold(cluster, cluster.node(), Outcome.done());
        cluster.client()
                .enqueueAll(jobs(10, i -> TEXT.with("waits").priority(1).exclusion("x")))
                .forEach(job -> cluster.awaitState(job.id(), State.WAITING));
        cluster.client()
                .enqueueAll(jobs(4, i -> NUMBER.with(i).exclusion("x")))
                .forEach(job -> cluster.awaitState(job.id(), State.WAITING));
        held.node().tockwork().limits().pause("text", "test");
        // A node claims only under the latest limits.
        cluster.awaitFinished(cluster.enqueue(NUMBER.with(-2)));

        held.gate().open();

        held.others().await(6);
        assertThat(held.others().payloads()).containsExactly(-2, -1, 0, 1, 2, 3);
        assertThat(held.gate().arrivals()).isOne();
    }

    @StoreTest(except = Database.Kind.SQLITE)
    void passingTheTurnOnLocksNoneButTheNextWaiter(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.node().concurrency(1).handle(NUMBER, (n, run) -> gate.pass()).start();
        cluster.enqueue(NUMBER.with(-1));
        gate.awaitArrivals(1);
        List<Enqueued> line =
                cluster.client().enqueueAll(jobs(5, i -> NUMBER.with(i).exclusion("x")));
        Caller caller = cluster.begin();

        caller.client().cancel(line.get(0).id());

        assertThat(cluster.client().cancel(line.get(4).id())).isEqualTo(Change.APPLIED);
        caller.commit();
        assertThat(line.subList(1, 4))
                .extracting(job -> cluster.job(job.id()).state())
                .containsExactly(State.READY, State.WAITING, State.WAITING);
    }

    @StoreTest
    void theDatabaseItselfRefusesASecondHolder(Cluster cluster) {
        Held held = hold(cluster, cluster.node(), Outcome.done());
        String hold = cluster.database().isMysql()
                ? "INSERT INTO tockwork_keys (type, key, job_id) VALUES ('', '0 x', %d)"
                : "UPDATE tockwork_jobs SET state = 'ready', holds_exclusion = TRUE WHERE id = %d";

        assertThatThrownBy(() -> cluster.database().execute(hold.formatted(held.waiter())))
                .hasMessageFindingMatch("(?i)unique|duplicate");
    }
}
