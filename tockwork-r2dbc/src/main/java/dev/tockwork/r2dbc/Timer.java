package dev.tockwork.r2dbc;

import dev.tockwork.StoreException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/** The driver's one thread. Reactor's shared ones will not do: busy handlers would hold up a renewal there. */
final class Timer implements Executor {
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(1, task -> {
        Thread created = new Thread(task, "tockwork-r2dbc");
        created.setDaemon(true);
        return created;
    });

    Timer() {
        thread.setRemoveOnCancelPolicy(true);
        thread.setKeepAliveTime(2, TimeUnit.SECONDS);
    }

    @Override
    public void execute(Runnable task) {
        thread.execute(task);
    }

    /** Lets the thread end, which until now it must not: a renewal cannot wait for it to be started again. */
    void close() {
        thread.allowCoreThreadTimeOut(true);
    }

    /** The work's result or, if that is late, a failure that follows a call of {@code giveUp}. */
    <T> CompletableFuture<T> limit(CompletableFuture<T> work, Duration limit, String awaited, Runnable giveUp) {
        CompletableFuture<T> result = new CompletableFuture<>();
        AtomicBoolean decided = new AtomicBoolean();
        Future<?> alarm = thread.schedule(
                () -> {
                    if (!decided.getAndSet(true)) {
                        giveUp.run();
                        String message = "Waited " + limit.toMillis() + " ms for " + awaited;
                        result.completeExceptionally(new StoreException(
                                StoreException.Kind.UNAVAILABLE, message, new TimeoutException(message)));
                    }
                },
                limit.toNanos(),
                TimeUnit.NANOSECONDS);
        work.whenComplete((value, failure) -> {
            if (!decided.getAndSet(true)) {
                alarm.cancel(false);
                result.completeAsync(work::join, Runnable::run);
            }
        });
        return result;
    }
}
