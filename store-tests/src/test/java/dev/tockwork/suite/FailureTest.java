package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.DISCARDED;
import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.RunInfo.Result.FAILED;
import static dev.tockwork.RunInfo.Result.SNOOZED;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.PAST;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.failing;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.numbers;
import static dev.tockwork.suite.fixture.Samples.promptly;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Samples.taking;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Change;
import dev.tockwork.Client;
import dev.tockwork.Enqueued;
import dev.tockwork.JobInfo;
import dev.tockwork.JobInfo.State;
import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.Retry;
import dev.tockwork.RunInfo;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.Recorder.Call;
import dev.tockwork.suite.fixture.StoreTest;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

class FailureTest {
    @StoreTest(bothStyles = true)
    void failedRunIsRetriedAfterADoublingDelay(Cluster cluster) {
        Recorder<String> recorder = new Recorder<>((text, run) -> {
            if (run.attempt() < 4) {
                throw new IOException("boom " + run.attempt());
            }
            return Outcome.done();
        });
        cluster.node()
                .handle(TEXT.retry(Retry.times(3).backoff(Duration.ofMillis(100), LONG)), recorder)
                .start();

        long id = cluster.enqueue(TEXT.with("a"));

        assertThat(cluster.awaitFinished(id)).containsExactly(FAILED, FAILED, FAILED, DONE);
        assertThat(cluster.client().history(id)).extracting(RunInfo::attempt).containsExactly(1, 2, 3, 4);
        assertThat(cluster.client().history(id).get(1).detail()).contains("IOException", "boom 2");
        List<Call<String>> calls = recorder.calls();
        for (int i = 1; i < 4; i++) {
            assertThat(Duration.between(
                            calls.get(i - 1).startedAt(), calls.get(i).startedAt()))
                    .isGreaterThan(Duration.ofMillis((50L << i) - 2));
            assertThat(calls.get(i).run().token())
                    .isGreaterThan(calls.get(i - 1).run().token());
        }
    }

    @StoreTest
    void jobsThatFailTogetherDoNotReturnTogether(Cluster cluster) {
        cluster.node()
                .handle(NUMBER.retry(Retry.times(1).backoff(LONG, LONG)), failing("boom"))
                .start();
        Instant before = Instant.now();

        List<Enqueued> all = cluster.client().enqueueAll(jobs(30, NUMBER::with));

        eventually(() -> assertThat(cluster.database().count("tockwork_runs")).isEqualTo(30));
        List<Instant> due =
                all.stream().map(job -> cluster.job(job.id()).dueAt()).sorted().toList();
        assertThat(due.get(0)).isAfter(before.plus(LONG));
        assertThat(due.get(29))
                .isAfter(due.get(0).plusSeconds(300))
                .isBefore(Instant.now().plus(Duration.ofMinutes(75)));
    }

    @StoreTest(bothStyles = true)
    void jobOutOfRetriesIsKeptUntilItIsRetriedWithAllOfThemBack(Cluster cluster) {
        Recorder<String> recorder = new Recorder<>(failing("boom"));
        cluster.node().handle(TEXT.retry(promptly(2)), recorder).start();
        long id = cluster.enqueue(TEXT.with("a"));

        JobInfo job = cluster.awaitState(id, State.FAILED);
        assertThat(job.failures()).isEqualTo(3);
        assertThat(job.error()).contains("boom");
        assertThat(cluster.client().failed(0, 10)).containsExactly(job);

        assertThat(cluster.client().retry(id)).isEqualTo(Change.APPLIED);
        cluster.awaitState(id, State.FAILED);
        assertThat(recorder.attempts()).containsExactly(1, 2, 3, 1, 2, 3);
    }

    @StoreTest(bothStyles = true)
    void givingUpSkipsTheRetriesAndDiscardRemovesTheJob(Cluster cluster) {
        cluster.node()
                .handle(TEXT, (text, run) -> Outcome.giveUp("no such customer"))
                .start();
        long id = cluster.enqueue(TEXT.with("a"));

        assertThat(cluster.awaitState(id, State.FAILED).error()).isEqualTo("no such customer");
        assertThat(cluster.client().discard(id)).isEqualTo(Change.APPLIED);

        assertThat(cluster.awaitFinished(id)).containsExactly(FAILED, DISCARDED);
    }

