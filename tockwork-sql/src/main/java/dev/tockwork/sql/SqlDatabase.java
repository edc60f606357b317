package dev.tockwork.sql;

import dev.tockwork.Transaction;
import dev.tockwork.spi.AdoptedTransaction;
import dev.tockwork.spi.Database;
import dev.tockwork.spi.HandlerTransaction;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.NewJob;
import dev.tockwork.spi.NodeStore;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Work;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** An open SQL store. */
final class SqlDatabase<C> implements Database<C> {
    private static final int FLUSH_SECONDS = 1;

    private final Driver<C> driver;
    private final boolean strictSnapshots;
    private final Statements statements;
    private final Transactions<C> transactions;
    private final Wakeups<C> wakeups;
    private final Inserts<C> inserts;
    private volatile boolean closed;

    SqlDatabase(Driver<C> driver, Statements statements, Transactions<C> transactions, boolean strictSnapshots) {
        this.driver = driver;
        this.strictSnapshots = strictSnapshots;
        this.statements = statements;
        this.transactions = transactions;
        wakeups = new Wakeups<>(transactions, statements.options);
        inserts = new Inserts<>(transactions, driver.executor(), statements.dialect, wakeups);
    }

    @Override
    public boolean embedded() {
        return statements.dialect.embedded();
    }

    @Override
    public boolean tuned() {
        return statements.dialect.tuned();
    }

    @Override
    public <T> CompletableFuture<T> transact(Work<T> work) {
        return whileOpen(() -> transactions.onPool(Transactions.Mode.FULL, work::run));
    }

    @Override
    public <T> CompletableFuture<T> read(Work<T> work) {
        return whileOpen(() -> transactions.onPool(Transactions.Mode.READ, work::run));
    }

    @Override
    public <T> CompletableFuture<T> once(Work<T> work) {
        return whileOpen(() -> transactions.onPool(Transactions.Mode.ONCE, work::run));
    }

    @Override
    public CompletableFuture<List<JobTable.Inserted>> insert(List<NewJob> jobs) {
        return whileOpen(() -> inserts.insert(jobs));
    }

    @Override
    public CompletableFuture<Optional<String>> sweepKeys(String after) {
        return statements.dialect.mysql()
                ? whileOpen(() ->
                        transactions.onPool(Transactions.Mode.FULL, sql -> new MysqlKeys(sql, sql.jobs()).sweep(after)))
                : Stages.of(Optional.empty());
    }

    @Override
    public <T> CompletableFuture<T> join(Transaction transaction, Work<T> work) {
        return whileOpen(() -> driver.join(transaction, session -> {
            // On a server the opening would change the caller's settings. On SQLite it only takes the write lock.
            CompletableFuture<Void> opened =
                    embedded() ? session.script(statements.script("transaction.open")) : Stages.done();
            return opened.thenCompose(_ -> AllOrNothing.run(
                    session,
                    statements.dialect,
                    strictSnapshots,
                    guarded -> work.run(new SqlTables(guarded, statements, statements.dialect.mysql()))));
        }));
    }

    @Override
    public CompletableFuture<HandlerTransaction<C>> begin() {
        // SQLite waits for its lock in native code. On a virtual thread that would take a carrier from the lock's
        // holder.
        return embedded() ? transactions.offload(this::beginHere) : beginHere();
    }

    private CompletableFuture<HandlerTransaction<C>> beginHere() {
        return driver.connect()
                .thenCompose(link -> Stages.always(
                        Stages.attempt(() -> {
                                    link.limitWait(Transactions.POOL_LIMIT);
                                    return transactions.beginForHandler(link);
                                })
                                .thenApply(_ -> new ForHandler(link)),
                        failure -> failure.isPresent()
                                ? giveBack(link, Transactions.breaksLink(failure))
                                : Stages.done()));
    }

    @Override
    public CompletableFuture<AdoptedTransaction> adopt(Transaction transaction) {
        String restart = statements.has("transaction.restart") ? statements.script("transaction.restart") + ";\n" : "";
        return transactions
                .openForHandler(opening -> driver.join(transaction, session -> session.script(restart + opening)))
                .thenApply(_ -> new AdoptedTransaction() {
                    @Override
                    public CompletableFuture<Boolean> finish(Work<Boolean> last) {
                        return Stages.attempt(() -> driver.join(transaction, session -> afterHandler(session, last)));
                    }

                    @Override
                    public CompletableFuture<Void> release() {
                        return Stages.quietly(Stages.attempt(
                                () -> transactions.undoSettings(script -> driver.afterEnd(transaction, script))));
                    }

                    @Override
                    public void abort() {
                        driver.abort(transaction);
                    }
                });
    }

    /** The handler is done, so our settings can no longer get in its way. */
    private CompletableFuture<Boolean> afterHandler(Session session, Work<Boolean> last) {
        String opening = statements.script("transaction.resume", Transactions.POOL_LIMIT);
        if (tuned()) {
            return last.run(new SqlTables(new DeferredOpening(session, opening), statements));
        }
        return session.script(opening).thenCompose(_ -> last.run(new SqlTables(session, statements)));
    }

    private CompletableFuture<Void> giveBack(Link<C> link, boolean broken) {
        return broken ? link.close(true) : transactions.afterEnd(link).thenCompose(_ -> link.close(false));
    }

    @Override
    public CompletableFuture<Void> awaitFreeConnection() {
        return transactions.offload(() -> driver.connect().thenCompose(link -> link.close(false)));
    }

    @Override
    public CompletableFuture<NodeStore> attach(Consumer<Hint> listener) {
        return SqlNodeStore.attach(driver, transactions, statements.dialect, link -> wakeups.listen(link, listener));
    }

    @Override
    public void announce(Collection<Hint> hints) {
        if (tuned() && !closed) {
            wakeups.send(hints);
        }
    }

    @Override
    public CompletableFuture<Void> close() {
        closed = true;
        return Stages.quietly(
                        inserts.flush().thenCompose(_ -> wakeups.flushed()).orTimeout(FLUSH_SECONDS, TimeUnit.SECONDS))
                .thenRun(driver::close);
    }

    private <T> CompletableFuture<T> whileOpen(Callable<CompletableFuture<T>> call) {
        return closed
                ? CompletableFuture.failedFuture(new IllegalStateException("This Tockwork instance is closed"))
                : Stages.attempt(call);
    }

    private final class ForHandler implements HandlerTransaction<C> {
        private final Link<C> link;
        private volatile boolean broken;

        ForHandler(Link<C> link) {
            this.link = link;
        }

        @Override
        public C connection() {
            return link.connection();
        }

        @Override
        public Transaction transaction() {
            return link.transaction();
        }

        @Override
        public CompletableFuture<Boolean> finish(Work<Boolean> last) {
            CompletableFuture<Boolean> finished = Stages.attempt(() -> {
                link.limitWait(Transactions.POOL_LIMIT);
                return afterHandler(link, last)
                        .thenCompose(owned -> (owned ? link.commit() : link.rollback()).thenApply(_ -> owned));
            });
            return Stages.always(finished, failure -> failure.isPresent() ? rollback() : giveBack(link, false));
        }

        @Override
        public CompletableFuture<Void> rollback() {
            return Stages.quietly(Stages.always(
                    Stages.attempt(() -> {
                        link.limitWait(Transactions.POOL_LIMIT);
                        return link.rollback();
                    }),
                    failure -> {
                        broken = failure.isPresent();
                        return giveBack(link, broken);
                    }));
        }

        @Override
        public boolean broken() {
            return broken;
        }

        @Override
        public void abort() {
            link.cancel();
            link.close(true);
        }
    }
}
