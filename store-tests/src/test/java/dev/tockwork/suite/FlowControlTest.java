package dev.tockwork.suite;

import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.numbers;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Samples.taking;
import static dev.tockwork.suite.fixture.Waits.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Enqueued;
import dev.tockwork.Handler;
import dev.tockwork.JobInfo.State;
import dev.tockwork.JobType;
import dev.tockwork.Limit;
import dev.tockwork.Limits;
import dev.tockwork.Outcome;
import dev.tockwork.RunInfo.Result;
import dev.tockwork.Tockwork;
import dev.tockwork.suite.fixture.Caller;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Database;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

class FlowControlTest {
    private static final Duration A_WHILE = Duration.ofMillis(400);

    @StoreTest
    void concurrencyOfATypeHoldsAcrossNodesAndIsReached(Cluster cluster) {
        Gate gate = cluster.gate();
        Recorder<Integer> runs = new Recorder<>((n, run) -> gate.pass());
        JobType<Integer> limited = NUMBER.limit(Limit.none().concurrency(3));
        cluster.node().concurrency(2).handle(limited, runs).start();
        cluster.node().concurrency(2).handle(limited, runs).start();

        cluster.client().enqueueAll(jobs(20, NUMBER::with));

        gate.awaitArrivals(3);
        throughout(A_WHILE, () -> assertThat(gate.arrivals()).isEqualTo(3));
        gate.open();
        cluster.awaitNoJobs();
        assertThat(runs.mostAtOnce()).isEqualTo(3);
        assertThat(runs.payloads()).containsExactlyInAnyOrderElementsOf(numbers(20));
    }

    @StoreTest
    void limitSetAtRunTimeCountsTheRunningJobsAndCanBeRaisedAndCleared(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.node().handle(NUMBER, (n, run) -> gate.pass()).start();
        Limits limits = cluster.node().build().tockwork().limits();
        cluster.client().enqueueAll(jobs(2, NUMBER::with));
        gate.awaitArrivals(2);

        limits.set("number", Limit.none().concurrency(3));
        cluster.client().enqueueAll(jobs(6, NUMBER::with));
        settlesAt(gate, 3);
        limits.set("number", Limit.none().concurrency(5));
        settlesAt(gate, 5);
        assertThat(limits.list().limits())
                .isEqualTo(Map.of("number", Limit.none().concurrency(5)));
        limits.clear("number");
        settlesAt(gate, 8);
        assertThat(gate.interrupts()).isZero();
    }

    @StoreTest
    void limitForEachNodeLeavesRoomForOtherTypes(Cluster cluster) {
        Gate gate = cluster.gate();
        JobType<Integer> limited = NUMBER.limit(Limit.none().perNode(2));
        cluster.node()
                .handle(limited, (n, run) -> gate.pass())
                .handle(TEXT, succeeding())
                .start();
        cluster.node().handle(limited, (n, run) -> gate.pass()).start();

        cluster.client().enqueueAll(jobs(10, i -> NUMBER.with(i).priority(5)));

        settlesAt(gate, 4);
        assertThat(cluster.awaitFinished(cluster.enqueue(TEXT.with("other")))).containsExactly(Result.DONE);
    }

    @StoreTest
    void concurrencyOfANodeChangesAtRunTime(Cluster cluster) {
        Gate gate = cluster.gate();
        Limits limits = cluster.node().build().tockwork().limits();
        limits.setNode("small", 1);
        cluster.node()
                .named("small")
                .concurrency(4)
                .handle(NUMBER, (n, run) -> gate.pass())
                .start();

        cluster.client().enqueueAll(jobs(10, NUMBER::with));

        settlesAt(gate, 1);
        limits.clearNode("small");
        settlesAt(gate, 4);
        limits.setNode("small", 6);
        settlesAt(gate, 6);
    }

