package dev.tockwork.bench.scenarios;

import dev.tockwork.bench.contestants.Tuning;
import dev.tockwork.bench.harness.Lab;
import dev.tockwork.bench.harness.Node;
import dev.tockwork.bench.harness.Sql;
import dev.tockwork.bench.harness.StatementCounter;
import dev.tockwork.bench.harness.Trial;
import java.time.Duration;

/**
 * What a node with nothing to do costs each second. Statements are counted on the wire, and buffers are the pages of the
 * scheduler's tables and indexes that the server touched.
 */
record IdleCost(double statements, double buffers, double cpuMillis) {
    private static final Duration START_UP = Duration.ofSeconds(3);
    private static final String BUFFERS = """
            SELECT coalesce(sum(heap_blks_hit + heap_blks_read + coalesce(idx_blks_hit + idx_blks_read, 0)), 0)
            FROM pg_statio_user_tables""";

    /** The driver's half. */
    static IdleCost observe(Trial trial, Lab lab) throws Exception {
        try (Sql sql = new Sql(trial.url());
                StatementCounter wire = new StatementCounter(trial.url());
                Node node = lab.launch(trial.on(wire.url()))) {
            node.await("ready");
            Thread.sleep(START_UP.toMillis());
            long buffers = sql.number(BUFFERS);
            double cpu = node.cpuMillis();
            long statements = wire.count();
            double seconds = trial.seconds();
            Thread.sleep(trial.seconds() * 1_000L);
            IdleCost cost = new IdleCost(
                    (wire.count() - statements) / seconds,
                    (sql.number(BUFFERS) - buffers) / seconds,
                    (node.cpuMillis() - cpu) / seconds);
            node.finish();
            return cost;
        }
    }

    /** The node's half. Peers poll as they do where their punctuality is measured. */
    static void idle(Trial trial, int types) throws Exception {
        trial.open(Tuning.LATENCY, types, Trial::unexpected).start();
        Node.announce("ready");
    }
}
