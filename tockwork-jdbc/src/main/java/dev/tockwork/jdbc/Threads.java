package dev.tockwork.jdbc;

import dev.tockwork.spi.Stages;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TransferQueue;

/**
 * The threads that make blocking calls. A JVM starts threads one at a time, so in a busy one that can take seconds. No
 * caller waits for it here: a task that finds no idle thread goes to the first that comes free or is started.
 */
final class Threads implements Executor {
    private final TransferQueue<Runnable> waiting = new Waiting();
    private final ExecutorService pool =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 30, TimeUnit.SECONDS, waiting, daemons("tockwork-jdbc"));
    private final ExecutorService starter = Executors.newSingleThreadExecutor(daemons("tockwork-jdbc-starter"));

    /** Refuses the pool's own offers unless a thread is idle, and so makes it grow. */
    private static final class Waiting extends LinkedTransferQueue<Runnable> {
        private static final long serialVersionUID = 1;

        @Override
        public boolean offer(Runnable task) {
            return tryTransfer(task);
        }
    }

    private static ThreadFactory daemons(String name) {
        return Thread.ofPlatform().name(name).daemon().factory();
    }

    @Override
    public void execute(Runnable task) {
        if (!waiting.tryTransfer(task)) {
            waiting.add(task);
            Stages.executeSurely(starter, () -> addThreadFor(task));
        }
    }

    private void addThreadFor(Runnable task) {
        try {
            Stages.outlastFullMemory(() -> {
                if (waiting.contains(task)) {
                    pool.execute(() -> {});
                }
            });
        } catch (RejectedExecutionException closed) {
            // Work in flight must still get to give its connection back.
            if (waiting.remove(task)) {
                task.run();
            }
        }
    }

    void close() {
        Stages.executeSurely(starter, pool::shutdown);
        starter.shutdown();
    }
}
