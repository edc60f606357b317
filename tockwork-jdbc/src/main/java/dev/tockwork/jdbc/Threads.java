package dev.tockwork.jdbc;

import dev.tockwork.spi.Resident;
import dev.tockwork.spi.Stages;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The threads that make blocking calls. No caller waits for one to start: a task that finds no idle thread goes to the
 * first that comes free or is started.
 */
final class Threads implements Executor {
    /** It wakes the thread that came last, so that those of a burst get to expire. */
    private final BlockingQueue<Runnable> idle = new SynchronousQueue<>();

    private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
    private final ExecutorService pool = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            30,
            TimeUnit.SECONDS,
            idle,
            Thread.ofPlatform().name("tockwork-jdbc").daemon().factory());
    private final Resident starter = new Resident("tockwork-jdbc-starter");
    private final Runnable addThread = Resident.outlastingFullMemory(this::addThread);

    @Override
    public void execute(Runnable task) {
        boolean taken = idle.offer(() -> {
            task.run();
            runWaiting();
        });
        if (!taken) {
            waiting.add(task);
            Stages.executeSurely(starter, addThread);
        }
    }

    /** Once for each task that waits, though the thread may take another's. */
    private void addThread() {
        try {
            if (!waiting.isEmpty()) {
                pool.execute(this::runWaiting);
            }
        } catch (RejectedExecutionException closed) {
            // Work in flight must still get to give its connection back.
            runWaiting();
        }
    }

    private void runWaiting() {
        for (Runnable task = waiting.poll(); task != null; task = waiting.poll()) {
            task.run();
        }
    }

    void close() {
        starter.closeAfter(pool::shutdown);
    }
}
