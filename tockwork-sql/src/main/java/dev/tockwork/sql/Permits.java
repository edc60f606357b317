package dev.tockwork.sql;

import dev.tockwork.spi.Stages;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** A fair semaphore that holds no thread while it waits. */
final class Permits {
    private final Executor executor;
    private final Deque<CompletableFuture<Boolean>> waiters = new ArrayDeque<>();
    private int free;

    Permits(int count, Executor executor) {
        free = count;
        this.executor = executor;
    }

    /** Runs {@code work} with a permit: on this thread if one is free, and otherwise later on the executor. */
    <T> CompletableFuture<T> with(Callable<CompletableFuture<T>> work) {
        return acquire().thenCompose(granted -> Stages.attempt(work).whenComplete((value, failure) -> release()));
    }

    private synchronized CompletableFuture<Boolean> acquire() {
        if (free > 0) {
            free--;
            return Stages.of(true);
        }
        CompletableFuture<Boolean> waiter = new CompletableFuture<>();
        waiters.add(waiter);
        return waiter;
    }

    private void release() {
        CompletableFuture<Boolean> next;
        synchronized (this) {
            next = waiters.poll();
            free += next == null ? 1 : 0;
        }
        if (next != null) {
            // Not on this stack, which a driver that completes at once would grow with each waiter.
            Stages.executeSurely(executor, () -> next.complete(true));
        }
    }
}
