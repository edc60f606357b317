package dev.tockwork.bench.scenarios;

import static dev.tockwork.bench.contestants.Contestants.DB_SCHEDULER;
import static dev.tockwork.bench.contestants.Contestants.oursAnd;

import dev.tockwork.bench.contestants.Contestant;
import dev.tockwork.bench.contestants.Payload;
import dev.tockwork.bench.contestants.Tuning;
import dev.tockwork.bench.harness.Lab;
import dev.tockwork.bench.harness.Metric;
import dev.tockwork.bench.harness.Node;
import dev.tockwork.bench.harness.Reading;
import dev.tockwork.bench.harness.Scenario;
import dev.tockwork.bench.harness.Sql;
import dev.tockwork.bench.harness.Trial;
import dev.tockwork.bench.harness.Wait;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Many threads enqueue one job at a time, on the pool of the node that runs those jobs meanwhile. */
final class ConcurrentEnqueue implements Scenario {
    private static final int THREADS = 16;

    @Override
    public Plan plan() {
        return new Plan("enqueue-threads", 30_000, List.of(), oursAnd(DB_SCHEDULER));
    }

    @Override
    public List<Reading> measure(Trial trial, Lab lab) throws Exception {
        try (Node node = lab.launch(trial)) {
            List<Reading> readings = List.of(
                    Metric.rate(THREADS + " threads enqueueing singly, stored jobs/s")
                            .is(node.await("stored")),
                    Metric.rate(THREADS + " threads enqueueing singly, completed jobs/s")
                            .is(node.await("completed")));
            node.finish();
            return readings;
        }
    }

    @Override
    public void node(Trial trial) throws Exception {
        Tally tally = new Tally(trial.size());
        AtomicInteger ids = new AtomicInteger();
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try (Sql sql = new Sql(trial.url());
                Contestant node = trial.open(Tuning.THROUGHPUT, 1, tally::ran)) {
            node.start();
            Callable<Boolean> producer = () -> {
                for (int id = ids.getAndIncrement(); id < trial.size(); id = ids.getAndIncrement()) {
                    node.enqueue(Payload.now(id));
                }
                return true;
            };
            Instant began = Instant.now();
            for (Future<Boolean> result : threads.invokeAll(Collections.nCopies(THREADS, producer))) {
                result.get();
            }
            Node.report("stored", trial.size() / Wait.secondsBetween(began, Instant.now()));
            tally.await();
            Node.report("completed", trial.size() / Wait.secondsBetween(began, sql.awaitNone(node.anyUnfinishedJob())));
        }
        tally.checkExactlyOnce();
    }
}
