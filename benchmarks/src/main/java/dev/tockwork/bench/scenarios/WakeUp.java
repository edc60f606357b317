package dev.tockwork.bench.scenarios;

import static dev.tockwork.bench.contestants.Contestants.DB_SCHEDULER;
import static dev.tockwork.bench.contestants.Contestants.JOBRUNR;
import static dev.tockwork.bench.contestants.Contestants.QUARTZ;
import static dev.tockwork.bench.contestants.Contestants.oursAnd;

import dev.tockwork.bench.contestants.Contestant;
import dev.tockwork.bench.contestants.Payload;
import dev.tockwork.bench.contestants.Tuning;
import dev.tockwork.bench.harness.Lab;
import dev.tockwork.bench.harness.Metric;
import dev.tockwork.bench.harness.Node;
import dev.tockwork.bench.harness.Reading;
import dev.tockwork.bench.harness.Scenario;
import dev.tockwork.bench.harness.Trial;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** From the call that enqueues a job until it starts on an idle node: first in the node's process, then the driver's. */
final class WakeUp implements Scenario {
    private static final int MEAN_GAP_MILLIS = 30;
    private static final Metric LOCAL_P99 = Metric.cost("Enqueue to start, same process, p99 ms");

    @Override
    public Plan plan() {
        return new Plan("wake-up", 0, oursAnd(DB_SCHEDULER), List.of(QUARTZ, JOBRUNR));
    }

    @Override
    public List<Reading> measure(Trial trial, Lab lab) throws Exception {
        try (Contestant warm = trial.on(lab.newDatabase()).openClient(1)) {
            for (int id = 0; id < Delays.FIRST_ID; id++) {
                warm.enqueue(Payload.now(id));
            }
        }
        try (Contestant client = trial.openClient(1);
                Node node = lab.launch(trial)) {
            node.await("sent");
            trickle(trial, client, Delays.FIRST_ID + count(trial));
            List<Reading> readings = List.of(
                    Metric.cost("Enqueue to start, same process, p50 ms").is(node.await("local-p50")),
                    LOCAL_P99.targetRatio(0.5).is(node.await("local-p99")),
                    Metric.cost("Enqueue to start, other process, p50 ms").is(node.await("remote-p50")),
                    Metric.cost("Enqueue to start, other process, p99 ms")
                            .targetRatio(0.5, LOCAL_P99)
                            .is(node.await("remote-p99")));
            node.finish();
            return readings;
        }
    }

    @Override
    public void node(Trial trial) throws Exception {
        int count = count(trial);
        Delays delays = new Delays(2 * count);
        try (Contestant node = trial.open(Tuning.LATENCY, 1, delays::started)) {
            node.start();
            delays.warmUp(node);
            trickle(trial, node, Delays.FIRST_ID);
            Node.announce("sent");
            double[] millis = delays.await();
            Delays.report("local", Arrays.stream(millis, 0, count));
            Delays.report("remote", Arrays.stream(millis, count, 2 * count));
        }
    }

    private static int count(Trial trial) {
        return trial.seconds() * 1_000 / MEAN_GAP_MILLIS;
    }

    private static void trickle(Trial trial, Contestant client, int firstId) throws Exception {
        SplittableRandom random = new SplittableRandom(trial.round());
        for (int i = 0; i < count(trial); i++) {
            Thread.sleep(MEAN_GAP_MILLIS / 2 + random.nextInt(MEAN_GAP_MILLIS + 1));
            client.enqueue(Payload.now(firstId + i));
        }
    }
}
