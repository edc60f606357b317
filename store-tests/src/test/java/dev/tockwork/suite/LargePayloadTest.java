package dev.tockwork.suite;

import static dev.tockwork.suite.fixture.Samples.PAST;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tockwork.Client;
import dev.tockwork.Outcome;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** Side by side these take gigabytes, and the JVM then stalls for longer than a server keeps a transaction open. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class LargePayloadTest {
    private static final int MEBIBYTE = 1 << 20;

    @StoreTest
    void payloadLimitIsConfigurable(Cluster cluster) {
        Client strict = cluster.node().with(b -> b.maxPayloadBytes(10)).build().client();
        Recorder<String> recorder = new Recorder<>();
        Client generous = cluster.node()
                .with(b -> b.maxPayloadBytes(64 * MEBIBYTE))
                .handle(TEXT, recorder)
                .start()
                .client();

        assertThatIllegalArgumentException().isThrownBy(() -> strict.enqueue(TEXT.with("123456789")));
        generous.enqueue(TEXT.with("x".repeat(21 * MEBIBYTE)));

        assertThat(recorder.await(1).get(0).payload().length()).isEqualTo(21 * MEBIBYTE);
    }

    @StoreTest
    void claimsAreBoundedInBytes(Cluster cluster) {
        Gate gate = cluster.gate();
        String large = "x".repeat(MEBIBYTE - 2);
        cluster.client()
                .enqueueAll(jobs(560, i -> TEXT.with(i < 500 ? "small" : large).at(PAST.plusSeconds(i))));
        Queue<Long> claimed = new ConcurrentLinkedQueue<>();

        cluster.node()
                .concurrency(1)
                .handle(TEXT, (text, run) -> {
                    // Only the first counts: a later one could be interrupted in its query, which breaks the
                    // connection.
                    if (text.equals("small") || !claimed.isEmpty()) {
                        return Outcome.done();
                    }
                    claimed.add(
                            cluster.database().count("tockwork_jobs WHERE owner IS NOT NULL AND id > " + run.jobId()));
                    return gate.pass();
                })
                .with(b -> b.shutdownGrace(Duration.ZERO))
                .start();

        gate.awaitArrivals(1);
        assertThat(claimed.peek()).isLessThan(40);
    }
}