    @StoreTest
    void changeThatNeedsTheOtherStateOrATakenKeyIsRefused(Cluster cluster) {
        cluster.node().handle(TEXT, (text, run) -> Outcome.giveUp("no")).start();
        JobInfo failed = cluster.awaitState(cluster.enqueue(TEXT.with("a").key("k")), State.FAILED);
        JobInfo pending = cluster.job(cluster.enqueue(TEXT.with("b").key("k").at(FUTURE)));
        Client client = cluster.client();

        assertThat(List.of(
                        client.cancel(failed.id()),
                        client.reschedule(failed.id(), PAST),
                        client.retry(pending.id()),
                        client.discard(pending.id())))
                .containsOnly(Change.WRONG_STATE);
        assertThat(client.retry(failed.id())).isEqualTo(Change.KEY_TAKEN);

        assertThat(cluster.job(failed.id())).isEqualTo(failed);
        assertThat(cluster.job(pending.id())).isEqualTo(pending);
    }

    @StoreTest
    void failedJobsArePagedById(Cluster cluster) {
        cluster.node().handle(NUMBER, (n, run) -> Outcome.giveUp("no")).start();
        cluster.enqueue(NUMBER.with(-1).at(FUTURE));
        List<Long> ids = cluster.client().enqueueAll(jobs(5, NUMBER::with)).stream()
                .map(Enqueued::id)
                .sorted()
                .toList();
        eventually(() -> assertThat(cluster.client().failed(0, 1_000)).hasSize(5));

        assertThat(cluster.client().failed(0, 3)).extracting(JobInfo::id).isEqualTo(ids.subList(0, 3));
        assertThat(cluster.client().failed(ids.get(2), 3))
                .extracting(JobInfo::id)
                .isEqualTo(ids.subList(3, 5));
    }

    @StoreTest(bothStyles = true)
    void snoozeRunsTheJobLaterAndSpendsNoRetry(Cluster cluster) {
        AtomicInteger runs = new AtomicInteger();
        Recorder<String> recorder = new Recorder<>(
                (text, run) -> runs.incrementAndGet() < 3 ? Outcome.snooze(Duration.ofMillis(200)) : Outcome.done());
        cluster.node().handle(TEXT.retry(Retry.none()), recorder).start();

        assertThat(cluster.awaitFinished(cluster.enqueue(TEXT.with("a")))).containsExactly(SNOOZED, SNOOZED, DONE);

        assertThat(recorder.attempts()).containsExactly(1, 1, 1);
        assertThat(recorder.calls().get(2).startedAt())
                .isAfter(recorder.calls().get(0).startedAt().plusMillis(398));
    }

    @StoreTest
    void longestDelaysNeitherOverflowNorStickAJob(Cluster cluster) {
        Duration forever = Duration.ofSeconds(Long.MAX_VALUE);
        Duration century = Duration.ofDays(36_500);
        JobType<String> type = TEXT.retry(Retry.times(1).backoff(century, century))
                .timeout(century)
                .lease(century);
        cluster.node()
                .handle(
                        type,
                        (text, run) -> text.equals("snooze")
                                ? Outcome.snooze(forever)
                                : failing("boom").handle(text, run))
                .start();

        for (String text : List.of("snooze", "fail")) {
            long id = cluster.enqueue(TEXT.with(text));
            eventually(() -> assertThat(cluster.results(id)).hasSize(1));
            assertThat(cluster.job(id).state()).isEqualTo(State.READY);
            assertThat(cluster.job(id).dueAt()).isAfter(Instant.now().plus(Duration.ofDays(3_650)));
        }
    }

    @StoreTest(bothStyles = true)
    void runPastItsTimeoutIsCancelledAndCountsAsAFailure(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.node()
                .handle(TEXT.timeout(Duration.ofMillis(500)).retry(promptly(1)), (text, run) -> gate.pass())
                .start();

        long id = cluster.enqueue(TEXT.with("a"));

        assertThat(cluster.awaitState(id, State.FAILED).error()).containsPattern("(?i)time(d )?out");
        assertThat(cluster.results(id)).containsExactly(FAILED, FAILED);
        gate.awaitInterrupts(2);
    }

