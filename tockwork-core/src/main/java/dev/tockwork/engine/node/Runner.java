package dev.tockwork.engine.node;

import dev.tockwork.Outcome;
import dev.tockwork.Run;
import dev.tockwork.engine.rules.Ending;
import dev.tockwork.engine.rules.ErrorText;
import dev.tockwork.spi.Adapter;
import dev.tockwork.spi.Database;
import dev.tockwork.spi.HandlerTransaction;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/** Calls a job's handler, on a worker. */
final class Runner<C> {
    private static final String OPEN = "open a transaction for a handler";
    private static final long NO_CONNECTION_DELAY = 250_000;

    private final Context node;
    private final Database<C> database;
    private final Map<String, Binding<?, C>> bindings;
    private final ConnectionGate gate;
    private final Executor workers;
    /** Endings log, call listeners and take locks, none of which may happen on an event loop. */
    private final Executor endings;

    Runner(Context node, Database<C> database, Map<String, Binding<?, C>> bindings, ConnectionGate gate) {
        this.node = node;
        this.database = database;
        this.bindings = bindings;
        this.gate = gate;
        // A connection that arrives after the node has stopped must still go back.
        workers = task -> Stages.executeSurely(node.platform.workers(), task);
        endings = new SerialExecutor(workers);
    }

    /** The future never fails. For a blocking handler it is usually complete on return. */
    CompletableFuture<Ending> run(Attempt attempt, String payload) {
        return Stages.attempt(
                        () -> run(attempt, Objects.requireNonNull(bindings.get(attempt.kind.type.name())), payload))
                .exceptionally(failure -> Verdicts.threw(attempt, Stages.cause(failure), node, span(attempt)));
    }

    // The payload is null only for a type that has none.
    @SuppressWarnings({"unchecked", "NullAway"})
    private <T> CompletableFuture<Ending> run(Attempt attempt, Binding<T, C> binding, String json) {
        T payload;
        try {
            payload = (T) node.services.decode(json, binding.type().payloadType());
        } catch (Exception e) {
            return Stages.of(ending(attempt, Outcome.giveUp("The payload cannot be read: " + ErrorText.of(e))));
        }
        Run run = new RunView(attempt, node, null);
        return switch (binding) {
            case Binding.Plain<T, C> plain ->
                call(attempt, run, () -> plain.handler().handle(payload, run));
            case Binding.Adapted<T, C> adapted ->
                call(attempt, run, () -> ((Adapter<Object>) adapted.adapter()).run(attempt.prepared, run));
            case Binding.Transactional<T, C> transactional ->
                awayFromItsThread(inTransaction(
                        attempt, (within, connection) -> transactional.handler().handle(payload, within, connection)));
        };
    }

    private CompletableFuture<Ending> call(Attempt attempt, Run run, Callable<CompletionStage<Outcome>> handler) {
        return Stages.attempt(() -> {
            CompletableFuture<Outcome> outcome = Objects.requireNonNull(
                            attempt.interruptibly(() -> node.settings
                                    .observers()
                                    .around(attempt, run, () -> cancellable(attempt, handler.call()))),
                            "An interceptor returned null")
                    .toCompletableFuture();

            return awayFromItsThread(outcome)
                    .thenApply(value -> ending(attempt, Objects.requireNonNull(value, "The handler returned null")));
        });
    }

    /** A stop goes to the handler's own stage, since cancelling one that an interceptor derived would not reach it. */
    private static CompletableFuture<Outcome> cancellable(Attempt attempt, CompletionStage<Outcome> stage) {
        CompletableFuture<Outcome> outcome =
                Objects.requireNonNull(stage, "The handler returned null").toCompletableFuture();
        if (!outcome.isDone()) {
            attempt.onStop(() -> outcome.cancel(true));
        }
        return outcome;
    }

    private interface TransactionBody<C> {
        CompletionStage<Outcome> run(Run run, C connection) throws Exception;
    }

