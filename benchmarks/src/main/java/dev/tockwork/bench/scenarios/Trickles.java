package dev.tockwork.bench.scenarios;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.Job;
import dev.tockwork.JobType;
import dev.tockwork.Limit;
import dev.tockwork.Outcome;
import dev.tockwork.Tockwork;
import dev.tockwork.bench.contestants.Contestants;
import dev.tockwork.bench.contestants.Payload;
import dev.tockwork.bench.contestants.Setup;
import dev.tockwork.bench.harness.Node;
import dev.tockwork.bench.harness.Sql;
import dev.tockwork.bench.harness.Tally;
import dev.tockwork.bench.harness.Trial;
import dev.tockwork.bench.harness.Wait;
import dev.tockwork.jdbc.JdbcStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Drains a plain backlog while jobs of other types keep arriving, as they do in an application. */
final class Trickles {
    static final int TYPES = 10;
    private static final int PERIOD_MILLIS = 20;
    /** What arrives in half a second. */
    private static final int MOST_WAITING = TYPES * 500 / PERIOD_MILLIS;

    private Trickles() {}

    static void drain(Trial trial) throws Exception {
        Tally tally = new Tally(trial.size());
        LongAdder waiting = new LongAdder();
        List<JobType<Void>> others =
                IntStream.range(0, TYPES).mapToObj(Trickles::type).toList();
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        try (Sql sql = new Sql(trial.url());
                HikariDataSource pool = Setup.newPool(trial.url())) {
            Tockwork.Builder<?> builder = Tockwork.builder(JdbcStore.of(pool))
                    .handle(JobType.of("type-0", Payload.class), (payload, run) -> {
                        tally.ran(payload);
                        return Outcome.done();
                    });
            others.forEach(type -> builder.handle(type, (nothing, run) -> {
                waiting.decrement();
                return Outcome.done();
            }));
            try (Tockwork node = builder.build()) {
                List<Job<Void>> jobs = others.stream().map(JobType::job).toList();
                Future<?> arrivals = timer.scheduleAtFixedRate(
                        () -> waiting.add(node.enqueueAll(jobs).size()), 0, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
                Instant began = Instant.now();
                node.start();
                tally.await();
                if (!arrivals.cancel(false)) {
                    // It has failed, so this throws.
                    arrivals.get();
                }
                if (waiting.sum() > MOST_WAITING) {
                    throw new IllegalStateException("The backlog held up " + waiting + " jobs of the other types");
                }
                Node.report(
                        "rate",
                        trial.size() / Wait.secondsBetween(began, sql.awaitNone(Contestants.ANY_UNFINISHED_JOB)));
            }
        } finally {
            timer.shutdownNow();
        }
        tally.checkExactlyOnce();
    }

    /** Two of them are claimed only into free slots. */
    private static JobType<Void> type(int number) {
        JobType<Void> type = JobType.of("trickle-" + number);
        return switch (number) {
            case 0 -> type.atMostOnce();
            case 1 -> type.limit(Limit.none().rate(1000, Duration.ofSeconds(1)));
            default -> type;
        };
    }
}
