package dev.tockwork.bench.scenarios;

import static dev.tockwork.bench.contestants.Contestants.DB_SCHEDULER;
import static dev.tockwork.bench.contestants.Contestants.JOBRUNR;
import static dev.tockwork.bench.contestants.Contestants.QUARTZ;
import static dev.tockwork.bench.contestants.Contestants.oursAnd;

import dev.tockwork.bench.harness.Lab;
import dev.tockwork.bench.harness.Metric;
import dev.tockwork.bench.harness.Reading;
import dev.tockwork.bench.harness.Scenario;
import dev.tockwork.bench.harness.Trial;
import java.util.List;

/** The statements that a node with many job types and no jobs sends. */
final class Idle implements Scenario {
    @Override
    public Plan plan() {
        return new Plan("idle", 0, List.of(), oursAnd(DB_SCHEDULER, QUARTZ, JOBRUNR));
    }

    @Override
    public List<Reading> measure(Trial trial, Lab lab) throws Exception {
        return List.of(Metric.cost("Idle node with " + Backlog.MANY_TYPES + " job types, statements/s")
                .target(5)
                .is(IdleCost.observe(trial, lab).statements()));
    }

    @Override
    public void node(Trial trial) throws Exception {
        IdleCost.idle(trial, Backlog.MANY_TYPES);
    }
}