    private CompletableFuture<Ending> inTransaction(Attempt attempt, TransactionBody<C> body) {
        CompletableFuture<HandlerTransaction<C>> opening = Stages.attempt(database::begin);
        return onWorker(opening, () -> {
            node.execute(() -> {
                if (!opening.isCompletedExceptionally()) {
                    node.outage.succeeded(OPEN);
                }
                gate.opened(attempt);
            });
            if (opening.isCompletedExceptionally()) {
                opening.whenComplete(
                        (none, failure) -> node.execute(() -> node.outage.stumbled(OPEN, Stages.cause(failure))));
                // The handler was never called, so this is not the job's failure.
                return Stages.of(Ending.handedBack(NO_CONNECTION_DELAY));
            }
            HandlerTransaction<C> transaction = opening.join();
            if (attempt.stopReason() != null || attempt.tooLate(node.nanos())) {
                // The wait for a connection outlasted the claim, the job's expiry or its place under a rate.
                return transaction.rollback().thenApply(_ -> Ending.handedBack(NO_CONNECTION_DELAY));
            }
            // An interrupt does not reach a handler that waits for the database, and its locks must go at once.
            // That can hang while a network is down, and must not hold up the handler's own actions on a stop.
            attempt.onStop(database.embedded() ? transaction::abort : () -> workers.execute(transaction::abort));
            Run run = new RunView(attempt, node, transaction.transaction());
            CompletableFuture<Ending> handled = call(attempt, run, () -> body.run(run, transaction.connection()));
            CompletableFuture<Ending> ended = onWorker(handled, () -> conclude(attempt, transaction, handled));
            Function<Throwable, Ending> failed = failure -> transaction.broken()
                    ? Verdicts.disconnected(attempt, Stages.cause(failure), NO_CONNECTION_DELAY, node, span(attempt))
                    : Verdicts.threw(attempt, Stages.cause(failure), node, span(attempt));
            return ended.isDone() ? ended.exceptionally(failed) : ended.exceptionallyAsync(failed, endings);
        });
    }

    /** A handler that was stopped may have returned with half of its writes made, so that never commits. */
    private CompletableFuture<Ending> conclude(
            Attempt attempt, HandlerTransaction<C> transaction, CompletableFuture<Ending> handled) {
        if (handled.isCompletedExceptionally() || handled.join().kind() != Ending.Kind.DONE) {
            return rollBack(attempt, transaction).thenCompose(_ -> handled);
        }
        if (attempt.stopReason() != null) {
            return rollBack(attempt, transaction).thenApply(_ -> {
                throw new CancellationException("Its transaction was rolled back");
            });
        }
        return commit(attempt, transaction, handled.join());
    }

    /** A stopped handler may still be writing on another thread, and after a mere rollback that would autocommit. */
    private CompletableFuture<Void> rollBack(Attempt attempt, HandlerTransaction<C> transaction) {
        if (attempt.stopReason() != null) {
            transaction.abort();
        }
        return transaction.rollback();
    }

    private CompletableFuture<Ending> commit(Attempt attempt, HandlerTransaction<C> transaction, Ending done) {
        List<Hint> hints = new ArrayList<>();
        return transaction
                .finish(tables -> Settler.finishOwn(node, tables, attempt, done).thenApply(result -> {
                    hints.addAll(result.hints());
                    return result.value();
                }))
                .thenApply(committed -> {
                    attempt.committed = committed;
                    node.services.announce(hints);
                    return committed
                            ? done
                            : Verdicts.interrupted(attempt, Attempt.Stop.LEASE, node.settings.name(), span(attempt));
                });
    }

    /** Stays on this worker if it can, so that a blocking handler's whole transaction has one thread. */
    private CompletableFuture<Ending> onWorker(CompletableFuture<?> before, Supplier<CompletableFuture<Ending>> next) {
        return before.isDone() ? next.get() : Stages.quietly(before).thenComposeAsync(_ -> next.get(), workers);
    }

    /** Frees the thread that completes a stage. One worker serves them all, however many complete at once. */
    private <T> CompletableFuture<T> awayFromItsThread(CompletableFuture<T> stage) {
        return stage.isDone() ? stage : Stages.quietly(stage).thenComposeAsync(_ -> stage, endings);
    }

    private Ending ending(Attempt attempt, Outcome outcome) {
        return Verdicts.returned(attempt, outcome, node, span(attempt));
    }

    private Ending.Span span(Attempt attempt) {
        return attempt.span(node.nanos());
    }
}
