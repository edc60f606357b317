package dev.tockwork.suite;

import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.numbers;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static dev.tockwork.suite.fixture.Waits.inBackground;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Client;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.util.concurrent.atomic.AtomicBoolean;

/** A busy JVM can take longer than a lease to start a thread. */
class ThreadStartTest {
    /** Inherited by a node's threads. While it is on, each of them waits at the gate when it makes another. */
    private static final class Jam extends InheritableThreadLocal<Boolean> {
        final AtomicBoolean on = new AtomicBoolean();
        private final Gate gate;

        Jam(Gate gate) {
            this.gate = gate;
        }

        @Override
        protected Boolean childValue(Boolean ours) {
            String maker = Thread.currentThread().getName();
            // Other threads, such as Netty's, serve other tests too.
            boolean jammed = Boolean.TRUE.equals(ours) && maker.matches("tockwork-.*|builder");
            if (jammed && on.get() && !isMakingACarrier()) {
                gate.passIgnoringInterrupts();
            }
            return jammed;
        }

        /** All tests share those. */
        private static boolean isMakingACarrier() {
            return StackWalker.getInstance()
                    .walk(frames ->
                            frames.anyMatch(frame -> frame.getClassName().endsWith("CarrierThread")));
        }
    }

    @StoreTest
    void nodeRenewsItsLeaseWhileNoThreadCanBeStarted(Cluster cluster) throws Exception {
        Client client = cluster.client();
        Gate gate = cluster.gate();
        Jam jam = new Jam(gate);
        Recorder<Integer> recorder = new Recorder<>();
        Node node = inBackground(() -> {
                    Thread.currentThread().setName("builder");
                    jam.set(true);
                    return cluster.node().handle(NUMBER, recorder).start();
                })
                .get();

        jam.on.set(true);
        client.enqueueAll(jobs(10, NUMBER::with));
        gate.awaitArrivals(1);
        // More calls at once than there are idle threads.
        numbers(50).forEach(i -> node.tockwork().async().find(i));

        String renewal = "SELECT renewed_at FROM tockwork_nodes";
        long renewed = cluster.database().number(renewal);
        eventually(() -> assertThat(cluster.database().number(renewal)).isGreaterThan(renewed + 2_500_000));
        gate.open();
        cluster.awaitNoJobs();
        assertThat(recorder.payloads()).containsExactlyInAnyOrderElementsOf(numbers(10));
    }
}