    @StoreTest
    void handlerThatIgnoresItsTimeoutIsReportedAndHoldsUpNoOtherJob(Cluster cluster) {
        Gate gate = cluster.gate();
        Node node = cluster.node()
                .concurrency(1)
                .handle(
                        TEXT.timeout(Duration.ofMillis(200)).retry(Retry.none()),
                        (text, run) -> gate.passIgnoringInterrupts())
                .handle(NUMBER, succeeding())
                .start();
        Instant before = Instant.now();
        long hung = cluster.enqueue(TEXT.with("hangs"));
        gate.awaitInterrupts(1);
        long other = cluster.enqueue(NUMBER.with(1));

        eventually(() -> assertThat(node.status().hung()).isEqualTo(1));

        assertThat(Instant.now()).isAfter(before.plusSeconds(10));
        assertThat(cluster.awaitFinished(other)).containsExactly(DONE);
        cluster.awaitState(hung, State.FAILED);
        gate.open();
        eventually(() -> assertThat(node.status().hung()).isZero());
        node.close();
        assertThat(cluster.results(hung)).containsExactly(FAILED);
    }

    @StoreTest
    void interruptMeantForOneRunDoesNotReachTheNext(Cluster cluster) {
        Recorder<Integer> sleeper = new Recorder<>(taking(1));
        cluster.node()
                .concurrency(1)
                .handle(NUMBER.retry(Retry.none()), (n, run) -> {
                    Outcome outcome = sleeper.handle(n, run);
                    Thread.currentThread().interrupt();
                    return outcome;
                })
                .start();

        cluster.client().enqueueAll(jobs(30, NUMBER::with));

        cluster.awaitNoJobs();
        assertThat(sleeper.calls()).hasSize(30);
    }

    @StoreTest
    void everyWayOfMisbehavingFailsOnlyThatJob(Cluster cluster) {
        List<JobType<Void>> types = numbers(6).stream()
                .map(i -> JobType.of("type" + i).retry(Retry.none()))
                .toList();
        cluster.node()
                .concurrency(1)
                .handle(TEXT, succeeding())
                .with(b -> b.handle(types.get(0), (none, run) -> null)
                        .handle(types.get(1), (none, run) -> {
                            throw new StackOverflowError();
                        })
                        .handle(types.get(2), (none, run) -> {
                            throw new InterruptedException("its own");
                        })
                        .handleAsync(types.get(3), (none, run) -> null)
                        .handleAsync(types.get(4), (none, run) -> CompletableFuture.completedStage(null))
                        .handleAsync(types.get(5), (none, run) -> {
                            throw new IOException("before any stage");
                        }))
                .start();

        for (JobType<Void> type : types) {
            assertThat(cluster.awaitState(cluster.enqueue(type.job()), State.FAILED)
                            .error())
                    .isNotBlank();
        }

        assertThat(cluster.awaitFinished(cluster.enqueue(TEXT.with("a")))).containsExactly(DONE);
    }

    @StoreTest
    void anyErrorTextIsRecorded(Cluster cluster) {
        List<String> texts = List.of(
                "start \0 nul",
                "start \ud800 lone \udc00",
                "start '\"\\ {a,b} ? $1",
                "start" + "😀".repeat(500_000),
                "start " + "😀".repeat(500_000));
        JobType<Integer> reason = JobType.of("reason", Integer.class);
        cluster.node()
                .handle(NUMBER.retry(Retry.none()), (n, run) -> {
                    throw new IOException(texts.get(n));
                })
                .handle(reason, (n, run) -> Outcome.giveUp(texts.get(n)))
                .start();

        for (Enqueued job : cluster.client().enqueueAll(jobs(10, i -> (i < 5 ? NUMBER : reason).with(i % 5)))) {
            assertThat(cluster.awaitState(job.id(), State.FAILED).error())
                    .contains("start")
                    .hasSizeLessThan(100_000);
            assertThat(cluster.client().history(job.id()).get(0).detail())
                    .contains("start")
                    .hasSizeLessThan(100_000);
        }
    }

    @StoreTest
    void exceptionThatCannotBePrintedIsRecorded(Cluster cluster) {
        class Unprintable extends Exception {
            @Override
            public String getMessage() {
                throw new IllegalStateException("not even this works");
            }
        }
        cluster.node()
                .handle(TEXT.retry(Retry.none()), (text, run) -> {
                    throw new Unprintable();
                })
                .start();

        assertThat(cluster.awaitState(cluster.enqueue(TEXT.with("a")), State.FAILED)
                        .error())
                .contains("Unprintable");
    }
}
