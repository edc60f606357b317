package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.LOST;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.failing;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.promptly;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.JobInfo.State;
import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

class AtMostOnceTest {
    private static final JobType<Integer> ONCE = NUMBER.atMostOnce();

    @StoreTest(bothStyles = true)
    void jobThatThrowsIsKeptAsFailedUntilSomeoneRetriesIt(Cluster cluster) {
        Recorder<Integer> recorder = new Recorder<>(failing("boom"));
        cluster.node().handle(ONCE.retry(promptly(5)), recorder).start();
        long id = cluster.enqueue(ONCE.with(1));

        cluster.awaitState(id, State.FAILED);
        assertThat(recorder.calls()).hasSize(1);

        cluster.client().retry(id);
        cluster.awaitState(id, State.FAILED);
        assertThat(recorder.calls()).hasSize(2);
    }

    @StoreTest
    void jobIsClaimedOnlyIntoAFreeSlot(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.client().enqueueAll(jobs(40, ONCE::with));
        Queue<Long> claimed = new ConcurrentLinkedQueue<>();

        cluster.node()
                .concurrency(1)
                .handle(ONCE, (n, run) -> {
                    if (n < 30) {
                        return Outcome.done();
                    }
                    claimed.add(
                            cluster.database().count("tockwork_jobs WHERE owner IS NOT NULL AND id > " + run.jobId()));
                    return gate.pass();
                })
                .start();

        gate.awaitArrivals(1);
        assertThat(claimed).containsExactly(0L);
    }

    @StoreTest
    void jobInterruptedByShutdownIsKeptAsFailed(Cluster cluster) {
        Gate gate = cluster.gate();
        Node node = cluster.node()
                .with(b -> b.shutdownGrace(Duration.ZERO))
                .handle(ONCE, (n, run) -> gate.pass())
                .start();
        long id = cluster.enqueue(ONCE.with(1));
        gate.awaitArrivals(1);

        node.close();

        assertThat(cluster.job(id).state()).isEqualTo(State.FAILED);
    }

    @StoreTest
    void lostJobIsNeverRunAgainAndIsInterruptedOnlyIfItHoldsAnExclusion(Cluster cluster) {
        Gate plain = cluster.gate();
        Gate exclusive = cluster.gate();
        Node lost = cluster.node()
                .unreliable()
                .handle(ONCE, (n, run) -> (n == 1 ? plain : exclusive).pass())
                .start();
        List<Long> ids = List.of(
                cluster.enqueue(ONCE.with(1)), cluster.enqueue(ONCE.with(2).exclusion("x")));
        plain.awaitArrivals(1);
        exclusive.awaitArrivals(1);

        lost.disconnect();
        Recorder<Integer> heir = new Recorder<>();
        // Its own type is not at-most-once: the claim must have recorded that.
        cluster.node().handle(NUMBER, heir).start();

        for (long id : ids) {
            assertThat(cluster.awaitState(id, State.FAILED).error()).isNotBlank();
            assertThat(cluster.results(id)).containsExactly(LOST);
        }
        assertThat(exclusive.interrupts()).isEqualTo(1);
        assertThat(plain.interrupts()).isZero();
        cluster.awaitFinished(cluster.enqueue(NUMBER.with(3).exclusion("x")));
        assertThat(heir.payloads()).containsExactly(3);
    }
}
