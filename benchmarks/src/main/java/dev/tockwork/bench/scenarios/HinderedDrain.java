package dev.tockwork.bench.scenarios;

import static dev.tockwork.bench.contestants.Contestants.OURS;

import dev.tockwork.bench.contestants.Contestant;
import dev.tockwork.bench.harness.Lab;
import dev.tockwork.bench.harness.Metric;
import dev.tockwork.bench.harness.Node;
import dev.tockwork.bench.harness.Reading;
import dev.tockwork.bench.harness.Relay;
import dev.tockwork.bench.harness.Scenario;
import dev.tockwork.bench.harness.Sql;
import dev.tockwork.bench.harness.Trial;
import java.time.Duration;
import java.util.List;

/**
 * A drain with something in its way, as a share of a plain drain of the same size. The two run one after the other,
 * and swap places in each round.
 */
record HinderedDrain(Plan plan, String label, double target, boolean byDefault, Rate rate, Half half)
        implements Scenario {
    private static final int SIZE = 500_000;
    private static final int FUTURE_JOBS_PER_JOB = 20;
    private static final Duration ROUND_TRIP = Duration.ofMillis(1);

    /** Loads the trial's database and drains it, and returns the jobs per second. */
    interface Rate {
        double measure(Trial trial, Lab lab) throws Exception;
    }

    /** What the nodes do that are launched under this scenario's name. */
    interface Half {
        void run(Trial trial) throws Exception;
    }

    private static HinderedDrain of(String name, String label, double target, Rate rate, Half half) {
        return new HinderedDrain(new Plan(name, SIZE, List.of(), OURS), label, target, true, rate, half);
    }

    private static HinderedDrain of(String name, String label, double target, Rate rate) {
        return of(name, label, target, rate, Drain.plain()::node);
    }

    private static Rate draining(Backlog backlog) {
        return (trial, lab) -> {
            backlog.load(trial);
            return lab.run(trial, "rate");
        };
    }

    private HinderedDrain takingLong(int size) {
        return new HinderedDrain(new Plan(plan.name(), size, List.of(), OURS), label, target, false, rate, half);
    }

    static HinderedDrain delayed() {
        return of("drain-delay", "with 1 ms added to each round trip", 0.7, (trial, lab) -> {
            Backlog.PLAIN.load(trial);
            try (Relay relay = Relay.delaying(trial.url(), ROUND_TRIP)) {
                return lab.run(trial.on(relay.url()), "rate");
            }
        });
    }

    static HinderedDrain manyTypes() {
        return of(
                "drain-types",
                "of " + Backlog.MANY_TYPES + " job types",
                0.7,
                draining(Backlog.OF_MANY_TYPES),
                trial -> Node.report("rate", Backlog.OF_MANY_TYPES.drain(trial, payload -> {})));
    }

    static HinderedDrain besideTrickles() {
        return of(
                "drain-trickles",
                "while jobs of " + Trickles.TYPES + " other types arrive",
                0.7,
                draining(Backlog.PLAIN),
                Trickles::drain);
    }

    static HinderedDrain onFourNodes() {
        return of(
                "drain-nodes",
                "on " + Cluster.NODES + " nodes",
                0.7,
                (trial, lab) -> trial.size() / Cluster.drain(trial, lab).seconds(),
                trial -> Cluster.node(trial, payload -> {}));
    }

    static HinderedDrain besideFutureJobs() {
        return of("drain-future", "beside " + FUTURE_JOBS_PER_JOB + " times as many future jobs", 0.8, (trial, lab) -> {
                    long future = (long) FUTURE_JOBS_PER_JOB * trial.size();
                    try (Sql sql = Backlog.emptyTables(trial)) {
                        LargeTables.addFutureJobs(sql, future);
                        double rate = Drain.plainRate(trial, lab);
                        if (sql.number("SELECT count(*) FROM tockwork_jobs") != future) {
                            throw new IllegalStateException("Not all the future jobs are left");
                        }
                        return rate;
                    }
                })
                .takingLong(SIZE);
    }

    /** The tables are analysed with this many rows, and are neither analysed nor vacuumed again. */
    static HinderedDrain staleStatistics(String name, int rows) {
        return of(name, "with statistics from " + rows + " rows", 0.8, (trial, lab) -> {
            try (Sql sql = Backlog.emptyTables(trial);
                    Contestant client = trial.openClient(1)) {
                LargeTables.addFutureJobs(sql, rows);
                LargeTables.addExpiredRuns(sql, rows);
                Sql.settle(trial.url());
                sql.execute(sql.text(
                        "SELECT string_agg('ALTER TABLE ' || relname || ' SET (autovacuum_enabled = off)', ';')"
                                + " FROM pg_stat_user_tables"));
                Backlog.PLAIN.enqueue(client, trial.size());
                sql.execute("CHECKPOINT");
            }
            return lab.run(trial, "rate");
        });
    }

    static HinderedDrain underOldSnapshot() {
        return of("drain-snapshot", "with an old snapshot held open", 0.7, (trial, lab) -> {
                    Backlog.PLAIN.load(trial);
                    try (Sql snapshot = Sql.holdingSnapshot(trial.url())) {
                        double rate = lab.run(trial, "rate");
                        snapshot.checkSnapshotHeld();
                        return rate;
                    }
                })
                .takingLong(1_500_000);
    }

    @Override
    public List<Reading> measure(Trial trial, Lab lab) throws Exception {
        boolean plainFirst = trial.round() % 2 == 1;
        double first = alone(plainFirst ? Drain::plainRate : rate, trial, lab);
        double second = alone(plainFirst ? rate : Drain::plainRate, trial, lab);
        double plain = plainFirst ? first : second;
        double hindered = plainFirst ? second : first;
        return List.of(
                Metric.rate("Plain drain, jobs/s").is(plain),
                Metric.rate("Drain " + label + ", jobs/s").is(hindered),
                Metric.rate("Share of the plain rate").target(target).is(hindered / plain));
    }

    /** Drops the database afterwards, so that vacuuming it does not fall into the other drain. */
    private static double alone(Rate rate, Trial trial, Lab lab) throws Exception {
        try (Lab own = lab.another()) {
            return rate.measure(trial.on(own.newDatabase()), own);
        }
    }

    @Override
    public void node(Trial trial) throws Exception {
        half.run(trial);
    }
}
