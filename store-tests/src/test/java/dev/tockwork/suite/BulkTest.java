package dev.tockwork.suite;

import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.numbers;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static dev.tockwork.suite.fixture.Waits.race;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tockwork.Client;
import dev.tockwork.Enqueued;
import dev.tockwork.Enqueued.Status;
import dev.tockwork.StoreException;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.util.List;

class BulkTest {
    @StoreTest(bothStyles = true)
    void everyJobRunsExactlyOnceOnThreeNodes(Cluster cluster) {
        Recorder<Integer> recorder = new Recorder<>();
        race(3, i -> cluster.node().handle(NUMBER, recorder).start());

        cluster.client().enqueueAll(jobs(1_000, i -> NUMBER.with(i).key("k" + i).priority(i % 3)));

        cluster.awaitNoJobs();
        assertThat(recorder.payloads().stream().sorted().toList()).isEqualTo(numbers(1_000));
        assertThat(cluster.database().count("tockwork_runs")).isEqualTo(1_000);
    }

    @StoreTest(bothStyles = true)
    void resultsComeInTheOrderOfTheJobs(Cluster cluster) {
        long holder = cluster.enqueue(NUMBER.with(-1).key("taken"));
        cluster.enqueue(NUMBER.with(-2).key("old"));

        List<Enqueued> results = cluster.client()
                .enqueueAll(List.of(
                        NUMBER.with(0).key("z"),
                        TEXT.with("one"),
                        NUMBER.with(2).key("taken"),
                        NUMBER.with(3).replacing("old"),
                        NUMBER.with(4).key("a")));

        assertThat(results)
                .extracting(Enqueued::status)
                .containsExactly(Status.CREATED, Status.CREATED, Status.KEPT, Status.REPLACED, Status.CREATED);
        assertThat(results)
                .extracting(result -> cluster.job(result.id()).payload())
                .containsExactly("0", "\"one\"", "-1", "3", "4");
        assertThat(results.get(2).id()).isEqualTo(holder);
    }

    @StoreTest
    void idsMatchTheirJobsInALargeBulk(Cluster cluster) {
        List<Enqueued> results = cluster.client()
                .enqueueAll(jobs(
                        12_000,
                        i -> i % 2 == 0 ? NUMBER.with(i) : NUMBER.with(i).key("k" + i)));

        assertThat(cluster.database().column("SELECT id FROM tockwork_jobs ORDER BY CAST(payload AS decimal)"))
                .isEqualTo(results.stream()
                        .map(result -> Long.toString(result.id()))
                        .toList());
    }

    @StoreTest
    void repeatedKeyWithinABulkActsAsIfEnqueuedInTurn(Cluster cluster) {
        List<Enqueued> results = cluster.client()
                .enqueueAll(List.of(
                        NUMBER.with(1).key("kept"),
                        NUMBER.with(2).key("kept"),
                        NUMBER.with(3).replacing("last"),
                        NUMBER.with(4).replacing("last"),
                        NUMBER.with(5).key("last")));

        assertThat(results)
                .extracting(Enqueued::status)
                .containsExactly(Status.CREATED, Status.KEPT, Status.CREATED, Status.REPLACED, Status.KEPT);
        assertThat(results.get(1).id()).isEqualTo(results.get(0).id());
        assertThat(cluster.database().column("SELECT payload FROM tockwork_jobs"))
                .containsExactlyInAnyOrder("1", "4");
    }

    @StoreTest(bothStyles = true)
    void emptyBulkIsAllowed(Cluster cluster) {
        assertThat(cluster.client().enqueueAll(List.of())).isEmpty();
    }

    @StoreTest(bothStyles = true)
    void bulkThatTheDatabaseRefusesStoresNothing(Cluster cluster) {
        Client client = cluster.client();
        cluster.database().refuseInserts("tockwork_jobs", "NEW.payload = '5999'");

        assertThatExceptionOfType(StoreException.class)
                .isThrownBy(() -> client.enqueueAll(jobs(6_000, NUMBER::with)))
                .satisfies(e -> assertThat(e.kind()).isEqualTo(StoreException.Kind.REJECTED));

        assertThat(cluster.database().count("tockwork_jobs")).isZero();
    }

    @StoreTest
    void bulksOfTheSameKeysInOpposingOrdersBothSucceed(Cluster cluster) {
        Client client = cluster.client();

        List<List<Enqueued>> results = race(
                4,
                thread -> client.enqueueAll(jobs(300, i -> NUMBER.with(i).key("k" + (thread % 2 == 0 ? i : 299 - i)))));

        assertThat(results.stream().flatMap(List::stream))
                .filteredOn(r -> r.status() == Status.CREATED)
                .hasSize(300);
        assertThat(cluster.database().count("tockwork_jobs")).isEqualTo(300);
    }

    @StoreTest
    void rowThatCannotBeWrittenDoesNotSinkItsBatch(Cluster cluster) {
        List<Enqueued> all = cluster.client().enqueueAll(jobs(200, NUMBER::with));
        long poisoned = all.get(100).id();
        cluster.database().refuseInserts("tockwork_runs", "NEW.job_id = " + poisoned);
        Recorder<Integer> recorder = new Recorder<>();
        cluster.node().handle(NUMBER, recorder).start();

        eventually(() -> assertThat(cluster.database().count("tockwork_jobs WHERE id <> " + poisoned))
                .isZero());
        cluster.database().allowInserts("tockwork_runs");

        cluster.awaitNoJobs();
        assertThat(recorder.payloads()).hasSize(200).doesNotHaveDuplicates();
    }
}
