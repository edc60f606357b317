package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.RunInfo.Result.FAILED;
import static dev.tockwork.RunInfo.Result.INTERRUPTED;
import static dev.tockwork.suite.fixture.Database.Kind.H2;
import static dev.tockwork.suite.fixture.Database.Kind.POSTGRES;
import static dev.tockwork.suite.fixture.Database.Kind.SQLITE;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.failing;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.numbers;
import static dev.tockwork.suite.fixture.Samples.promptly;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Samples.taking;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static dev.tockwork.suite.fixture.Waits.inBackground;
import static dev.tockwork.suite.fixture.Waits.throughout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tockwork.Change;
import dev.tockwork.Limit;
import dev.tockwork.Outcome;
import dev.tockwork.Retry;
import dev.tockwork.StoreException;
import dev.tockwork.suite.fixture.Caller;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

class OutageTest {
    @StoreTest(bothStyles = true)
    void nodeRidesOutAnOutageAndWritesTheOutcomesThatItKept(Cluster cluster) {
        Gate finishing = cluster.gate();
        Gate slow = cluster.gate();
        Node node = cluster.node()
                .unreliable()
                .handle(
                        NUMBER.retry(Retry.none()),
                        (n, run) -> n == 1 ? finishing.passIgnoringInterrupts() : slow.pass())
                .start();
        long finished = cluster.enqueue(NUMBER.with(1));
        long interrupted = cluster.enqueue(NUMBER.with(2));
        finishing.awaitArrivals(1);
        slow.awaitArrivals(1);

        node.disconnect();
        finishing.open();
        long arrivedMeanwhile = cluster.enqueue(NUMBER.with(3));
        slow.awaitInterrupts(1);
        eventually(() -> assertThat(node.status().renewing()).isFalse());
        slow.open();
        node.reconnect();

        assertThat(cluster.awaitFinished(finished)).containsExactly(DONE);
        assertThat(cluster.awaitFinished(interrupted)).containsExactly(INTERRUPTED, DONE);
        assertThat(cluster.awaitFinished(arrivedMeanwhile)).containsExactly(DONE);
        assertThat(finishing.arrivals()).isEqualTo(1);
    }

    @StoreTest
    void afterAnOutageOwnersGetTimeToRenewBeforeAnyoneReclaims(Cluster cluster) {
        Gate gate = cluster.gate();
        Node owner = cluster.node()
                .unreliable()
                .handle(TEXT, (text, run) -> gate.passIgnoringInterrupts())
                .start();
        long id = cluster.enqueue(TEXT.with("a"));
        gate.awaitArrivals(1);
        Recorder<String> rival = new Recorder<>();
        Node peer = cluster.node().unreliable().handle(TEXT, rival).start();
        peer.disconnect();
        owner.disconnect();
        throughout(Duration.ofSeconds(6), () -> assertThat(cluster.results(id)).isEmpty());

        Instant back = Instant.now();
        peer.reconnect();

        assertThat(rival.await(1).get(0).startedAt()).isAfter(back.plusMillis(4_900));
    }

    @StoreTest(except = {SQLITE, H2})
    void handlerIsInterruptedWhenTheNetworkSwallowsEverything(Cluster cluster) {
        Gate gate = cluster.gate();
        Node node = cluster.node()
                .unreliable()
                .handle(TEXT.retry(Retry.none()), (text, run) -> gate.pass())
                .start();
        long id = cluster.enqueue(TEXT.with("a"));
        gate.awaitArrivals(1);

        node.proxy().blackhole();
        gate.awaitInterrupts(1);
        gate.open();
        node.reconnect();

        assertThat(cluster.awaitFinished(id)).containsExactly(INTERRUPTED, DONE);
    }

