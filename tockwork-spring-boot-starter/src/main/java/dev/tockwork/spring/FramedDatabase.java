package dev.tockwork.spring;

import dev.tockwork.Transaction;
import dev.tockwork.spi.AdoptedTransaction;
import dev.tockwork.spi.Database;
import dev.tockwork.spi.HandlerTransaction;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.NewJob;
import dev.tockwork.spi.NodeStore;
import dev.tockwork.spi.Store;
import dev.tockwork.spi.Work;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** A database whose handlers get their transactions from Spring. All else is left to the store. */
record FramedDatabase<C>(Database<?> database, Function<Database<?>, CompletableFuture<HandlerTransaction<C>>> opener)
        implements Database<C> {
    static <C> Store<C> store(Store<?> store, Function<Database<?>, CompletableFuture<HandlerTransaction<C>>> opener) {
        return migrate -> store.open(migrate).thenApply(database -> new FramedDatabase<>(database, opener));
    }

    @Override
    public CompletableFuture<HandlerTransaction<C>> begin() {
        return opener.apply(database);
    }

    @Override
    public boolean embedded() {
        return database.embedded();
    }

    @Override
    public boolean tuned() {
        return database.tuned();
    }

    @Override
    public <T> CompletableFuture<T> transact(Work<T> work) {
        return database.transact(work);
    }

    @Override
    public <T> CompletableFuture<T> read(Work<T> work) {
        return database.read(work);
    }

    @Override
    public <T> CompletableFuture<T> once(Work<T> work) {
        return database.once(work);
    }

    @Override
    public CompletableFuture<List<JobTable.Inserted>> insert(List<NewJob> jobs) {
        return database.insert(jobs);
    }

    @Override
    public CompletableFuture<Optional<String>> sweepKeys(String after) {
        return database.sweepKeys(after);
    }

    @Override
    public <T> CompletableFuture<T> join(Transaction transaction, Work<T> work) {
        return database.join(transaction, work);
    }

    @Override
    public CompletableFuture<AdoptedTransaction> adopt(Transaction transaction) {
        return database.adopt(transaction);
    }

    @Override
    public CompletableFuture<Void> awaitFreeConnection() {
        return database.awaitFreeConnection();
    }

    @Override
    public CompletableFuture<NodeStore> attach(Consumer<Hint> listener) {
        return database.attach(listener);
    }

    @Override
    public void announce(Collection<Hint> hints) {
        database.announce(hints);
    }

    @Override
    public CompletableFuture<Void> close() {
        return database.close();
    }
}
