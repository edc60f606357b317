package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.RunInfo.Result.FAILED;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.failing;
import static dev.tockwork.suite.fixture.Samples.numbers;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static dev.tockwork.suite.fixture.Waits.race;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Client;
import dev.tockwork.Enqueued;
import dev.tockwork.Enqueued.Status;
import dev.tockwork.Job;
import dev.tockwork.JobInfo;
import dev.tockwork.JobInfo.State;
import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.Retry;
import dev.tockwork.RunInfo.Result;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.NodeBuilder;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

class KeyTest {
    @StoreTest(bothStyles = true)
    void takenKeyKeepsItsHolder(Cluster cluster) {
        Enqueued first = cluster.client().enqueue(TEXT.with("first").key("k").at(FUTURE));
        JobInfo before = cluster.job(first.id());

        Enqueued second = cluster.client().enqueue(TEXT.with("second").key("k").priority(5));

        assertThat(first.status()).isEqualTo(Status.CREATED);
        assertThat(second).isEqualTo(new Enqueued(first.id(), Status.KEPT));
        assertThat(cluster.job(first.id())).isEqualTo(before);
    }

    @StoreTest
    void keepSaysWhenTheHolderIsRunning(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.node().handle(TEXT, (text, run) -> gate.pass()).start();
        long id = cluster.enqueue(TEXT.with("first").key("k"));
        gate.awaitArrivals(1);

        assertThat(cluster.client().enqueue(TEXT.with("second").key("k")))
                .isEqualTo(new Enqueued(id, Status.KEPT_RUNNING));

        gate.open();
        cluster.awaitNoJobs();
        assertThat(gate.arrivals()).isEqualTo(1);
    }

    @StoreTest
    void keyIsFreeOnceItsJobHasFinishedFailedOrBeenCancelled(Cluster cluster) {
        cluster.node()
                .handle(TEXT, (text, run) -> text.equals("bad") ? Outcome.giveUp("no") : Outcome.done())
                .start();

        long finished = create(cluster, TEXT.with("good").key("k"));
        cluster.awaitFinished(finished);
        long failed = create(cluster, TEXT.with("bad").key("k"));
        cluster.awaitState(failed, State.FAILED);
        assertThat(cluster.client().find(TEXT, "k")).isEmpty();
        long cancelled = create(cluster, TEXT.with("good").replacing("k").at(FUTURE));
        cluster.client().cancel(cancelled);
        long last = create(cluster, TEXT.with("good").key("k"));

        assertThat(List.of(finished, failed, cancelled, last))
                .as("ids are not reused")
                .doesNotHaveDuplicates();
    }

    @StoreTest
    void jobAwaitingARetryStillHoldsItsKey(Cluster cluster) {
        cluster.node()
                .handle(TEXT.retry(Retry.times(1).backoff(LONG, LONG)), failing("boom"))
                .start();
        long id = cluster.enqueue(TEXT.with("a").key("k"));
        eventually(() -> assertThat(cluster.results(id)).containsExactly(FAILED));

        assertThat(cluster.client().enqueue(TEXT.with("b").key("k"))).isEqualTo(new Enqueued(id, Status.KEPT));
    }

    @StoreTest(bothStyles = true)
    void replacingTakesThePlaceOfAHolderThatHasNotStarted(Cluster cluster) {
        Recorder<String> recorder = new Recorder<>();
        cluster.node().handle(TEXT, recorder).start();
        long old = cluster.enqueue(TEXT.with("old").key("k").at(FUTURE).exclusion("x"));

        Enqueued later = cluster.client()
                .enqueue(TEXT.with("later")
                        .replacing("k")
                        .at(FUTURE.plusSeconds(1))
                        .priority(3));

        assertThat(later.status()).isEqualTo(Status.REPLACED);
        assertThat(cluster.job(later.id()))
                .isEqualTo(new JobInfo(
                        later.id(),
                        "text",
                        "k",
                        State.READY,
                        3,
                        FUTURE.plusSeconds(1),
                        "\"later\"",
                        null,
                        0,
                        null,
                        null,
                        null,
                        null,
                        null));
        assertThat(cluster.results(old)).containsExactly(Result.REPLACED);
        cluster.enqueue(TEXT.with("now").replacing("k"));
        cluster.awaitNoJobs();
        assertThat(recorder.payloads()).containsExactly("now");
    }

    @StoreTest(bothStyles = true)
    void replacingARunningJobStoresOneFollowUpThatRunsAfterIt(Cluster cluster) {
        Gate gate = cluster.gate();
        Recorder<String> recorder = new Recorder<>((text, run) -> gate.pass());
        race(2, i -> cluster.node().handle(TEXT, recorder).start());
        cluster.enqueue(TEXT.with("running").key("k"));
        gate.awaitArrivals(1);

        assertThat(cluster.client().enqueue(TEXT.with("second").replacing("k")).status())
                .isEqualTo(Status.FOLLOW_UP);
        assertThat(cluster.client().enqueue(TEXT.with("third").replacing("k")).status())
                .isEqualTo(Status.FOLLOW_UP);
        gate.open();

        cluster.awaitNoJobs();
        assertThat(recorder.payloads()).containsExactly("running", "third");
        assertThat(recorder.mostAtOnce()).isEqualTo(1);
    }