    @StoreTest(except = {SQLITE, H2})
    void transactionalHandlerHearsOfItsStopEvenIfItsStatementCannotBeEnded(Cluster cluster) throws Exception {
        Gate gate = cluster.gate();
        CountDownLatch told = new CountDownLatch(1);
        Node node = cluster.node()
                .unreliable()
                .handleInTransaction(TEXT.timeout(Duration.ofSeconds(2)), (text, run, notes) -> {
                    run.onCancel(told::countDown);
                    gate.pass();
                    notes.write(text);
                    return Outcome.done();
                })
                .start();
        cluster.enqueue(TEXT.with("a"));
        gate.awaitArrivals(1);

        node.proxy().blackhole();
        gate.open();

        // MariaDB's driver tries for 30 s to reach the server.
        assertThat(told.await(20, TimeUnit.SECONDS)).isTrue();
        node.reconnect();
    }

    @StoreTest(except = {SQLITE, H2})
    void brokenConnectionsUnderLoadCostNoJobAndRepeatNone(Cluster cluster) {
        cluster.client().enqueueAll(jobs(1_000, NUMBER::with));
        Recorder<Integer> recorder = new Recorder<>(taking(2));
        Node node = cluster.node()
                .unreliable()
                .concurrency(4)
                .handle(NUMBER.lease(LONG), recorder)
                .start();

        for (int cut = 1; cut <= 3; cut++) {
            recorder.await(200 * cut);
            node.proxy().cut();
        }

        cluster.awaitNoJobs();
        assertThat(recorder.payloads().stream().sorted().toList()).isEqualTo(numbers(1_000));
        assertThat(cluster.database().count("tockwork_runs")).isEqualTo(1_000);
    }

    @StoreTest(on = POSTGRES)
    void outcomeIsWrittenOnceTheDatabaseIsNoLongerReadOnly(Cluster cluster) {
        Gate gate = cluster.gate();
        Node node = cluster.node()
                .unreliable()
                .handle(TEXT.lease(LONG), (text, run) -> gate.pass())
                .start();
        long id = cluster.enqueue(TEXT.with("a"));
        gate.awaitArrivals(1);

        cluster.database().configure("default_transaction_read_only", "on");
        node.proxy().cut();
        gate.open();
        eventually(() -> assertThat(node.status().renewing()).isFalse());
        // Connections that are open stay read-only, as do those to a demoted primary.
        cluster.database().configure("default_transaction_read_only", "off");

        assertThat(cluster.awaitFinished(id)).containsExactly(DONE);
    }

    @StoreTest(except = {SQLITE, H2})
    void jobOfAClaimWhoseReplyWasLostStillRuns(Cluster cluster) {
        Recorder<Integer> recorder = new Recorder<>();
        Node node = cluster.node().unreliable().handle(NUMBER, recorder).start();
        Future<?> lost = node.proxy()
                .loseCommitReply(tags -> cluster.database().count("tockwork_jobs WHERE owner IS NOT NULL") > 0);

        cluster.client().enqueueAll(jobs(5, NUMBER::with));

        cluster.awaitNoJobs();
        assertThat(lost).isDone();
        assertThat(recorder.payloads()).containsExactlyInAnyOrderElementsOf(numbers(5));
    }

    @StoreTest(except = {SQLITE, H2})
    void outcomeWhoseReplyWasLostIsRecordedOnce(Cluster cluster) {
        Node node = cluster.node()
                .unreliable()
                .handle(TEXT, succeeding())
                .handle(NUMBER.retry(Retry.times(1).backoff(LONG, LONG)), failing("boom"))
                .start();

        Future<?> lostSuccess = loseReplyOnceHistoryHas(cluster, node, 1);
        long done = cluster.enqueue(TEXT.with("a"));
        eventually(() -> assertThat(lostSuccess).isDone());
        Future<?> lostFailure = loseReplyOnceHistoryHas(cluster, node, 2);
        long failed = cluster.enqueue(NUMBER.with(1));
        eventually(() -> assertThat(lostFailure).isDone());

        cluster.awaitFinished(cluster.enqueue(TEXT.with("the node goes on")));
        node.close();
        assertThat(cluster.results(done)).containsExactly(DONE);
        assertThat(cluster.results(failed)).containsExactly(FAILED);
        assertThat(cluster.job(failed).failures()).isEqualTo(1);
    }