    @StoreTest
    void severalJobsShareAnExclusionWhereTheLimitAllows(Cluster cluster) {
        Gate gate = cluster.gate();
        List<Recorder<Integer>> byKey =
                List.of(new Recorder<>((n, run) -> gate.pass()), new Recorder<>((n, run) -> gate.pass()));
        Handler<Integer> handler = (n, run) -> byKey.get(n % 2).handle(n, run);
        Limits limits =
                cluster.node().handle(NUMBER, handler).start().tockwork().limits();
        cluster.node().handle(NUMBER, handler).start();
        cluster.client().enqueueAll(jobs(24, i -> NUMBER.with(i).exclusion("customer " + i % 2)));
        settlesAt(gate, 2);

        limits.set("number", Limit.none().perExclusion(3));

        settlesAt(gate, 6);
        gate.open();
        cluster.awaitNoJobs();
        assertThat(byKey).allSatisfy(runs -> {
            assertThat(runs.mostAtOnce()).isEqualTo(3);
            assertThat(runs.payloads()).hasSize(12).doesNotHaveDuplicates();
        });
    }

    @StoreTest
    void jobsEnqueuedTogetherUnderOneExclusionWaitWithoutBeingClaimed(Cluster cluster) {
        cluster.enqueue(NUMBER.with(-1).key("0").at(FUTURE));
        List<Enqueued> line = cluster.client()
                .enqueueAll(jobs(4, i -> NUMBER.with(i).key("" + i).exclusion("x")));
        assertThat(line.stream().skip(1).map(job -> cluster.job(job.id()).state()))
                .containsExactly(State.READY, State.WAITING, State.WAITING);

        cluster.client().cancel(line.get(1).id());
        Recorder<Integer> runs = new Recorder<>();
        cluster.node().handle(NUMBER, runs).start();

        cluster.awaitJobsLeft(1);
        assertThat(runs.payloads()).containsExactly(2, 3);
    }

    @StoreTest
    void backlogOfOneTypeDoesNotHoldUpAnother(Cluster cluster) {
        Recorder<Integer> backlog = new Recorder<>(taking(20));
        AtomicInteger before = new AtomicInteger();
        cluster.client().enqueueAll(jobs(500, NUMBER::with));
        long late = cluster.enqueue(TEXT.with("late"));

        cluster.node()
                .concurrency(1)
                .handle(NUMBER, backlog)
                .handle(TEXT, (text, run) -> {
                    before.set(backlog.calls().size());
                    return Outcome.done();
                })
                .start();

        cluster.awaitFinished(late);
        assertThat(before).hasValueLessThanOrEqualTo(1);
    }

    @StoreTest
    void rateHoldsInEveryWindowAcrossNodes(Cluster cluster) {
        Recorder<Integer> runs = new Recorder<>();
        JobType<Integer> limited = NUMBER.limit(Limit.none().rate(4, Duration.ofSeconds(1)));
        cluster.node().handle(limited, runs).start();
        cluster.node().handle(limited, runs).start();

        List<Enqueued> jobs = cluster.client().enqueueAll(jobs(12, NUMBER::with));

        cluster.awaitNoJobs();
        List<Instant> starts = jobs.stream()
                .map(job -> cluster.client().history(job.id()).get(0).startedAt())
                .sorted()
                .toList();
        for (int i = 4; i < starts.size(); i++) {
            // A node reckons the database's time a little early, by however long a reply took.
            assertThat(Duration.between(starts.get(i - 4), starts.get(i))).isGreaterThan(Duration.ofMillis(700));
        }
        assertThat(runs.payloads()).hasSize(12);
    }

    @StoreTest
    void rateOutlivesANodeAndIsNotSpentOnWaiters(Cluster cluster) {
        Gate gate = cluster.gate();
        JobType<Integer> limited = NUMBER.limit(Limit.none().rate(2, LONG));
        Node first = cluster.node().handle(limited, (n, run) -> gate.pass()).start();
        cluster.enqueue(NUMBER.with(0).exclusion("x"));
        gate.awaitArrivals(1);
        cluster.awaitState(cluster.enqueue(NUMBER.with(1).exclusion("x")), State.WAITING);

        cluster.enqueue(NUMBER.with(2));
        gate.awaitArrivals(2);
        gate.open();
        cluster.awaitJobsLeft(1);
        first.close();
        cluster.node().handle(limited, (n, run) -> gate.pass()).start();

        settlesAt(gate, 2);
    }

