package dev.tockwork.suite;

import static dev.tockwork.suite.fixture.Database.Kind.SQLITE;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.PAST;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.failing;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.numbers;
import static dev.tockwork.suite.fixture.Samples.promptly;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.Client;
import dev.tockwork.Enqueued;
import dev.tockwork.Handler;
import dev.tockwork.Job;
import dev.tockwork.JobInfo;
import dev.tockwork.JobInfo.State;
import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.Results;
import dev.tockwork.Retry;
import dev.tockwork.RunInfo;
import dev.tockwork.RunInfo.Result;
import dev.tockwork.Workflow;
import dev.tockwork.suite.fixture.Caller;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

class WorkflowTest {
    private static final JobType<Integer> SUM = JobType.of("sum", Integer.class);
    private static final JobType<String> FRAGILE = TEXT.retry(Retry.none());

    /** Adds its payload to its parents' results. */
    private static final Handler<Integer> ADDING = (n, run) -> Outcome.done(
            n + run.results().all(Integer.class).stream().mapToInt(i -> i).sum());

    @StoreTest
    void aParentThatIsReplacedStillRunsAndFreesItsDependants(Cluster cluster) {
        cluster.node().handle(TEXT, succeeding()).start();
        long parent = cluster.enqueue(TEXT.with("old").key("k").at(FUTURE));
        long child = cluster.enqueue(TEXT.with("child").waitFor(parent));

        cluster.enqueue(TEXT.with("new").replacing("k"));

        assertThat(cluster.awaitFinished(child)).containsExactly(RunInfo.Result.DONE);
    }

    @StoreTest(bothStyles = true)
    void resultsFlowThroughADiamondOnSeveralNodes(Cluster cluster) {
        List<String> seen = new CopyOnWriteArrayList<>();
        cluster.node().handle(SUM, ADDING).start();
        cluster.node()
                .handle(SUM, ADDING)
                .handle(TEXT, (text, run) -> {
                    Results results = run.results();
                    seen.add(results.of("left", Integer.class) + " " + results.of("right", Integer.class) + " "
                            + results.of("top", Integer.class));
                    return Outcome.done();
                })
                .start();

        Map<String, Enqueued> ids = cluster.client()
                .enqueueWorkflow(new Workflow()
                        .step("join", TEXT.with("join"), "left", "right")
                        .step("left", SUM.with(10), "top")
                        .step("right", SUM.with(20), "top")
                        .step("top", SUM.with(1)));

        cluster.awaitNoJobs();
        assertThat(seen).containsExactly("Optional[11] Optional[21] Optional.empty");
        assertThat(result(cluster, ids.get("left").id())).isEqualTo("11");
        assertNoEdges(cluster);
    }

    @StoreTest
    void fanOutWiderThanOneTransactionJoinsOnce(Cluster cluster) {
        Workflow fan = new Workflow().step("root", SUM.with(1));
        List<String> parts = numbers(2100).stream().map(i -> "part " + i).toList();
        parts.forEach(part -> fan.step(part, NUMBER.with(2), "root"));
        long join = cluster.client()
                .enqueueWorkflow(fan.step("join", SUM.with(0), parts))
                .get("join")
                .id();

        cluster.node()
                .handle(SUM, ADDING)
                .handle(NUMBER, (n, run) -> Outcome.done(n))
                .start();

        assertThat(cluster.awaitFinished(join)).containsExactly(Result.DONE);
        assertThat(result(cluster, join)).isEqualTo("4200");
        assertNoEdges(cluster);
    }

    @StoreTest
    void failureHoldsOrCancelsAsChosenAndARetryResumes(Cluster cluster) {
        AtomicBoolean broken = new AtomicBoolean(true);
        cluster.node()
                .handle(FRAGILE, (text, run) -> broken.get() ? Outcome.fail("down") : Outcome.done(5))
                .handle(SUM, ADDING)
                .start();
        Map<String, Enqueued> ids = cluster.client()
                .enqueueWorkflow(new Workflow()
                        .step("parent", TEXT.with("p"))
                        .step("held", SUM.with(1), "parent")
                        .step("dropped", SUM.with(2).cancelIfParentFails(), "parent")
                        .step("below", SUM.with(3), "dropped", "held"));
        long parent = ids.get("parent").id();

        cluster.awaitState(parent, State.FAILED);
        assertThat(cluster.results(ids.get("dropped").id())).containsExactly(Result.CANCELLED);
        assertThat(result(cluster, ids.get("dropped").id()))
                .isEqualTo("It waited for job " + parent + ", which failed");
        assertThat(cluster.results(ids.get("below").id())).containsExactly(Result.CANCELLED);
        assertThat(cluster.job(ids.get("held").id()).state()).isEqualTo(State.BLOCKED);
        assertThat(cluster.results(cluster.enqueue(SUM.with(4).waitFor(parent).cancelIfParentFails())))
                .containsExactly(Result.CANCELLED);

        broken.set(false);
        cluster.client().retry(parent);
        cluster.awaitNoJobs();
        assertThat(result(cluster, ids.get("held").id())).isEqualTo("6");
        assertNoEdges(cluster);
    }

