package dev.tockwork.bench.scenarios;

import static dev.tockwork.bench.contestants.Contestants.DB_SCHEDULER;
import static dev.tockwork.bench.contestants.Contestants.oursAnd;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.Client;
import dev.tockwork.Job;
import dev.tockwork.JobType;
import dev.tockwork.Tockwork;
import dev.tockwork.Workflow;
import dev.tockwork.bench.contestants.Payload;
import dev.tockwork.bench.contestants.Setup;
import dev.tockwork.bench.harness.Lab;
import dev.tockwork.bench.harness.Metric;
import dev.tockwork.bench.harness.Node;
import dev.tockwork.bench.harness.Reading;
import dev.tockwork.bench.harness.Scenario;
import dev.tockwork.bench.harness.Sql;
import dev.tockwork.bench.harness.Trial;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.spi.Stages;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/** A drain of jobs that wait for each other, against db-scheduler's drain of as many plain ones. */
public record Flow(String name, String label, BiConsumer<Client, List<Job<Payload>>> load) implements Scenario {
    private static final int KEYS = 10_000;
    private static final JobType<Payload> TYPE = JobType.of("type-0", Payload.class);

    static Flow interleavedKeys() {
        return keys("keys", "dealt out in turn", (index, size) -> index % KEYS);
    }

    static Flow groupedKeys() {
        return keys("keys-grouped", "one key after another", (index, size) -> (int) ((long) index * KEYS / size));
    }

    private static Flow keys(String name, String how, IntBinaryOperator key) {
        return new Flow(
                name,
                "One at a time for each of 10,000 keys, " + how,
                (client, jobs) -> Stages.slices(
                                IntStream.range(0, jobs.size())
                                        .mapToObj(i ->
                                                jobs.get(i).exclusion("customer-" + key.applyAsInt(i, jobs.size())))
                                        .toList(),
                                Backlog.BATCH)
                        .forEach(client::enqueueAll));
    }

    static Flow fanOut() {
        return new Flow("fan-out", "Fan-out with a join", (client, jobs) -> client.enqueueWorkflow(fanOut(jobs)));
    }

    /** The first job, then all the others at once, then the last. */
    public static Workflow fanOut(List<Job<Payload>> jobs) {
        Workflow workflow = new Workflow().step("root", jobs.get(0));
        List<String> parts = new ArrayList<>();
        for (int i = 1; i < jobs.size() - 1; i++) {
            parts.add("part-" + i);
            workflow.step("part-" + i, jobs.get(i), "root");
        }
        return workflow.step("join", jobs.getLast(), parts);
    }

    @Override
    public Plan plan() {
        return new Plan(name, 100_000, oursAnd(DB_SCHEDULER), List.of());
    }

    @Override
    public List<Reading> measure(Trial trial, Lab lab) throws Exception {
        if (trial.scheduler().equals(DB_SCHEDULER)) {
            Backlog.PLAIN.load(trial);
        } else {
            loadOurs(trial);
        }
        return List.of(Metric.rate(label + ", jobs/s").targetRatio(1).is(lab.run(trial, "rate")));
    }

    private void loadOurs(Trial trial) throws Exception {
        try (HikariDataSource pool = Setup.newPool(trial.url())) {
            try (Tockwork client = Tockwork.builder(JdbcStore.of(pool)).build()) {
                load.accept(
                        client,
                        IntStream.range(0, trial.size())
                                .mapToObj(id -> Payload.of(id, Instant.now(), Payload.USUAL_BYTES))
                                .map(payload -> TYPE.with(payload).key(payload.key()))
                                .toList());
            }
        }
        Sql.settle(trial.url());
    }

    @Override
    public void node(Trial trial) throws Exception {
        Node.report("rate", Backlog.PLAIN.drain(trial, payload -> {}));
    }
}
