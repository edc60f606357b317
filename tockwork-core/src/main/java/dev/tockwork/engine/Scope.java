package dev.tockwork.engine;

import dev.tockwork.Enqueued;
import dev.tockwork.Transaction;
import dev.tockwork.engine.rules.Edit;
import dev.tockwork.engine.rules.Enqueues;
import dev.tockwork.engine.rules.Workflows;
import dev.tockwork.spi.Database;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Work;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a client's work runs: in transactions of its own, or in the caller's. */
final class Scope {
    private final Database<?> database;
    private final @Nullable Transaction transaction;
    private final Hub hub;

    Scope(Database<?> database, @Nullable Transaction transaction, Hub hub) {
        this.database = database;
        this.transaction = transaction;
        this.hub = hub;
    }

    <T> CompletableFuture<T> edit(Function<Edit, CompletableFuture<T>> steps) {
        return run(Edit.work(steps), database::transact).thenApply(this::announced);
    }

    /** On its own, a job whose key is free takes the store's shortest way. */
    CompletableFuture<Enqueued> enqueue(Enqueues.Request request) {
        Supplier<CompletableFuture<Enqueued>> inFull =
                () -> edit(edit -> Workflows.enqueue(edit, List.of(request))).thenApply(results -> results.get(0));
        if (transaction != null
                || request.lifetime() != null
                || !request.parents().isEmpty()) {
            return inFull.get();
        }
        return database.insert(request.job()).thenCompose(inserted -> {
            if (inserted.isEmpty()) {
                return inFull.get();
            }
            hub.tellNode(List.of(Hint.of(request.job(), inserted.get())));
            return Stages.of(new Enqueued(inserted.get().id(), Enqueued.Status.CREATED));
        });
    }

    <T> CompletableFuture<T> read(Work<T> work) {
        return run(work, database::read);
    }

    /** For steps that use an edit's view of the rows, and change nothing. */
    <T> CompletableFuture<T> view(Function<Edit, CompletableFuture<T>> steps) {
        return read(Edit.work(steps)).thenApply(Edit.Result::value);
    }

    private <T> CompletableFuture<T> run(Work<T> work, Function<Work<T>, CompletableFuture<T>> onItsOwn) {
        return transaction == null ? onItsOwn.apply(work) : database.join(transaction, work);
    }

    private <T> T announced(Edit.Result<T> result) {
        hub.announce(
                transaction == null
                        ? result.hints()
                        : result.hints().stream()
                                .map(hint -> new Hint(hint.type(), hint.tag(), hint.priority(), hint.dueAt(), false))
                                .toList());
        return result.value();
    }
}
