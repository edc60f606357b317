package dev.tockwork.engine;

import dev.tockwork.Transaction;
import dev.tockwork.engine.rules.Edit;
import dev.tockwork.spi.Database;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Work;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where a client's work runs: in transactions of its own, or in the caller's. */
final class Scope {
    private final Database<?> database;
    private final @Nullable Transaction transaction;
    private final Consumer<Collection<Hint>> announce;

    Scope(Database<?> database, @Nullable Transaction transaction, Consumer<Collection<Hint>> announce) {
        this.database = database;
        this.transaction = transaction;
        this.announce = announce;
    }

    <T> CompletableFuture<T> edit(Function<Edit, CompletableFuture<T>> steps) {
        return run(Edit.work(steps), database::transact).thenApply(this::announced);
    }

    /**
     * Tries {@code first}, which makes exactly one statement, and falls back on {@code steps} if it yields nothing. In a
     * caller's transaction the two are one piece of work, as every call there is.
     */
    <T> CompletableFuture<T> editOnceOr(
            Function<Edit, CompletableFuture<Optional<T>>> first, Function<Edit, CompletableFuture<T>> steps) {
        if (transaction != null) {
            return edit(edit ->
                    first.apply(edit).thenCompose(found -> found.map(Stages::of).orElseGet(() -> steps.apply(edit))));
        }
        return database.once(Edit.work(first))
                .thenCompose(result -> announced(result).map(Stages::of).orElseGet(() -> edit(steps)));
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
        announce.accept(
                transaction == null
                        ? result.hints()
                        : result.hints().stream()
                                .map(hint -> new Hint(hint.type(), hint.priority(), hint.dueAt(), false))
                                .toList());
        return result.value();
    }
}
