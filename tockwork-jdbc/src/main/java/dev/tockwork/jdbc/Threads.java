package dev.tockwork.jdbc;

import dev.tockwork.spi.Resident;
import dev.tockwork.spi.Stages;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TransferQueue;

/**
 * The threads that make blocking calls. No caller waits for one to start: a task that finds no idle thread
 * goes to the first that comes free or is started.
 */
final class Threads implements Executor {
    private final TransferQueue<Runnable> waiting = new Waiting();
    private final ExecutorService pool = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            30,
            TimeUnit.SECONDS,
            waiting,
            Thread.ofPlatform().name("tockwork-jdbc").daemon().factory());
    private final Resident starter = new Resident("tockwork-jdbc-starter");

    /** Refuses the pool's own offers unless a thread is idle, and so makes it grow. */
    private static final class Waiting extends LinkedTransferQueue<Runnable> {
        private static final long serialVersionUID = 1;

        @Override
        public boolean offer(Runnable task) {
            return tryTransfer(task);
        }
    }

    @Override
    public void execute(Runnable task) {
        if (!waiting.tryTransfer(task)) {
            waiting.add(task);
            Stages.executeSurely(starter, Resident.outlastingFullMemory(() -> addThreadFor(task)));
        }
    }

    private void addThreadFor(Runnable task) {
        try {
            if (waiting.contains(task)) {
                pool.execute(() -> {});
            }
        } catch (RejectedExecutionException closed) {
            // Work in flight must still get to give its connection back.
            if (waiting.remove(task)) {
                task.run();
            }
        }
    }

    void close() {
        starter.closeAfter(pool::shutdown);
    }
}
