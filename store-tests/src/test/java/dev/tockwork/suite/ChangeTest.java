package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.CANCELLED;
import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.PAST;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.promptly;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Samples.taking;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Change;
import dev.tockwork.Client;
import dev.tockwork.Enqueued;
import dev.tockwork.JobInfo.State;
import dev.tockwork.Outcome;
import dev.tockwork.Run;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Cancelling and rescheduling. */
class ChangeTest {
    @StoreTest(bothStyles = true)
    void cancelRemovesAPendingJobAndRecordsIt(Cluster cluster) {
        long byId = cluster.enqueue(TEXT.with("a"));
        long byKey = cluster.enqueue(TEXT.with("b").key("k"));
        long otherType = cluster.enqueue(NUMBER.with(1).key("k"));

        assertThat(cluster.client().cancel(byId)).isEqualTo(Change.APPLIED);
        assertThat(cluster.client().cancel(TEXT, "k")).isEqualTo(Change.APPLIED);

        assertThat(cluster.awaitFinished(byId)).containsExactly(CANCELLED);
        assertThat(cluster.awaitFinished(byKey)).containsExactly(CANCELLED);
        assertThat(cluster.client().history(byId).get(0).startedAt()).isNull();
        assertThat(cluster.client().find(otherType)).isPresent();
    }

    @StoreTest(bothStyles = true)
    void finishedJobIsNotFound(Cluster cluster) {
        cluster.node().handle(TEXT, succeeding()).start();
        long id = cluster.enqueue(TEXT.with("a").key("k"));
        cluster.awaitFinished(id);
        Client client = cluster.client();

        assertThat(List.of(
                        client.cancel(id),
                        client.cancel(TEXT, "k"),
                        client.reschedule(id, PAST),
                        client.reschedule(TEXT, "k", PAST),
                        client.retry(id),
                        client.discard(id)))
                .containsOnly(Change.NOT_FOUND);
    }

    @StoreTest(bothStyles = true)
    void cancelStopsARunningHandlerAndDropsItsRetriesAndFollowUp(Cluster cluster) {
        Gate gate = cluster.gate();
        Recorder<String> recorder = new Recorder<>((text, run) -> gate.pass());
        cluster.node().handle(TEXT.retry(promptly(5)), recorder).start();
        long id = cluster.enqueue(TEXT.with("a").key("k"));
        Run run = recorder.await(1).get(0).run();
        CompletableFuture<Void> told = new CompletableFuture<>();
        run.onCancel(() -> told.complete(null));
        cluster.enqueue(TEXT.with("follow-up").replacing("k"));

        assertThat(cluster.client().cancel(id)).isEqualTo(Change.MAY_STILL_RUN);

        gate.awaitInterrupts(1);
        cluster.awaitNoJobs();
        assertThat(cluster.results(id)).containsOnly(CANCELLED);
        assertThat(recorder.payloads()).containsExactly("a");
        assertThat(run.isCancelled()).isTrue();
        eventually(() -> assertThat(told).isDone());
        AtomicBoolean toldLate = new AtomicBoolean();
        run.onCancel(() -> toldLate.set(true));
        assertThat(toldLate).isTrue();
    }

    @StoreTest
    void cancelCancelsAnAsyncHandlersStage(Cluster cluster) {
        CompletableFuture<Outcome> stage = new CompletableFuture<>();
        Node node = cluster.node()
                .with(b -> b.handleAsync(TEXT, (text, run) -> stage))
                .start();
        long id = cluster.enqueue(TEXT.with("a"));
        eventually(() -> assertThat(node.status().running()).isEqualTo(1));

        cluster.client().cancel(id);

        assertThat(cluster.awaitFinished(id)).containsExactly(CANCELLED);
        assertThat(stage).isCancelled();
    }

    @StoreTest
    void jobEnqueuedUnderTheKeyOfACancelledRunIsNotLost(Cluster cluster) {
        Gate gate = cluster.gate();
        Recorder<String> recorder = new Recorder<>((text, run) -> gate.passIgnoringInterrupts());
        cluster.node().handle(TEXT, recorder).start();
        cluster.enqueue(TEXT.with("cancelled").key("k"));
        gate.awaitArrivals(1);
        cluster.client().cancel(TEXT, "k");

        cluster.enqueue(TEXT.with("wanted").key("k"));
        gate.open();

        cluster.awaitNoJobs();
        assertThat(recorder.payloads()).containsExactly("cancelled", "wanted");
    }

    @StoreTest
    void jobWhoseCancelWasAppliedNeverRuns(Cluster cluster) {
        List<Enqueued> all = cluster.client().enqueueAll(jobs(60, NUMBER::with));
        Recorder<Integer> recorder = new Recorder<>(taking(10));
        cluster.node().concurrency(2).handle(NUMBER, recorder).start();

        List<Change> changes =
                all.stream().map(job -> cluster.client().cancel(job.id())).toList();

        cluster.awaitNoJobs();
        assertThat(recorder.payloads()).noneMatch(n -> changes.get(n) == Change.APPLIED);
        assertThat(cluster.database().count("tockwork_runs")).isEqualTo(60);
    }

    @StoreTest(bothStyles = true)
    void rescheduleMovesAPendingJobEitherWay(Cluster cluster) {
        long postponed = cluster.enqueue(TEXT.with("postponed").key("k"));
        long advanced = cluster.enqueue(TEXT.with("advanced").at(FUTURE));
        Recorder<String> recorder = new Recorder<>();

        assertThat(cluster.client().reschedule(TEXT, "k", FUTURE)).isEqualTo(Change.APPLIED);
        cluster.node().handle(TEXT, recorder).start();
        assertThat(cluster.client().reschedule(advanced, PAST)).isEqualTo(Change.APPLIED);

        cluster.awaitFinished(advanced);
        assertThat(recorder.payloads()).containsExactly("advanced");
        assertThat(cluster.job(postponed).dueAt()).isEqualTo(FUTURE);
    }

    @StoreTest
    void newTimeOfARunningJobHoldsOnlyIfTheRunDoesNotFinishIt(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.node()
                .handle(TEXT.retry(promptly(5)), (text, run) -> {
                    gate.pass();
                    return switch (text) {
                        case "fails" -> throw new IOException("boom");
                        case "snoozes" -> Outcome.snooze(Duration.ZERO);
                        default -> Outcome.done();
                    };
                })
                .start();
        List<Long> ids = Stream.of("succeeds", "fails", "snoozes")
                .map(text -> cluster.enqueue(TEXT.with(text)))
                .toList();
        gate.awaitArrivals(3);

        assertThat(ids)
                .extracting(id -> cluster.client().reschedule(id, FUTURE))
                .containsOnly(Change.MAY_STILL_RUN);
        gate.open();

        assertThat(cluster.awaitFinished(ids.get(0))).containsExactly(DONE);
        assertThat(cluster.awaitState(ids.get(1), State.READY).dueAt()).isEqualTo(FUTURE);
        assertThat(cluster.awaitState(ids.get(2), State.READY).dueAt()).isEqualTo(FUTURE);
        assertThat(gate.interrupts()).isZero();
    }
}
