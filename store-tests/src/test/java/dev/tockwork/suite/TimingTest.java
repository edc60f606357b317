package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.suite.fixture.Database.Kind.POSTGRES;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.PAST;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Client;
import dev.tockwork.Job;
import dev.tockwork.JobInfo.State;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.NodeBuilder;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.Recorder.Call;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

class TimingTest {
    @StoreTest(bothStyles = true)
    void noJobStartsBeforeItIsDue(Cluster cluster) {
        Recorder<Integer> recorder = new Recorder<>();
        cluster.node().handle(NUMBER, recorder).start();
        cluster.node().handle(NUMBER, recorder).start();
        Client client = cluster.client();
        Instant first = Instant.now().plusMillis(300);
        List<Job<?>> all = jobs(100, i -> NUMBER.with(i).at(first.plusNanos(i * 17_123_000L)));

        client.enqueueAll(all);

        assertThat(recorder.await(100))
                .allSatisfy(call -> assertThat(call.startedAt())
                        .isAfterOrEqualTo(all.get(call.payload()).at().orElseThrow()));
    }

    @StoreTest
    void delayCountsFromTheEnqueue(Cluster cluster) {
        Recorder<String> recorder = new Recorder<>();
        Node node = cluster.node().handle(TEXT, recorder).start();
        Instant before = Instant.now();

        node.client().enqueue(TEXT.with("later").after(Duration.ofMillis(700)));

        Instant after = Instant.now();
        Call<String> call = recorder.await(1).get(0);
        // SQLite's clock counts whole milliseconds.
        assertThat(call.run().dueAt()).isBetween(before.plusMillis(699), after.plusMillis(701));
        assertThat(call.startedAt()).isAfterOrEqualTo(call.run().dueAt());
    }

    @StoreTest
    void futureJobsStayUnclaimedAndHoldUpNothing(Cluster cluster) {
        cluster.client().enqueueAll(jobs(500, i -> NUMBER.with(i).at(FUTURE).priority(100)));
        long soon = cluster.enqueue(NUMBER.with(-2).after(Duration.ofMinutes(5)));
        Recorder<Integer> recorder = new Recorder<>();
        cluster.node().handle(NUMBER, recorder).start();

        cluster.awaitFinished(cluster.enqueue(NUMBER.with(-1).priority(-100)));

        assertThat(recorder.payloads()).containsExactly(-1);
        assertThat(cluster.job(soon).state()).isEqualTo(State.READY);
    }

    @StoreTest
    void backdatedJobRunsOnANodeThatHasMovedPastItsTime(Cluster cluster) {
        cluster.node().handle(NUMBER, succeeding()).start();
        cluster.client().enqueueAll(jobs(50, NUMBER::with));
        cluster.awaitNoJobs();

        assertThat(cluster.awaitFinished(cluster.enqueue(NUMBER.with(-1).at(PAST))))
                .containsExactly(DONE);
    }

    @StoreTest
    void jobThatFellDueWhileNoNodeRanSurvivesARestart(Cluster cluster) {
        Node first = cluster.node().build();
        long id = first.client().enqueue(TEXT.with("pending")).id();
        first.close();

        cluster.node().handle(TEXT, succeeding()).start();

        assertThat(cluster.awaitFinished(id)).containsExactly(DONE);
    }

    @StoreTest
    void pollingAloneFindsAJobThatNobodyAnnounced(Cluster cluster) {
        cluster.node().handle(TEXT, succeeding()).start();
        long id = cluster.enqueue(TEXT.with("silent").at(FUTURE));
        cluster.awaitFinished(cluster.enqueue(TEXT.with("announced")));

        cluster.database().execute("UPDATE tockwork_jobs SET due_at = 1, priority = 9 WHERE id = " + id);

        assertThat(cluster.awaitFinished(id)).containsExactly(DONE);
    }

    @StoreTest
    void ownEnqueueWakesANodeWithoutAPoll(Cluster cluster) {
        Node node = rarelyPolling(cluster).start();

        assertWakes(cluster, node.client());
    }

    @StoreTest(on = POSTGRES)
    void anotherInstanceWakesANodeWithoutAPoll(Cluster cluster) {
        rarelyPolling(cluster).start();

        assertWakes(cluster, cluster.client());
    }

    @StoreTest(on = POSTGRES)
    void wakeUpsResumeAfterConnectionsBreak(Cluster cluster) {
        Node node = rarelyPolling(cluster).unreliable().start();
        assertWakes(cluster, cluster.client());

        node.proxy().cut();

        // A hint that is sent before the node listens again is lost, which only a poll would make up for.
        eventually(() -> {
            cluster.enqueue(NUMBER.with(-1).at(PAST));
            assertThat(cluster.database().count("tockwork_runs")).isGreaterThan(3);
        });
        assertWakes(cluster, cluster.client());
    }

    private static NodeBuilder rarelyPolling(Cluster cluster) {
        return cluster.node().with(b -> b.pollInterval(LONG)).handle(NUMBER, succeeding());
    }

    private static void assertWakes(Cluster cluster, Client client) {
        for (int i = 0; i < 3; i++) {
            long id = client.enqueue(NUMBER.with(i).after(Duration.ofMillis(200L * i)))
                    .id();
            assertThat(cluster.awaitFinished(id)).containsExactly(DONE);
        }
    }
}