    @StoreTest
    void cancellingTheHeadOfALongChainCancelsAllOfIt(Cluster cluster) {
        Map<String, Enqueued> ids = cluster.client()
                .enqueueWorkflow(Workflow.chain(jobs(40, NUMBER::with).toArray(Job[]::new)));

        cluster.client().cancel(ids.get("1").id());
        cluster.node().start();

        assertThat(cluster.awaitFinished(ids.get("40").id())).containsExactly(Result.CANCELLED);
        assertNoEdges(cluster);
    }

    @StoreTest
    void discardedOrExpiredParentCancelsItsDependants(Cluster cluster) {
        long failing = cluster.enqueue(TEXT.with("p"));
        long afterFailing = cluster.enqueue(SUM.with(1).waitFor(failing));
        long afterExpired = cluster.enqueue(
                SUM.with(1).waitFor(cluster.enqueue(TEXT.with("q").expiresAt(PAST))));
        cluster.node().handle(FRAGILE, failing("down")).handle(SUM, ADDING).start();

        cluster.awaitState(failing, State.FAILED);
        cluster.client().discard(failing);

        assertThat(cluster.awaitFinished(afterFailing)).containsExactly(Result.CANCELLED);
        assertThat(cluster.awaitFinished(afterExpired)).containsExactly(Result.CANCELLED);
    }

    @StoreTest
    void jobCanWaitForOneThatIsRunningAndOneThatIsDone(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.node()
                .handle(SUM, ADDING)
                .handle(NUMBER, (n, run) -> gate.pass())
                .start();
        long done = cluster.enqueue(SUM.with(7));
        cluster.awaitFinished(done);
        long running = cluster.enqueue(NUMBER.with(0));
        gate.awaitArrivals(1);

        long child = cluster.enqueue(SUM.with(1).waitFor(done, running));

        assertThat(cluster.job(child).state()).isEqualTo(State.BLOCKED);
        assertThat(cluster.client().results(child).of("" + done, Integer.class)).contains(7);
        gate.open();
        cluster.awaitFinished(child);
        assertThat(result(cluster, child)).isEqualTo("8");
    }

    @StoreTest
    void resultsOutliveTheHistory(Cluster cluster) {
        Map<String, Enqueued> ids = cluster.client()
                .enqueueWorkflow(Workflow.chain(SUM.with(3), SUM.with(4).at(FUTURE)));
        long child = ids.get("2").id();
        cluster.node()
                .with(node -> node.recordSuccesses(false))
                .handle(SUM, ADDING)
                .start();

        cluster.awaitState(child, State.READY);

        assertThat(cluster.results(ids.get("1").id())).isEmpty();
        assertThat(cluster.job(child).dueAt()).isEqualTo(FUTURE);
        assertThat(cluster.client().results(child).all(Integer.class)).containsExactly(3);
    }

    @StoreTest
    void handlerExtendsTheGraphOnlyWithTheRunThatSucceeds(Cluster cluster) {
        cluster.node()
                .handle(SUM, ADDING)
                .handleInTransaction(NUMBER.retry(promptly(1)), (n, run, notes) -> {
                    run.extend(new Workflow()
                            .step("a", SUM.with(10))
                            .step("b", SUM.with(100), "a")
                            .step("c", SUM.with(1000)));
                    return run.attempt() == 1 ? Outcome.fail("first") : Outcome.done(n);
                })
                .start();

        long join = cluster.client()
                .enqueueWorkflow(Workflow.chain(NUMBER.with(1), SUM.with(0)))
                .get("2")
                .id();

        cluster.awaitNoJobs();
        assertThat(result(cluster, join)).isEqualTo("" + (1 + 111 + 1001));
        assertNoEdges(cluster);
    }

