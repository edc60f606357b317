package dev.tockwork.bench.scenarios;

import static dev.tockwork.bench.contestants.Contestants.TOCKWORK;

import dev.tockwork.bench.harness.Lab;
import dev.tockwork.bench.harness.Metric;
import dev.tockwork.bench.harness.Reading;
import dev.tockwork.bench.harness.Scenario;
import dev.tockwork.bench.harness.Trial;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** What an idle node costs with very many schedules that are not due, against ten. */
final class IdleSchedules implements Scenario {
    /** The edges of a short observation catch a periodic statement or two more or less. */
    private static final double SAME_WITHIN_NOISE = 1.1;

    @Override
    public Plan plan() {
        return new Plan("idle-schedules", 1_000_000, List.of(), List.of(TOCKWORK));
    }

    @Override
    public List<Reading> measure(Trial trial, Lab lab) throws Exception {
        IdleCost ten = cost(trial.sized(10).on(lab.newDatabase()), lab);
        IdleCost all = cost(trial, lab);
        return List.of(
                Metric.cost("Ten idle schedules, statements/s").is(ten.statements()),
                Metric.cost("All idle schedules, statements/s").is(all.statements()),
                Metric.cost("Statements, all over ten")
                        .target(SAME_WITHIN_NOISE)
                        .is(all.statements() / ten.statements()),
                Metric.cost("Ten idle schedules, buffers/s").is(ten.buffers()),
                Metric.cost("All idle schedules, buffers/s").is(all.buffers()),
                Metric.cost("Ten idle schedules, node's CPU ms/s").is(ten.cpuMillis()),
                Metric.cost("All idle schedules, node's CPU ms/s").is(all.cpuMillis()));
    }

    private static IdleCost cost(Trial trial, Lab lab) throws Exception {
        Backlog.PLAIN.loadSchedules(trial, Instant.now().plus(Duration.ofHours(12)));
        return IdleCost.observe(trial, lab);
    }

    @Override
    public void node(Trial trial) throws Exception {
        IdleCost.idle(trial, 1);
    }
}