    @StoreTest
    void followUpRunsHoweverItsHolderEnds(Cluster cluster) {
        Gate gate = cluster.gate();
        Recorder<String> recorder = new Recorder<>((text, run) -> {
            gate.pass();
            return switch (text) {
                case "throws" -> throw new IOException("boom");
                case "snoozes" -> Outcome.snooze(LONG);
                case "gives up" -> Outcome.giveUp("no");
                default -> Outcome.done();
            };
        });
        cluster.node()
                .handle(TEXT.retry(Retry.times(1).backoff(LONG, LONG)), recorder)
                .start();
        List<String> endings = List.of("throws", "snoozes", "gives up");
        endings.forEach(ending -> cluster.enqueue(TEXT.with(ending).key(ending)));
        gate.awaitArrivals(3);

        endings.forEach(ending -> cluster.enqueue(TEXT.with("follow-up").replacing(ending)));
        gate.open();

        assertThat(recorder.await(6).subList(3, 6)).allSatisfy(call -> {
            assertThat(call.payload()).isEqualTo("follow-up");
            assertThat(call.run().attempt()).isEqualTo(1);
        });
    }

    @StoreTest
    void followUpKeepsItsOwnTimeAndTheKey(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.node().handle(TEXT, (text, run) -> gate.pass()).start();
        long id = cluster.enqueue(TEXT.with("running").key("k"));
        gate.awaitArrivals(1);

        cluster.enqueue(TEXT.with("next").replacing("k").at(FUTURE).priority(4).exclusion("x"));
        gate.open();

        eventually(() -> assertThat(cluster.results(id)).contains(DONE));
        assertThat(cluster.client().find(TEXT, "k").orElseThrow())
                .extracting(JobInfo::payload, JobInfo::dueAt, JobInfo::priority, JobInfo::exclusion, JobInfo::state)
                .containsExactly("\"next\"", FUTURE, 4, "x", State.READY);
    }

    @StoreTest
    void racingEnqueuesOfAKeyCreateOneJob(Cluster cluster) {
        List<Client> clients = race(2, i -> cluster.node().build().client());

        for (int round = 0; round < 10; round++) {
            Job<String> job = TEXT.with("a").key("k" + round);
            List<Enqueued> results = race(6, i -> clients.get(i % 2).enqueue(job));

            assertThat(results)
                    .filteredOn(result -> result.status() == Status.CREATED)
                    .hasSize(1);
            assertThat(results)
                    .extracting(Enqueued::id)
                    .containsOnly(results.get(0).id());
        }
    }

    @StoreTest
    void lastReplacementAlwaysRunsWhileNodesRaceToFinishEarlierOnes(Cluster cluster) {
        Map<String, Integer> lastSeen = new ConcurrentHashMap<>();
        race(
                2,
                i -> cluster.node()
                        .handle(NUMBER, (n, run) -> {
                            lastSeen.put(run.key().orElseThrow(), n);
                            return Outcome.done();
                        })
                        .start());
        Client client = cluster.client();

        race(
                3,
                key -> numbers(40).stream()
                        .map(n -> client.enqueue(NUMBER.with(n).replacing("k" + key)))
                        .toList());

        cluster.awaitNoJobs();
        assertThat(lastSeen).isEqualTo(Map.of("k0", 39, "k1", 39, "k2", 39));
    }

    @StoreTest
    void eachCreatedJobRunsWhileEnqueuesRaceWithCompletions(Cluster cluster) {
        Recorder<String> recorder = new Recorder<>();
        cluster.node().handle(TEXT, recorder).start();
        Client client = cluster.client();

        List<List<Enqueued>> results = race(
                3,
                i -> numbers(50).stream()
                        .map(n -> client.enqueue(TEXT.with("a").key("k")))
                        .toList());

        cluster.awaitNoJobs();
        assertThat(recorder.calls())
                .extracting(call -> call.run().jobId())
                .containsExactlyInAnyOrderElementsOf(results.stream()
                        .flatMap(List::stream)
                        .filter(r -> r.status() == Status.CREATED)
                        .map(Enqueued::id)
                        .toList());
    }

    @StoreTest
    void keysAndTypeNamesAreComparedExactly(Cluster cluster) {
        List<String> names = List.of(
                "a",
                "A",
                "a ",
                " a",
                "\u00e4",
                "a\u0308",
                "1",
                "01",
                "1.0",
                "NULL",
                "null",
                "%",
                "_",
                "'; DROP TABLE notes; --",
                "\"{a,b}\\",
                "a\nb",
                "😀",
                "😁");
        Recorder<String> recorder = new Recorder<>();
        NodeBuilder node = cluster.node().handle(TEXT, recorder);

        for (String name : names) {
            JobType<String> type = JobType.of(name, String.class);
            node.handle(type, recorder);
            create(cluster, type.with(name).key(name).exclusion(name));
            create(cluster, TEXT.with(name).key(name));
        }
        assertThat(cluster.client()
                        .enqueueAll(names.stream()
                                .map(name -> TEXT.with("").key(name))
                                .toList()))
                .extracting(result -> cluster.job(result.id()).key())
                .isEqualTo(names);
        node.start();

        assertThat(recorder.await(2 * names.size())).allSatisfy(call -> {
            assertThat(call.run().key()).contains(call.payload());
            assertThat(call.run().type()).isIn("text", call.payload());
        });
    }

    private static long create(Cluster cluster, Job<?> job) {
        Enqueued result = cluster.client().enqueue(job);
        assertThat(result.status()).as("%s", job).isEqualTo(Status.CREATED);
        return result.id();
    }
}