    @StoreTest
    void pausedTypeStartsNothingOnOldOrNewNodesUntilResumed(Cluster cluster) {
        Recorder<Integer> runs = new Recorder<>();
        cluster.node().handle(NUMBER, runs).handle(TEXT, succeeding()).start();
        Limits limits = cluster.node().build().tockwork().limits();

        limits.pause("number", "the night shift");
        long id = cluster.enqueue(NUMBER.with(1));
        cluster.node().handle(NUMBER, runs).start();

        cluster.awaitFinished(cluster.enqueue(TEXT.with("other")));
        throughout(A_WHILE, () -> assertThat(runs.calls()).isEmpty());
        assertThat(limits.list().pauses().get("number").by()).isEqualTo("the night shift");
        limits.resume("number");
        assertThat(cluster.awaitFinished(id)).containsExactly(Result.DONE);
        assertThat(limits.list().pauses()).isEmpty();
    }

    @StoreTest
    void nodeOnStandbyFinishesWhatRunsAndTakesNoMore(Cluster cluster) {
        Gate gate = cluster.gate();
        Tockwork node =
                cluster.node().handle(NUMBER, (n, run) -> gate.pass()).start().tockwork();
        long running = cluster.enqueue(NUMBER.with(1));
        gate.awaitArrivals(1);

        node.standby();
        long next = cluster.enqueue(NUMBER.with(2));
        gate.open();

        assertThat(cluster.awaitFinished(running)).containsExactly(Result.DONE);
        settlesAt(gate, 1);
        node.start();
        assertThat(cluster.awaitFinished(next)).containsExactly(Result.DONE);
    }

    @StoreTest(on = Database.Kind.POSTGRES)
    void holderThatACallerHasLockedDoesNotLetItsKeyFillTheNode(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.node()
                .concurrency(3)
                .handle(NUMBER, (n, run) -> n == 0 ? gate.pass() : Outcome.done())
                .start();
        cluster.enqueue(NUMBER.with(0).key("holder").exclusion("x"));
        gate.awaitArrivals(1);
        try (Caller caller = cluster.begin()) {
            caller.client().enqueue(NUMBER.with(0).key("holder"));
            numbers(4).forEach(i -> cluster.enqueue(NUMBER.with(1).exclusion("x")));

            assertThat(cluster.awaitFinished(cluster.enqueue(NUMBER.with(2).exclusion("y"))))
                    .containsExactly(Result.DONE);
        }
    }

    @StoreTest(on = Database.Kind.POSTGRES)
    void waiterThatACallerHasLockedAsItsHolderEndsIsNotPassedOver(Cluster cluster) {
        Gate gate = cluster.gate();
        Node node = cluster.node().handle(NUMBER, (n, run) -> gate.pass()).start();
        long holder = cluster.enqueue(NUMBER.with(0).exclusion("x"));
        gate.awaitArrivals(1);
        long waiter = cluster.awaitState(cluster.enqueue(NUMBER.with(1).key("k").exclusion("x")), State.WAITING)
                .id();
        try (Caller caller = cluster.begin()) {
            caller.client().enqueue(NUMBER.with(1).key("k"));
            gate.open();
            cluster.awaitFinished(holder);
            node.close();
            caller.commit();
        }

        assertThat(cluster.job(waiter).state()).isEqualTo(State.READY);
    }

    private static void settlesAt(Gate gate, int arrivals) {
        gate.awaitArrivals(arrivals);
        throughout(A_WHILE, () -> assertThat(gate.arrivals()).isEqualTo(arrivals));
    }
}
