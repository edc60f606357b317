package dev.tockwork.sql;

import dev.tockwork.StoreException;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Work;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs work as transactions of our own, and again after a deadlock or while an embedded database is busy. */
final class Transactions<C> {
    /** For work on a connection from the pool, which may have to wait for a caller's locks. */
    static final Duration POOL_LIMIT = Duration.ofMinutes(2);

    private static final Duration BUSY_LIMIT = Duration.ofSeconds(30);
    private static final int CONFLICT_RETRIES = 10;
    /** Bounds the threads that a blocking driver needs. */
    private static final int POOL_CALLS = 64;

    /** What work needs of its transaction. */
    enum Mode {
        /** Any number of statements. */
        FULL,
        /** One statement, on the tuned path. */
        ONCE,
        /** One statement that is right at any isolation level, and so spares an idle database the setting of one. */
        LEAN,
        /** The same, with a plan that needs none of our settings either. */
        BARE,
        /** Statements that only read, each on its own. */
        READ
    }

    /** Like {@link Work}, with the statements of this package in reach. */
    interface Steps<T> {
        CompletableFuture<T> run(SqlTables sql);
    }

    private final Driver<C> driver;
    private final Statements statements;
    private final Permits poolCalls;
    /** SQLite's own waiting is by polling, under which a busy writer starves the others. Ours is in turn. */
    private final Permits writer;

    Transactions(Driver<C> driver, Statements statements) {
        this.driver = driver;
        this.statements = statements;
        poolCalls = new Permits(POOL_CALLS, driver.executor());
        writer = new Permits(1, driver.executor());
    }

    static boolean breaksLink(Optional<Throwable> failure) {
        return failure.filter(e -> Stages.is(StoreException.Kind.UNAVAILABLE, e))
                .isPresent();
    }

    /** Moves to a thread on which the driver may be called. */
    <T> CompletableFuture<T> offload(Callable<CompletableFuture<T>> call) {
        return offload(driver.executor(), call);
    }

    static <T> CompletableFuture<T> offload(Executor thread, Callable<CompletableFuture<T>> call) {
        return Stages.done().thenComposeAsync(_ -> Stages.attempt(call), thread);
    }

    <T> CompletableFuture<T> onPool(Mode mode, Steps<T> steps) {
        return withLink(link -> run(link, mode, POOL_LIMIT, steps));
    }

    /** A wait for a lock that outlasts the limit fails as busy, and costs no connection. */
    <T> CompletableFuture<T> waitingAtMost(Duration limit, Steps<T> steps) {
        String opening = isolated(statements.script("transaction.open_to_wait", limit));
        return withLink(link -> inTransaction(link, opening, limit, steps));
    }

    <T> CompletableFuture<T> withLink(Function<Link<C>, CompletableFuture<T>> use) {
        return poolCalls.with(() -> offload(() -> driver.connect()
                .thenCompose(link -> Stages.always(
                        Stages.attempt(() -> {
                            link.limitWait(POOL_LIMIT.plusSeconds(1));
                            return use.apply(link);
                        }),
                        failure -> link.close(breaksLink(failure))))));
    }

    <T> CompletableFuture<T> run(Link<C> link, Mode mode, Duration limit, Steps<T> steps) {
        Dialect dialect = statements.dialect;
        boolean needsNoOpening = mode == Mode.READ || (mode == Mode.LEAN && !dialect.embedded());
        if (mode == Mode.BARE || (needsNoOpening && !dialect.tuned())) {
            return retrying(limit, () -> steps.run(new SqlTables(link, statements)));
        }
        String opening = statements.script("transaction.open", limit);
        if (!dialect.tuned() || mode == Mode.FULL) {
            return inTransaction(link, isolated(opening), limit, steps);
        }
        Session alone = new Alone(link, mode == Mode.ONCE ? statements.script("transaction.isolation") : null, opening);
        return retrying(limit, () -> steps.run(new SqlTables(alone, statements)));
    }