    @StoreTest
    void plainJobCanBeExtendedToo(Cluster cluster) {
        Recorder<Integer> added = new Recorder<>();
        cluster.node()
                .handle(SUM, added)
                .handle(NUMBER, (n, run) -> {
                    assertThatThrownBy(
                                    () -> run.extend(Workflow.chain(SUM.with(0).key("k"))))
                            .hasMessageContaining("key");
                    run.extend(Workflow.chain(SUM.with(1), SUM.with(2)));
                    return Outcome.done();
                })
                .start();

        cluster.enqueue(NUMBER.with(1));

        cluster.awaitNoJobs();
        assertThat(added.payloads()).containsExactly(1, 2);
    }

    @StoreTest
    void stepWhoseKeyIsTakenStandsForTheHolderAndReplacingKeepsAJobBlocked(Cluster cluster) {
        long holder = cluster.enqueue(SUM.with(1).key("first").at(FUTURE));
        Map<String, Enqueued> ids = cluster.client()
                .enqueueWorkflow(
                        Workflow.chain(SUM.with(2).key("first"), SUM.with(10).key("second")));
        long child = ids.get("2").id();
        assertThat(ids.get("1")).isEqualTo(new Enqueued(holder, Enqueued.Status.KEPT));

        cluster.enqueue(SUM.with(20).replacing("second"));
        cluster.client().reschedule(child, PAST);

        assertThat(cluster.job(child).state()).isEqualTo(State.BLOCKED);
        cluster.node().handle(SUM, ADDING).start();
        cluster.client().reschedule(holder, PAST);
        cluster.awaitNoJobs();
        assertThat(result(cluster, child)).isEqualTo("21");
    }

    @StoreTest(except = SQLITE)
    void childThatACallerHasLockedHoldsUpNeitherItsParentNorItsSibling(Cluster cluster) {
        Map<String, Enqueued> ids = cluster.client()
                .enqueueWorkflow(new Workflow()
                        .step("parent", SUM.with(1))
                        .step("locked", SUM.with(2), "parent")
                        .step("free", SUM.with(3), "parent"));
        try (Caller caller = cluster.begin()) {
            caller.client().cancel(ids.get("locked").id());
            cluster.node().handle(SUM, ADDING).start();
            cluster.awaitFinished(ids.get("free").id());
        }

        cluster.awaitNoJobs();
        assertThat(result(cluster, ids.get("locked").id())).isEqualTo("3");
    }

    @StoreTest
    void cycleOrUnknownParentIsRefusedWithNothingStored(Cluster cluster) {
        Client client = cluster.client();
        Workflow cycle = new Workflow()
                .step("root", SUM.with(0))
                .step("a", SUM.with(1), "root", "b")
                .step("b", SUM.with(2), "a")
                .step("leaf", SUM.with(3), "b");

        assertThatThrownBy(() -> client.enqueueWorkflow(cycle)).hasMessageMatching("Step '[ab]' is part of a cycle.*");
        assertThatThrownBy(() -> client.enqueueWorkflow(new Workflow().step("a", SUM.with(1), "a")))
                .hasMessageContaining("cycle");
        assertThatThrownBy(() -> client.enqueueWorkflow(new Workflow().step("a", SUM.with(1), "z")))
                .hasMessage("Step 'a' waits for 'z', but there is no such step");
        assertThatThrownBy(
                        () -> client.enqueueAll(List.of(SUM.with(1), SUM.with(2).waitFor(404))))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("job 404");
        assertThatThrownBy(() -> client.enqueueWorkflow(
                        Workflow.chain(SUM.with(1).key("k"), SUM.with(2).key("k"))))
                .hasMessageContaining("key of an earlier step");
        assertThat(client.statistics().types()).isEmpty();
    }

    @StoreTest
    void oversizedResultFailsTheJobWithoutRepeatingIt(Cluster cluster) {
        cluster.node()
                .handle(NUMBER, (n, run) -> Outcome.done("x".repeat(20_000)))
                .start();

        JobInfo failed = cluster.awaitState(cluster.enqueue(NUMBER.with(1)), State.FAILED);

        assertThat(failed.failures()).isEqualTo(1);
        assertThat(failed.error()).contains("result takes 20002 bytes");
    }

    private static String result(Cluster cluster, long id) {
        List<RunInfo> history = cluster.client().history(id);
        return history.getLast().detail();
    }

    private static void assertNoEdges(Cluster cluster) {
        eventually(() -> assertThat(cluster.database().count("tockwork_edges")).isZero());
    }

