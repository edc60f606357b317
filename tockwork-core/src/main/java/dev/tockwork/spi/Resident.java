package dev.tockwork.spi;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * One daemon thread that stays until it is closed. A JVM starts threads one at a time, which in a busy one can take longer
 * than a lease. So work that cannot wait runs on a resident, or has one start its threads.
 */
public final class Resident implements Executor {
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final ThreadPoolExecutor thread;

    public Resident(String name) {
        thread = new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().name(name).daemon().factory());
    }

    /** Starts the thread now, which the first task would otherwise wait for. */
    public void start() {
        thread.prestartCoreThread();
    }

    @Override
    public void execute(Runnable task) {
        thread.execute(task);
    }

    /** Wraps a task that has nobody to report to, so that it tries again for as long as memory is short. */
    public static Runnable outlastingFullMemory(Runnable task) {
        return () -> {
            while (true) {
                try {
                    task.run();
                    return;
                } catch (OutOfMemoryError full) {
                    LockSupport.parkNanos(RETRY_NANOS);
                }
            }
        };
    }

    /** Refuses new tasks. The thread ends after those that it has. */
    public void close() {
        thread.shutdown();
    }

    /** Closes, with one task after all the others. */
    public void closeAfter(Runnable last) {
        Stages.executeSurely(thread, last);
        close();
    }
}
