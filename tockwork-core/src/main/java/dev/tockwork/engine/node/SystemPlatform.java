package dev.tockwork.engine.node;

import dev.tockwork.spi.Platform;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Real time and real threads. The loop is not a daemon, so a started node keeps its JVM alive. */
public final class SystemPlatform implements Platform {
    private static final Logger LOG = LoggerFactory.getLogger(SystemPlatform.class);

    private final ScheduledThreadPoolExecutor loop = new ScheduledThreadPoolExecutor(
            1,
            Thread.ofPlatform().name("tockwork-loop").daemon(false).factory(),
            // Replies that come after the node has stopped.
            new ThreadPoolExecutor.DiscardPolicy());
    private final VirtualWorkers workers = new VirtualWorkers();
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();

    public SystemPlatform() {
        loop.setRemoveOnCancelPolicy(true);
        loop.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public Executor loop() {
        return task -> loop.execute(logged(task));
    }

    @Override
    public Runnable schedule(long delayNanos, Runnable task) {
        ScheduledFuture<?> timer = loop.schedule(logged(task), delayNanos, TimeUnit.NANOSECONDS);
        return () -> timer.cancel(false);
    }

    @Override
    public Executor workers() {
        // A thread inherits its loader from whichever thread happened to need it first.
        return task -> workers.execute(() -> {
            Thread.currentThread().setContextClassLoader(loader);
            task.run();
        });
    }

    @Override
    public void close() {
        loop.shutdown();
        workers.shutdown();
    }

    /** The executor would keep a failure to itself. */
    private static Runnable logged(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                LOG.error("The engine failed unexpectedly", e);
            }
        };
    }
}
