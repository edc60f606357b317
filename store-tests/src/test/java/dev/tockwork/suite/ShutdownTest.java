package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.RunInfo.Result.INTERRUPTED;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static dev.tockwork.suite.fixture.Waits.inBackground;
import static dev.tockwork.suite.fixture.Waits.throughout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.tockwork.JobInfo;
import dev.tockwork.JobInfo.State;
import dev.tockwork.JobType;
import dev.tockwork.NodeStatus;
import dev.tockwork.Outcome;
import dev.tockwork.Retry;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;
import java.util.concurrent.Future;

class ShutdownTest {
    @StoreTest(bothStyles = true)
    void closeWaitsForRunningHandlersAndStartsNoMore(Cluster cluster) throws Exception {
        Gate gate = cluster.gate();
        cluster.client().enqueueAll(jobs(100, NUMBER::with));
        Recorder<Integer> recorder = new Recorder<>((n, run) -> n == 30 ? gate.pass() : Outcome.done());
        Node node = cluster.node()
                .concurrency(1)
                .with(b -> b.shutdownGrace(LONG))
                .handle(NUMBER, recorder)
                .start();
        gate.awaitArrivals(1);

        Future<?> closed = closeInBackground(node);

        eventually(() -> assertThat(cluster.database().count("tockwork_jobs WHERE owner IS NOT NULL"))
                .isEqualTo(1));
        assertThat(closed).isNotDone();
        int started = recorder.calls().size();
        gate.open();
        closed.get();
        assertThat(recorder.calls()).hasSize(started);
        assertThat(gate.interrupts()).isZero();
        assertThat(cluster.database().count("tockwork_jobs")).isEqualTo(100 - started);
        assertThat(cluster.database().count("tockwork_runs")).isEqualTo(started);
    }

    @StoreTest(bothStyles = true)
    void handlerPastTheGraceIsCancelledAndItsJobReleasedWithoutSpendingARetry(Cluster cluster) {
        Gate gate = cluster.gate();
        JobType<String> type = TEXT.retry(Retry.none());
        Node node = cluster.node()
                .with(b -> b.shutdownGrace(Duration.ofMillis(200)))
                .handle(type, (text, run) -> gate.pass())
                .start();
        long id = cluster.enqueue(TEXT.with("a").exclusion("x"));
        gate.awaitArrivals(1);

        node.close();

        assertThat(cluster.job(id))
                .extracting(JobInfo::state, JobInfo::failures)
                .containsExactly(State.READY, 0);
        gate.awaitInterrupts(1);
        cluster.node().handle(type, succeeding()).start();
        assertThat(cluster.awaitFinished(id)).containsExactly(INTERRUPTED, DONE);
    }

    @StoreTest
    void closeReturnsDespiteAHungHandlerAndItsJobRunsElsewhere(Cluster cluster) {
        Gate gate = cluster.gate();
        Node node = cluster.node()
                .with(b -> b.shutdownGrace(Duration.ZERO))
                .handle(TEXT, (text, run) -> gate.passIgnoringInterrupts())
                .start();
        long id = cluster.enqueue(TEXT.with("a"));
        gate.awaitArrivals(1);
        Future<?> closed = closeInBackground(node);

        cluster.node().handle(TEXT.retry(Retry.none()), succeeding()).start();

        eventually(() -> assertThat(closed).isDone());
        assertThat(cluster.awaitFinished(id)).hasSize(2).endsWith(DONE);
    }

    @StoreTest
    void closingNodeKeepsItsJobLongerThanALease(Cluster cluster) throws Exception {
        Gate gate = cluster.gate();
        Node node = cluster.node()
                .with(b -> b.shutdownGrace(LONG))
                .handle(TEXT, (text, run) -> gate.pass())
                .start();
        long id = cluster.enqueue(TEXT.with("a"));
        gate.awaitArrivals(1);
        cluster.node().handle(TEXT, succeeding()).start();

        Future<?> closed = closeInBackground(node);

        throughout(Duration.ofSeconds(7), () -> assertThat(cluster.results(id)).isEmpty());
        gate.open();
        closed.get();
        assertThat(cluster.results(id)).containsExactly(DONE);
    }

    @StoreTest
    void closeReturnsWhileTheDatabaseIsDown(Cluster cluster) {
        Gate gate = cluster.gate();
        Node node = cluster.node()
                .unreliable()
                .with(b -> b.shutdownGrace(Duration.ofMillis(200)))
                .handle(TEXT, (text, run) -> gate.pass())
                .start();
        cluster.enqueue(TEXT.with("a"));
        gate.awaitArrivals(1);
        node.disconnect();

        Future<?> closed = closeInBackground(node);

        eventually(() -> assertThat(closed).isDone());
        assertThat(gate.interrupts()).isEqualTo(1);
    }

    @StoreTest
    void nodeJoinsOnceAndLeavesNothingBehind(Cluster cluster) {
        Node node = cluster.node().named("worker").handle(TEXT, succeeding()).build();
        assertThat(node.status()).isEqualTo(new NodeStatus("worker", false, false, 0, 0));
        assertThat(cluster.database().count("tockwork_nodes")).isZero();

        node.tockwork().start();
        node.tockwork().start();
        eventually(() -> assertThat(node.status()).isEqualTo(new NodeStatus("worker", true, true, 0, 0)));
        assertThat(cluster.database().count("tockwork_nodes")).isEqualTo(1);
        eventually(() -> assertThat(node.pool().borrowed()).isEqualTo(2));

        node.close();
        node.close();
        assertThat(node.status().started()).isFalse();
        assertThat(cluster.database().count("tockwork_nodes")).isZero();
        assertThat(node.pool().borrowed()).isZero();
        assertThatIllegalStateException().isThrownBy(node.tockwork()::start);
        assertThat(cluster.own(node.pool().begin()).execute("SELECT 1"))
                .as("the pool is open")
                .isEqualTo("1");
    }

    private static Future<?> closeInBackground(Node node) {
        return inBackground(() -> {
            node.close();
            return null;
        });
    }
}
