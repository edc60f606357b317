package dev.tockwork.bench.scenarios;

import static dev.tockwork.bench.contestants.Contestants.DB_SCHEDULER;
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
import dev.tockwork.bench.harness.Wait;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;

/** From kill -9 of a node that runs a young job until a second node, already running, starts that job again. */
record Failover(Plan plan, Metric metric, Tuning tuning) implements Scenario {
    /** Quartz is the only peer here: on their defaults, db-scheduler waits 30 minutes and JobRunr over one. */
    static Failover onDefaults() {
        return new Failover(
                new Plan("failover", 0, oursAnd(QUARTZ), List.of()),
                Metric.cost("kill -9 to restart, default heartbeats, s").targetRatio(0.5),
                Tuning.LATENCY);
    }

    /** JobRunr is left out: its heartbeat cannot be under 5 seconds, and it waits for four. */
    static Failover tuned() {
        return new Failover(
                new Plan("failover-tuned", 0, List.of(), oursAnd(DB_SCHEDULER, QUARTZ)),
                Metric.cost("kill -9 to restart, peers' heartbeats at 1 s, s"),
                Tuning.RECOVERY);
    }

    @Override
    public List<Reading> measure(Trial trial, Lab lab) throws Exception {
        try (Contestant client = trial.openClient(1)) {
            client.enqueue(Payload.now(0));
        }
        try (Node victim = lab.launch(trial)) {
            victim.await("running");
            try (Node survivor = lab.launch(trial)) {
                survivor.await("ready");
                // The result depends on where between two heartbeats the kill falls, so each round picks another place.
                Thread.sleep(1_000 + new SplittableRandom(trial.round()).nextInt(5_000));
                double killed = System.currentTimeMillis() / 1e3;
                victim.kill();
                double seconds = survivor.await("running") - killed;
                if (seconds < 0) {
                    throw new IllegalStateException("The job was started again while its first node was alive");
                }
                return List.of(metric.is(seconds));
            }
        }
    }

    @Override
    public void node(Trial trial) throws Exception {
        trial.open(tuning, 1, payload -> {
                    Node.announce("running");
                    Wait.until(Instant.now().plus(Wait.LIMIT));
                })
                .start();
        Node.announce("ready");
    }
}
