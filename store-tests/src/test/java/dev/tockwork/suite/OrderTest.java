package dev.tockwork.suite;

import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.PAST;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.numbers;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Samples.taking;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static dev.tockwork.suite.fixture.Waits.race;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Job;
import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.RunInfo;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.Recorder.Call;
import dev.tockwork.suite.fixture.Samples;
import dev.tockwork.suite.fixture.StoreTest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

class OrderTest {
    @StoreTest
    void higherPriorityStartsFirstThenTheEarlierDue(Cluster cluster) {
        List<Job<?>> shuffled = new ArrayList<>(
                jobs(60, i -> NUMBER.with(i).priority(100 - i / 12 * 50).at(PAST.plusSeconds(i % 12))));
        Collections.shuffle(shuffled, new Random(1));
        cluster.client().enqueueAll(shuffled);
        Recorder<Integer> recorder = new Recorder<>();

        cluster.node().concurrency(1).handle(NUMBER, recorder).start();

        cluster.awaitNoJobs();
        assertStartedInOrder(recorder, 60);
    }

    @StoreTest
    void priorityHoldsAcrossTypes(Cluster cluster) {
        JobType<Integer> other = JobType.of("other", Integer.class);
        cluster.client()
                .enqueueAll(
                        jobs(20, i -> (i % 2 == 0 ? NUMBER : other).with(19 - i).priority(i)));
        Recorder<Integer> recorder = new Recorder<>();

        cluster.node()
                .concurrency(1)
                .handle(NUMBER, recorder)
                .handle(other, recorder)
                .start();

        cluster.awaitNoJobs();
        assertStartedInOrder(recorder, 20);
    }

    /** A node that stalls hands back what it has claimed, and the next job may then overtake that one. */
    private static void assertStartedInOrder(Recorder<Integer> recorder, int count) {
        assertThat(recorder.payloads()).containsExactlyInAnyOrderElementsOf(numbers(count));
        assertThat(recorder.calls().stream()
                        .filter(call -> call.run().token() == 1)
                        .map(Call::payload)
                        .toList())
                .hasSizeGreaterThan(count / 4)
                .isSorted();
    }

    @StoreTest
    void urgentJobOvertakesABacklog(Cluster cluster) {
        assertOvertakesABacklog(cluster, NUMBER.with(-1).priority(1));
    }

    @StoreTest
    void typesTakeTurnsSoOneBacklogStarvesNoOther(Cluster cluster) {
        assertOvertakesABacklog(cluster, TEXT.with("another type"));
    }

    private static void assertOvertakesABacklog(Cluster cluster, Job<?> job) {
        cluster.client().enqueueAll(jobs(1_000, i -> NUMBER.with(i).at(PAST)));
        Recorder<Integer> backlog = new Recorder<>(taking(50));
        cluster.node()
                .concurrency(2)
                .handle(NUMBER, backlog)
                .handle(TEXT, succeeding())
                .start();
        backlog.await(4);

        cluster.awaitFinished(cluster.enqueue(job));

        assertThat(backlog.calls()).hasSizeLessThan(500);
    }

    @StoreTest(bothStyles = true)
    void concurrencyIsFiniteByDefaultAndTheRestStaysUnclaimed(Cluster cluster) {
        Gate gate = cluster.gate();
        Recorder<Integer> recorder = new Recorder<>((n, run) -> gate.pass());
        cluster.client().enqueueAll(jobs(100, NUMBER::with));
        Node node = cluster.node().handle(NUMBER, recorder).start();

        gate.awaitArrivals(32);

        eventually(() -> assertThat(cluster.database().count("tockwork_jobs WHERE owner IS NOT NULL"))
                .isEqualTo(32));
        assertThat(node.status().running()).isEqualTo(32);
        gate.open();
        cluster.awaitNoJobs();
        assertThat(recorder.mostAtOnce()).isEqualTo(32);
    }

    @StoreTest
    void slowJobsSpreadEvenlyOverNodes(Cluster cluster) {
        Gate gate = cluster.gate();
        List<Node> nodes = race(
                3,
                i -> cluster.node()
                        .concurrency(2)
                        .handle(NUMBER, (n, run) -> gate.pass())
                        .start());

        cluster.client().enqueueAll(jobs(6, NUMBER::with));

        gate.awaitArrivals(6);
        assertThat(nodes).allSatisfy(node -> assertThat(node.status().running()).isEqualTo(2));
    }

    @StoreTest
    void nodeThatSlowsDownHandsBackWhatItClaimedAhead(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.client().enqueueAll(jobs(600, NUMBER::with));
        cluster.node()
                .concurrency(1)
                .handle(NUMBER, (n, run) -> n == 300 ? gate.pass() : Outcome.done())
                .start();
        gate.awaitArrivals(1);

        Recorder<Integer> helper = new Recorder<>();
        cluster.node().handle(NUMBER, helper).start();

        cluster.awaitJobsLeft(1);
        assertThat(helper.attempts()).containsOnly(1);
        assertThat(cluster.database().count("tockwork_runs")).isEqualTo(599);
    }

    @StoreTest
    void blockingHandlersGetVirtualThreads(Cluster cluster) {
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        cluster.node()
                .handle(TEXT, (text, run) -> {
                    thread.complete(Thread.currentThread());
                    return Outcome.done();
                })
                .start();

        cluster.awaitFinished(cluster.enqueue(TEXT.with("a")));

        assertThat(thread.join().isVirtual()).isTrue();
    }

    @StoreTest
    void transactionalJobKeepsItsPriorityOverAPlainBacklog(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.client().enqueueAll(jobs(5, NUMBER::with));
        long urgent = cluster.enqueue(Samples.TEXT.with("urgent").priority(1));

        cluster.node()
                .concurrency(1)
                .handle(NUMBER, (n, run) -> gate.pass())
                .handleInTransaction(Samples.TEXT, (text, run, notes) -> Outcome.done())
                .start();

        assertThat(cluster.awaitFinished(urgent)).containsExactly(RunInfo.Result.DONE);
    }
}
