package dev.tockwork.bench.scenarios;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tockwork.bench.contestants.Contestant;
import dev.tockwork.bench.contestants.Payload;
import dev.tockwork.bench.contestants.Tuning;
import dev.tockwork.bench.harness.Lab;
import dev.tockwork.bench.harness.Metric;
import dev.tockwork.bench.harness.Node;
import dev.tockwork.bench.harness.Reading;
import dev.tockwork.bench.harness.Report;
import dev.tockwork.bench.harness.Sample;
import dev.tockwork.bench.harness.Sql;
import dev.tockwork.bench.harness.Tally;
import dev.tockwork.bench.harness.Trial;
import dev.tockwork.bench.harness.Wait;
import dev.tockwork.spi.Micros;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/**
 * A node that runs jobs while one of its threads enqueues them in batches at a fixed rate. It is sampled each minute,
 * or ten times if that is more often. Lateness counts from when a batch should have been enqueued.
 */
final class SteadyLoad {
    private static final int BATCHES_PER_SECOND = 20;

    enum Gauge {
        HEAP("Heap after GC, MB"),
        BACKLOG("Backlog, jobs"),
        LIVE_ROWS("Live table, rows"),
        LIVE_BYTES("Live table and its indexes, MB"),
        HISTORY_ROWS("History, rows"),
        HISTORY_BYTES("History and its indexes, MB"),
        P50("Lateness p50, ms"),
        P99("Lateness p99, ms");

        final String label;

        Gauge(String label) {
            this.label = label;
        }
    }

    private final List<Map<Gauge, Double>> samples = new ArrayList<>();

    private SteadyLoad() {}

    /** The driver's half, for a {@linkplain Trial#paced paced} trial. It prints each sample as it comes. */
    static SteadyLoad observe(Trial trial, Lab lab) throws Exception {
        SteadyLoad load = new SteadyLoad();
        System.err.println("  | Second | "
                + Stream.of(Gauge.values()).map(gauge -> gauge.label).collect(joining(" | ")) + " |");
        try (Node node = lab.launch(trial)) {
            for (int second : sampleTimes(trial)) {
                Map<Gauge, Double> sample = new EnumMap<>(Gauge.class);
                for (Gauge gauge : Gauge.values()) {
                    sample.put(gauge, node.await(gauge + "@" + second));
                }
                load.samples.add(sample);
                System.err.println("  | " + second + " | "
                        + sample.values().stream().map(Report::format).collect(joining(" | ")) + " |");
            }
            node.await("checked");
            node.finish();
        }
        return load;
    }

    Sample all(Gauge gauge) {
        return of(samples, gauge);
    }

    /** The medians of the first and the last third of the samples, and their ratio if it has a limit. */
    List<Reading> startAndEnd(Map<Gauge, Double> limits) {
        int third = samples.size() / 3;
        List<Reading> readings = new ArrayList<>();
        for (Gauge gauge : Gauge.values()) {
            double start = of(samples.subList(0, third), gauge).median();
            double end = of(samples.subList(samples.size() - third, samples.size()), gauge)
                    .median();
            readings.add(Metric.cost(gauge.label + ", first third").is(start));
            readings.add(Metric.cost(gauge.label + ", last third").is(end));
            Double limit = limits.get(gauge);
            if (limit != null) {
                readings.add(Metric.cost(gauge.label + ", last over first")
                        .target(limit)
                        .is(end / start));
            }
        }
        return readings;
    }

    private static Sample of(List<Map<Gauge, Double>> samples, Gauge gauge) {
        return new Sample(samples.stream().mapToDouble(sample -> requireNonNull(sample.get(gauge))));
    }

    private static int[] sampleTimes(Trial trial) {
        int seconds = requireNonNull(trial.pace().seconds());
        int gap = Math.clamp(seconds / 10, 1, 60);
        return IntStream.rangeClosed(1, seconds / gap).map(i -> i * gap).toArray();
    }

    /** The node's half. */
    static void node(Trial trial) throws Exception {
        int rate = requireNonNull(trial.pace().jobsPerSecond());
        Tally tally = new Tally(trial.size());
        Recorder lateMicros = new Recorder(2);
        try (Sql sql = new Sql(trial.url());
                Contestant node = trial.open(Tuning.THROUGHPUT, 1, payload -> {
                    lateMicros.recordValue(Math.max(0, Micros.of(Instant.now()) - payload.micros()));
                    tally.ran(payload);
                })) {
            node.start();
            Instant began = Instant.now();
            FutureTask<Boolean> enqueuer = new FutureTask<>(() -> enqueue(node, trial.size(), rate, began));
            new Thread(enqueuer, "enqueuer").start();
            for (int second : sampleTimes(trial)) {
                Wait.until(began.plusSeconds(second));
                if (enqueuer.isDone()) {
                    enqueuer.get();
                }
                long backlog = (long) second * rate - (trial.size() - tally.notYetRun());
                Histogram late = lateMicros.getIntervalHistogram();
                for (Gauge gauge : Gauge.values()) {
                    Node.report(
                            gauge + "@" + second,
                            switch (gauge) {
                                case HEAP ->
                                    (Memory.heapAfterGc() - trial.size() / (double) Byte.SIZE) / 1e6; // Less the tally.
                                case BACKLOG -> (double) Math.max(0, backlog);
                                case LIVE_ROWS -> (double) sql.number("SELECT count(*) FROM tockwork_jobs");
                                case LIVE_BYTES -> sql.number("SELECT pg_total_relation_size('tockwork_jobs')") / 1e6;
                                case HISTORY_ROWS -> (double) sql.number("SELECT count(*) FROM tockwork_runs");
                                case HISTORY_BYTES ->
                                    sql.number("SELECT pg_total_relation_size('tockwork_runs')") / 1e6;
                                case P50 -> late.getValueAtPercentile(50) / 1e3;
                                case P99 -> late.getValueAtPercentile(99) / 1e3;
                            });
                }
            }
            enqueuer.get();
            tally.await();
            sql.awaitNone(node.anyUnfinishedJob());
        }
        tally.checkExactlyOnce();
        Node.announce("checked");
    }

    private static boolean enqueue(Contestant node, int size, int rate, Instant began) throws Exception {
        int batch = Math.min(Backlog.BATCH, rate / BATCHES_PER_SECOND);
        for (int from = 0; from < size; from += batch) {
            Instant due = began.plusNanos(from * 1_000_000_000L / rate);
            Wait.until(due);
            node.enqueueAll(IntStream.range(from, Math.min(size, from + batch))
                    .mapToObj(id -> Payload.of(id, due, Payload.USUAL_BYTES))
                    .toList());
        }
        return true;
    }
}
