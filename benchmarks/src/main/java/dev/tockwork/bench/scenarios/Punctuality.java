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
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** How far from its due time a job starts, for jobs stored ahead. An early start counts by its distance too. */
final class Punctuality implements Scenario {
    private static final int PER_SECOND = 50;
    private static final int GAP_MILLIS = 1_000 / PER_SECOND;
    private static final Duration LEAD = Duration.ofSeconds(2);

    @Override
    public Plan plan() {
        return new Plan("punctuality", 0, oursAnd(DB_SCHEDULER, QUARTZ), List.of(JOBRUNR));
    }

    @Override
    public List<Reading> measure(Trial trial, Lab lab) throws Exception {
        try (Node node = lab.launch(trial)) {
            List<Reading> readings = List.of(
                    Metric.cost("Start from due time at 50 jobs/s, p50 ms").is(node.await("off-p50")),
                    Metric.cost("Start from due time at 50 jobs/s, p99 ms")
                            .targetRatio(0.25)
                            .is(node.await("off-p99")),
                    Metric.cost("Early starts").target(0).is(node.await("early")));
            node.finish();
            return readings;
        }
    }

    @Override
    public void node(Trial trial) throws Exception {
        int size = trial.seconds() * PER_SECOND;
        Delays delays = new Delays(size);
        try (Contestant node = trial.open(Tuning.LATENCY, 1, delays::started)) {
            node.start();
            delays.warmUp(node);
            // Whole milliseconds, which Quartz can store, scattered so that they keep step with no poller.
            Instant first = Instant.now().plus(LEAD).truncatedTo(ChronoUnit.MILLIS);
            SplittableRandom random = new SplittableRandom(trial.round());
            node.enqueueAll(IntStream.range(0, size)
                    .mapToObj(i -> Payload.of(
                            Delays.FIRST_ID + i,
                            first.plusMillis((long) i * GAP_MILLIS + random.nextInt(GAP_MILLIS)),
                            Payload.USUAL_BYTES))
                    .toList());
            if (Instant.now().isAfter(first)) {
                throw new IllegalStateException("Storing the jobs took until after the first was due");
            }
            double[] millis = delays.await();
            Delays.report("off", Arrays.stream(millis).map(Math::abs));
            Node.report("early", (double)
                    Arrays.stream(millis).filter(delay -> delay < 0).count());
        }
    }
}
