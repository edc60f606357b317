package dev.tockwork.sql;

import dev.tockwork.StoreException;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.JobTable.Inserted;
import dev.tockwork.spi.NewJob;
import dev.tockwork.spi.Stages;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * The shortest ways to store jobs outside a caller's transaction. A lone job is written at once, and those that come
 * during a write share the next commit. Nobody is answered before that commit.
 */
final class Inserts<C> {
    /** A group fits in one statement, so that it is stored whole or not at all. */
    private static final int GROUP_JOBS = 200;

    private static final int GROUP_JOB_CHARS = 16_000;

    /** A taken key costs a bulk its work and the server's log a line, so it is risked no more often than this. */
    private static final long WARY_NANOS = TimeUnit.MINUTES.toNanos(1);

    private record Waiter(NewJob job, CompletableFuture<Optional<Inserted>> result) {}

    private final Transactions<C> transactions;
    private final Executor executor;
    private final Dialect dialect;
    private final Wakeups<C> wakeups;
    private final Groups<Waiter> groups = new Groups<>(GROUP_JOBS, this::write);
    private volatile long waryUntilNanos = System.nanoTime();

    Inserts(Transactions<C> transactions, Executor executor, Dialect dialect, Wakeups<C> wakeups) {
        this.transactions = transactions;
        this.executor = executor;
        this.dialect = dialect;
        this.wakeups = wakeups;
    }

    /** See {@link Database#insert}. */
    CompletableFuture<List<Inserted>> insert(List<NewJob> jobs) {
        if (jobs.size() != 1) {
            return dialect.tuned() && !jobs.isEmpty() && !wary() ? inBulk(jobs) : Stages.of(List.of());
        }
        NewJob job = jobs.get(0);
        return (mayShare(job) ? inGroup(job) : alone(job))
                .thenApply(row -> row.map(List::of).orElse(List.of()));
    }

    /** Writes now what is waiting for a group, and completes when that is done. */
    CompletableFuture<Void> flush() {
        return groups.flush();
    }

    private boolean wary() {
        return System.nanoTime() - waryUntilNanos < 0;
    }

    private CompletableFuture<List<Inserted>> inBulk(List<NewJob> jobs) {
        // A conflict has the transaction repeated, which then stores nothing.
        return transactions
                .<List<Inserted>>onPool(
                        Query.fitOneRequest(SqlJobs.NEW, jobs) ? Transactions.Mode.ONCE : Transactions.Mode.FULL,
                        sql -> wary()
                                ? Stages.of(List.of())
                                : new SqlJobs(sql).insertAll(jobs).whenComplete((rows, failure) -> {
                                    if (failure != null && Stages.is(StoreException.Kind.CONFLICT, failure)) {
                                        waryUntilNanos = System.nanoTime() + WARY_NANOS;
                                    }
                                }))
                .thenApply(rows -> {
                    wakeups.send(Hint.of(jobs, rows));
                    return rows;
                });
    }

    /** MySQL and H2 cannot refuse to wait for a key, and a job that waited would hold up its group. */
    private boolean mayShare(NewJob job) {
        return (job.key() == null || dialect.tuned() || dialect.embedded()) && SqlJobs.NEW.size(job) <= GROUP_JOB_CHARS;
    }

    private CompletableFuture<Optional<Inserted>> inGroup(NewJob job) {
        Waiter waiter = new Waiter(job, new CompletableFuture<>());
        groups.add(waiter);
        return waiter.result;
    }

    private void write(List<Waiter> group, Runnable written) {
        List<NewJob> jobs = group.stream().map(Waiter::job).toList();
        Stages.attempt(() -> jobs.size() == 1 ? alone(jobs.get(0)).thenApply(List::of) : together(jobs))
                .whenComplete((rows, failure) -> {
                    written.run();
                    Queue<Runnable> answers = new ConcurrentLinkedQueue<>();
                    IntStream.range(0, jobs.size())
                            .forEach(i -> answers.add(() -> Stages.forward(
                                    failure == null
                                            ? Stages.of(rows.get(i))
                                            : afterFailure(jobs.get(i), jobs.size(), failure),
                                    group.get(i).result)));
                    answer(answers);
                });
    }

    private CompletableFuture<Optional<Inserted>> afterFailure(NewJob job, int groupSize, Throwable failure) {
        return groupSize > 1 && worthRepeatingAlone(failure) ? alone(job) : CompletableFuture.failedFuture(failure);
    }

    /** After a lost reply the group may have been stored. Only a tuned group gives up on a lock sooner than a lone job. */
    private boolean worthRepeatingAlone(Throwable failure) {
        return Stages.cause(failure) instanceof StoreException e
                && e.kind() != StoreException.Kind.UNAVAILABLE
                && (e.kind() != StoreException.Kind.BUSY || dialect.tuned());
    }

    /** An answer runs its caller's code, which may block. So each thread that takes one summons another for the rest. */
    private void answer(Queue<Runnable> answers) {
        Runnable next = answers.poll();
        if (!answers.isEmpty()) {
            Stages.executeSurely(executor, () -> answer(answers));
        }
        for (; next != null; next = answers.poll()) {
            next.run();
        }
    }

    private CompletableFuture<List<Optional<Inserted>>> together(List<NewJob> jobs) {
        if (!dialect.tuned()) {
            return transactions.onPool(Transactions.Mode.FULL, sql -> sql.jobs().insert(jobs));
        }
        return transactions
                .withLink(link -> transactions.run(
                        link,
                        Transactions.Mode.BARE,
                        Duration.ZERO,
                        sql -> new SqlJobs(sql).insertWithoutWaiting(jobs)))
                .thenApply(rows -> {
                    wakeups.send(IntStream.range(0, jobs.size())
                            .boxed()
                            .flatMap(i -> rows.get(i).map(row -> Hint.of(jobs.get(i), row)).stream())
                            .toList());
                    return rows;
                });
    }

    private CompletableFuture<Optional<Inserted>> alone(NewJob job) {
        if (dialect.tuned()) {
            return wakeups.insert(job);
        }
        // Holding a key takes more than one write.
        Transactions.Mode mode =
                dialect.embedded() || job.key() != null ? Transactions.Mode.FULL : Transactions.Mode.BARE;
        return transactions.onPool(mode, sql -> sql.jobs().insert(List.of(job)).thenApply(rows -> rows.get(0)));
    }
}
