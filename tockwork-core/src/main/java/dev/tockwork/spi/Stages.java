package dev.tockwork.spi;

import dev.tockwork.StoreException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Control flow over futures. */
public final class Stages {
    private Stages() {}

    public static CompletableFuture<Void> done() {
        return CompletableFuture.allOf();
    }

    public static <T> CompletableFuture<T> of(T value) {
        return CompletableFuture.completedFuture(value);
    }

    /** Calls {@code step}, and turns what it throws into a failed future. */
    public static <T> CompletableFuture<T> attempt(Callable<CompletableFuture<T>> step) {
        try {
            return step.call();
        } catch (Throwable e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Runs {@code step} on each item in turn. */
    public static <T> CompletableFuture<Void> each(Iterable<T> items, Function<T, CompletableFuture<?>> step) {
        Iterator<T> rest = items.iterator();
        return repeat(rest::hasNext, () -> step.apply(rest.next()));
    }

    /** Runs {@code step} for as long as {@code more} says so, without growing the stack when steps complete at once. */
    public static CompletableFuture<Void> repeat(BooleanSupplier more, Supplier<CompletableFuture<?>> step) {
        while (more.getAsBoolean()) {
            CompletableFuture<?> pending = step.get();
            if (!pending.isDone() || pending.isCompletedExceptionally()) {
                return pending.thenCompose(_ -> repeat(more, step));
            }
        }
        return done();
    }

    /** Like {@code finally}: {@code cleanUp} is given the failure, if any, and cannot change the result. */
    public static <T> CompletableFuture<T> always(
            CompletableFuture<T> work, Function<Optional<Throwable>, CompletableFuture<?>> cleanUp) {
        return work.handle((value, failure) -> Optional.ofNullable(failure).map(Stages::cause))
                .thenCompose(failure -> quietly(cleanUp.apply(failure)))
                .thenCompose(_ -> work);
    }

    /** Completes when {@code work} does, but never fails. */
    public static CompletableFuture<Void> quietly(CompletableFuture<?> work) {
        return work.handle((value, failure) -> true).thenRun(() -> {});
    }

    /** Has {@code to} end as {@code from} does. */
    public static <T> void forward(CompletableFuture<T> from, CompletableFuture<T> to) {
        from.whenComplete((value, failure) -> complete(to, value, failure));
    }

    /** For a task that must not be lost: it runs here if the executor has stopped, or the JVM has no thread to give. */
    public static void executeSurely(Executor executor, Runnable task) {
        try {
            executor.execute(task);
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            task.run();
        }
    }

    /** With the failure, or if that is null with the value. */
    public static <T> void complete(CompletableFuture<T> future, T value, @Nullable Throwable failure) {
        if (failure == null) {
            future.complete(value);
        } else {
            future.completeExceptionally(failure);
        }
    }

    /** The exception itself, without the wrapper that futures add. */
    public static Throwable cause(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    /** Whether the database failed in this way. */
    public static boolean is(StoreException.Kind kind, Throwable failure) {
        return cause(failure) instanceof StoreException e && e.kind() == kind;
    }

    /** Blocks for the result, and throws the failure as a blocking method would have. */
    public static <T> T await(CompletionStage<T> stage) {
        try {
            return stage.toCompletableFuture().join();
        } catch (CompletionException e) {
            Throwable cause = cause(e);
            if (cause instanceof StoreException store) {
                // A fresh one shows the caller's stack, not that of a driver thread.
                throw new StoreException(store.kind(), store.getMessage(), store.getCause());
            }
            throw cause instanceof RuntimeException unchecked ? unchecked : e;
        }
    }

    /** Consecutive slices of at most {@code size} items. */
    public static <T> List<List<T>> slices(List<T> items, int size) {
        List<List<T>> slices = new ArrayList<>();
        for (int from = 0; from < items.size(); from += size) {
            slices.add(items.subList(from, Math.min(items.size(), from + size)));
        }
        return slices;
    }
}