    <T> CompletableFuture<T> inTransaction(Link<C> link, String opening, Duration limit, Steps<T> steps) {
        AtomicBoolean repeated = new AtomicBoolean();
        return retrying(
                limit,
                () -> inTurn(
                        repeated.getAndSet(true),
                        () -> Stages.always(
                                orRollBack(
                                        link,
                                        () -> link.begin(opening)
                                                .thenCompose(_ -> steps.run(new SqlTables(link, statements)))
                                                .thenCompose(
                                                        value -> link.commit().thenApply(_ -> value))),
                                failure -> breaksLink(failure) ? Stages.done() : afterEnd(link))));
    }

    /** Undoes the settings that have outlived a transaction, or else destroys the connection. Never fails. */
    CompletableFuture<Void> afterEnd(Link<C> link) {
        return Stages.attempt(() -> undoSettings(link::script)).exceptionallyCompose(failure -> link.close(true));
    }

    CompletableFuture<Void> undoSettings(Function<String, CompletableFuture<Void>> run) {
        return statements.has("transaction.close") ? run.apply(statements.script("transaction.close")) : Stages.done();
    }

    /** Opens a transaction and leaves it open. On SQLite our turn ends here, or the handler could not use a client. */
    CompletableFuture<Void> beginForHandler(Link<C> link) {
        return openForHandler(opening -> orRollBack(link, () -> link.begin(opening)));
    }

    /** Has {@code open} run the script with which a handler's transaction starts. */
    CompletableFuture<Void> openForHandler(Function<String, CompletableFuture<Void>> open) {
        String opening = statements.dialect.embedded()
                ? statements.script("transaction.open")
                : isolated(
                        statements.script("transaction.open_for_handler", statements.options.idleTransactionTimeout()));
        return retrying(POOL_LIMIT, () -> inTurn(false, () -> open.apply(opening)));
    }

    /** The script, after what makes its transaction READ COMMITTED. */
    String isolated(String opening) {
        return statements.has("transaction.isolation")
                ? statements.script("transaction.isolation") + ";\n" + opening
                : opening;
    }

    private <T> CompletableFuture<T> orRollBack(Link<C> link, Callable<CompletableFuture<T>> call) {
        return Stages.always(
                Stages.attempt(call),
                failure -> failure.isEmpty() || breaksLink(failure) ? Stages.done() : link.rollback());
    }

    /** H2 ends some deadlocks only by timing all sides out, and side by side they would meet again. */
    private <T> CompletableFuture<T> inTurn(boolean repeated, Callable<CompletableFuture<T>> call) {
        return statements.dialect.embedded() || (repeated && statements.dialect == Dialect.H2)
                ? writer.with(call)
                : Stages.attempt(call);
    }

    <T> CompletableFuture<T> retrying(Duration limit, Callable<CompletableFuture<T>> call) {
        return retrying(System.nanoTime() + Math.min(limit.toNanos(), BUSY_LIMIT.toNanos()), 0, call);
    }

    private <T> CompletableFuture<T> retrying(long deadlineNanos, int retries, Callable<CompletableFuture<T>> call) {
        return Stages.attempt(call).exceptionallyCompose(failure -> {
            boolean again = Stages.is(StoreException.Kind.BUSY, failure)
                    ? System.nanoTime() - deadlineNanos < 0
                    : Stages.is(StoreException.Kind.CONFLICT, failure) && retries < CONFLICT_RETRIES;
            if (!again) {
                return CompletableFuture.failedFuture(failure);
            }
            long pause = ThreadLocalRandom.current().nextLong(1L << Math.min(retries + 1, 6));
            return Stages.done()
                    .thenComposeAsync(
                            _ -> retrying(deadlineNanos, retries + 1, call),
                            CompletableFuture.delayedExecutor(
                                    pause,
                                    TimeUnit.MILLISECONDS,
                                    task -> Stages.executeSurely(driver.executor(), task)));
        });
    }

    /** A session whose every statement is a transaction. */
    private record Alone(Link<?> link, @Nullable String isolation, String opening) implements Session {
        @Override
        public <R> CompletableFuture<List<R>> run(String sql, List<Object[]> arguments, Function<Row, R> reader) {
            List<R> rows = new ArrayList<>();
            return Stages.each(
                            arguments,
                            set -> link.runAlone(isolation, opening, sql, set, reader)
                                    .thenAccept(rows::addAll))
                    .thenApply(_ -> rows);
        }

        @Override
        public CompletableFuture<Void> script(String sql) {
            return link.script(sql);
        }
    }
}