    @StoreTest(except = {SQLITE, H2})
    void transactionalCommitWhoseReplyWasLostTakesEffectOnce(Cluster cluster) {
        Node node = cluster.node()
                .unreliable()
                .handleInTransaction(TEXT.retry(promptly(5)), (text, run, notes) -> {
                    notes.write(text);
                    return Outcome.done();
                })
                .start();
        Future<?> lost = node.proxy()
                .loseCommitReply(tags -> tags.stream().anyMatch(tag -> tag.startsWith("INSERT"))
                        && !cluster.notes().isEmpty());

        long id = cluster.enqueue(TEXT.with("a"));

        eventually(() -> assertThat(lost).isDone());
        cluster.awaitFinished(cluster.enqueue(TEXT.with("b")));
        node.close();
        assertThat(cluster.results(id)).containsExactly(DONE);
        assertThat(cluster.notes()).containsExactly("a", "b");
    }

    @StoreTest(
            except = {SQLITE, H2},
            bothStyles = true)
    void enqueueWhoseReplyWasLostSaysSoAndIsNotRepeated(Cluster cluster) {
        Node node = cluster.node().unreliable().build();
        node.proxy().loseCommitReply(tags -> cluster.database().count("tockwork_jobs") > 0);

        assertThatExceptionOfType(StoreException.class)
                .isThrownBy(() -> node.client().enqueue(TEXT.with("a")))
                .satisfies(e -> assertThat(e.kind()).isEqualTo(StoreException.Kind.UNAVAILABLE));

        assertThat(cluster.database().count("tockwork_jobs")).isEqualTo(1);
    }

    @StoreTest(except = SQLITE)
    void nodeThatCannotRenewStartsNothing(Cluster cluster) {
        Recorder<String> recorder = new Recorder<>();
        Node node = cluster.node().handle(TEXT, recorder).start();
        Caller blocker = cluster.begin();
        blocker.execute("UPDATE tockwork_nodes SET name = 'locked'");
        eventually(() -> assertThat(node.status().renewing()).isFalse());

        long id = cluster.enqueue(TEXT.with("a"));

        throughout(Duration.ofSeconds(2), () -> assertThat(recorder.calls()).isEmpty());
        blocker.rollback();
        assertThat(cluster.awaitFinished(id)).containsExactly(DONE);
    }

    @StoreTest(except = {SQLITE, H2})
    void nodeThatFreezesInATransactionOfItsOwnLosesItsLocks(Cluster cluster) {
        Caller blocker = cluster.begin();
        long id = cluster.enqueue(TEXT.with("a"));
        blocker.client().reschedule(id, FUTURE);
        Node frozen = cluster.node().unreliable().build();
        inBackground(() -> frozen.client().cancel(id));
        eventually(() -> assertThat(cluster.database().lockWaits()).isPositive());

        frozen.proxy().blackhole();
        blocker.rollback();

        assertThat(cluster.client().reschedule(id, FUTURE)).isEqualTo(Change.APPLIED);
    }

    @StoreTest(except = {SQLITE, H2})
    void admissionWhoseReplyWasLostSpendsOnePermit(Cluster cluster) {
        Recorder<Integer> recorder = new Recorder<>();
        Node node = cluster.node()
                .unreliable()
                .handle(NUMBER.limit(Limit.none().rate(2, LONG)), recorder)
                .start();
        Future<?> lost = node.proxy()
                .loseCommitReply(tags -> tags.stream().anyMatch(tag -> tag.startsWith("INSERT"))
                        && cluster.database()
                                        .count("tockwork_settings WHERE name = 'usage:number' AND value LIKE '%until%'")
                                > 0);

        cluster.awaitFinished(cluster.enqueue(NUMBER.with(1)));
        cluster.awaitFinished(cluster.enqueue(NUMBER.with(2)));

        assertThat(lost).isDone();
        cluster.enqueue(NUMBER.with(3));
        throughout(Duration.ofMillis(500), () -> assertThat(recorder.payloads()).containsExactly(1, 2));
    }

    private static Future<?> loseReplyOnceHistoryHas(Cluster cluster, Node node, int entries) {
        return node.proxy().loseCommitReply(tags -> cluster.database().count("tockwork_runs") >= entries);
    }
}