    @StoreTest
    void parentThatIsReplacedStillRunsAndReleasesItsDependant(Cluster cluster) {
        long child = cluster.client()
                .enqueueWorkflow(Workflow.chain(SUM.with(1).key("k").at(FUTURE), SUM.with(10)))
                .get("2")
                .id();
        cluster.node().handle(SUM, ADDING).start();

        cluster.enqueue(SUM.with(2).replacing("k"));

        cluster.awaitNoJobs();
        assertThat(result(cluster, child)).isEqualTo("12");
    }

    @StoreTest
    void replacingAJobInTheCallThatMakesItWaitDoesNotReleaseIt(Cluster cluster) {
        long parent = cluster.enqueue(SUM.with(1).at(FUTURE));

        long id = cluster.client()
                .enqueueAll(List.of(
                        SUM.with(2).key("k").waitFor(parent), SUM.with(3).replacing("k")))
                .get(0)
                .id();

        assertThat(cluster.job(id).state()).isEqualTo(State.BLOCKED);
    }

    @StoreTest
    void jobCannotComeToWaitForItselfThroughACancelledHoldersKey(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.node().handle(NUMBER, (n, run) -> gate.passIgnoringInterrupts()).start();
        long holder = cluster.enqueue(NUMBER.with(1).key("k"));
        gate.awaitArrivals(1);
        cluster.client().cancel(holder);

        assertThatThrownBy(() -> cluster.enqueue(NUMBER.with(2).key("k").waitFor(holder)))
                .hasMessageContaining("still stopping");
    }

    @StoreTest
    void extensionsRunSideBySideWithTheirOwnRunsResultDespiteAFollowUp(Cluster cluster) {
        List<Integer> sums = new CopyOnWriteArrayList<>();
        cluster.node()
                .handle(SUM, (n, run) -> {
                    sums.add(n
                            + run.results().all(Integer.class).stream()
                                    .mapToInt(i -> i)
                                    .sum());
                    return Outcome.done(1000);
                })
                .handle(NUMBER, (n, run) -> {
                    run.extend(Workflow.chain(SUM.with(10)));
                    run.extend(Workflow.chain(SUM.with(20)));
                    run.client().enqueue(NUMBER.with(2).replacing("k").at(FUTURE));
                    return Outcome.done(n);
                })
                .start();

        cluster.enqueue(NUMBER.with(1).key("k"));

        eventually(() -> assertThat(sums).containsExactlyInAnyOrder(11, 21));
    }

    @StoreTest
    void waitingForAFinishedJobWaitsForItsExtensionAndReadsItsResults(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.node()
                .handle(SUM, ADDING)
                .handle(TEXT, (text, run) -> {
                    gate.pass();
                    return Outcome.done(1000);
                })
                .handle(NUMBER, (n, run) -> {
                    run.extend(
                            n == 1
                                    ? new Workflow().step("quick", SUM.with(10)).step("nested", NUMBER.with(100))
                                    : Workflow.chain(TEXT.with("slow")));
                    run.extend(new Workflow().step("extra " + n, SUM.with(0)));
                    return Outcome.done(n);
                })
                .start();
        long root = cluster.enqueue(NUMBER.with(1));
        gate.awaitArrivals(1);
        cluster.awaitJobsLeft(1);

        long late = cluster.enqueue(SUM.with(0).waitFor(root));

        assertThat(cluster.job(late).state()).isEqualTo(State.BLOCKED);
        assertThat(cluster.client().results(late).of("quick", Integer.class)).contains(11);
        gate.open();
        cluster.awaitNoJobs();
        long last = cluster.enqueue(SUM.with(0).waitFor(root));
        cluster.awaitNoJobs();
        assertThat(List.of(result(cluster, late), result(cluster, last)))
                .containsOnly("" + (1 + 11 + 1 + 100 + 100 + 1000));
        assertNoEdges(cluster);
    }

    @StoreTest
    void waitingForAFinishedJobWhoseExtensionWasCancelledIsRefused(Cluster cluster) {
        cluster.node()
                .handle(NUMBER, (n, run) -> {
                    run.extend(Workflow.chain(TEXT.with("unhandled")));
                    return Outcome.done();
                })
                .start();
        long root = cluster.enqueue(NUMBER.with(1));
        cluster.awaitFinished(root);
        cluster.client().cancel(cluster.database().number("SELECT id FROM tockwork_jobs"));

        assertThatThrownBy(() -> cluster.enqueue(SUM.with(0).waitFor(root)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("extends job " + root);
        cluster.awaitNoJobs();
    }
}
