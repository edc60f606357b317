package dev.tockwork.sql;

import dev.tockwork.StoreException;
import dev.tockwork.spi.Stages;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A connection that a node keeps for itself, and the queue of work for it. A connection that breaks is replaced. A lane
 * may also borrow from the pool while work is waiting, but no work ever waits for the pool while its own connection is
 * free.
 */
final class Lane<C> {
    private final Driver<C> driver;
    private final Transactions<C> transactions;
    private final Executor thread;
    private final Duration limit;
    private final boolean borrows;
    private final Function<Link<C>, CompletableFuture<Void>> prepare;
    private final Deque<Task<?>> queue = new ArrayDeque<>();
    private @Nullable Link<C> own;
    private boolean busy;
    private boolean borrowing;
    private volatile CompletableFuture<?> lastBorrow = Stages.done();
    private boolean closing;
    private boolean closed;

    private record Task<T>(Transactions.Mode mode, Transactions.Steps<T> steps, CompletableFuture<T> result) {}

    /** {@code thread} is for its own connection, and {@code limit} for each statement. */
    Lane(
            Driver<C> driver,
            Transactions<C> transactions,
            Executor thread,
            Duration limit,
            boolean borrows,
            Function<Link<C>, CompletableFuture<Void>> prepare) {
        this.driver = driver;
        this.transactions = transactions;
        this.thread = thread;
        this.limit = limit;
        this.borrows = borrows;
        this.prepare = prepare;
    }

    /** Makes this the lane's own connection, once it has been prepared within this limit for each statement. */
    CompletableFuture<Link<C>> adopt(Link<C> link, Duration patience) {
        return Stages.always(
                Stages.attempt(() -> {
                            limitWait(link, patience);
                            return prepare.apply(link);
                        })
                        .thenApply(_ -> {
                            limitWait(link, limit);
                            return keep(link);
                        }),
                failure -> failure.isPresent() ? link.close(true) : Stages.done());
    }

    private synchronized Link<C> keep(Link<C> link) {
        if (closed) {
            throw closedError();
        }
        own = link;
        return link;
    }

    synchronized boolean connected() {
        return own != null;
    }

    /** Starts to replace a broken connection, unless that is under way. */
    synchronized void reconnect() {
        if (own == null && !busy) {
            submit(Transactions.Mode.READ, sql -> Stages.done());
        }
    }

    <T> CompletableFuture<T> submit(Transactions.Mode mode, Transactions.Steps<T> steps) {
        Task<T> task = new Task<>(mode, steps, new CompletableFuture<>());
        synchronized (this) {
            if (closed) {
                return CompletableFuture.failedFuture(closedError());
            }
            queue.add(task);
        }
        dispatch();
        return task.result;
    }

    private void dispatch() {
        Task<?> task = null;
        boolean borrow = false;
        synchronized (this) {
            if (!busy && !queue.isEmpty()) {
                busy = true;
                task = queue.remove();
            }
            if (borrows && !borrowing && !closing && own != null && !queue.isEmpty()) {
                borrowing = true;
                borrow = true;
            }
        }
        if (task != null) {
            runOnOwn(task);
        }
        if (borrow) {
            borrow();
        }
    }

    private <T> void runOnOwn(Task<T> task) {
        Transactions.offload(
                        thread,
                        () -> ownLink()
                                .thenCompose(link -> Stages.always(
                                        Stages.attempt(() -> transactions.run(link, task.mode, limit, task.steps)),
                                        failure -> release(link, Transactions.breaksLink(failure)))))
                .whenComplete((value, failure) -> {
                    synchronized (this) {
                        busy = false;
                    }
                    Stages.complete(task.result, value, failure);
                    dispatch();
                });
    }

    private CompletableFuture<Link<C>> ownLink() {
        Link<C> link;
        synchronized (this) {
            link = own;
        }
        return link != null ? Stages.of(link) : driver.connect().thenCompose(fresh -> adopt(fresh, limit));
    }

    private CompletableFuture<Void> release(Link<C> link, boolean broken) {
        if (!broken) {
            return Stages.done();
        }
        synchronized (this) {
            own = null;
        }
        return link.close(true);
    }

    /** Takes a task only once it has the connection, and gives that back after one. */
    private void borrow() {
        lastBorrow = transactions
                .offload(() -> driver.connect()
                        .thenCompose(link -> Stages.always(
                                Stages.attempt(() -> {
                                    limitWait(link, limit);
                                    Task<?> task = poll();
                                    return task == null ? Stages.done() : runOnBorrowed(link, task);
                                }),
                                failure -> link.close(Transactions.breaksLink(failure)))))
                .whenComplete((done, failure) -> {
                    synchronized (this) {
                        borrowing = false;
                    }
                    if (failure == null) {
                        dispatch();
                    }
                });
    }

    private <T> CompletableFuture<Void> runOnBorrowed(Link<C> link, Task<T> task) {
        return Stages.attempt(() -> transactions.run(link, task.mode, limit, task.steps))
                .whenComplete((value, failure) -> Stages.complete(task.result, value, failure))
                .thenRun(() -> {});
    }

    private synchronized @Nullable Task<?> poll() {
        return closing ? null : queue.poll();
    }

    /** A little longer than the server's own limit, whose error says more. */
    private static void limitWait(Link<?> link, Duration limit) {
        link.limitWait(limit.plusMillis(500));
    }

    /** Gives work in flight a moment to end. A connection that is still in use after that is destroyed. */
    CompletableFuture<Void> close() {
        synchronized (this) {
            // What follows must queue for the lane's own connection, to tell when that is idle.
            closing = true;
        }
        CompletableFuture<Void> idle =
                connected() ? submit(Transactions.Mode.READ, sql -> Stages.done()) : Stages.done();
        return Stages.quietly(CompletableFuture.allOf(idle, lastBorrow).orTimeout(1, TimeUnit.SECONDS))
                .thenCompose(_ -> closeNow());
    }

    private CompletableFuture<Void> closeNow() {
        Link<C> link;
        boolean inUse;
        List<Task<?>> waiting;
        synchronized (this) {
            closed = true;
            link = own;
            own = null;
            inUse = busy;
            waiting = List.copyOf(queue);
            queue.clear();
        }
        waiting.forEach(task -> task.result.completeExceptionally(closedError()));
        return link == null ? Stages.done() : transactions.offload(() -> link.close(inUse));
    }

    private static StoreException closedError() {
        return new StoreException(StoreException.Kind.UNAVAILABLE, "The node has stopped", null);
    }
}
