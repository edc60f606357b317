package dev.tockwork.jdbc;

import dev.tockwork.spi.Stages;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The threads that make blocking calls. A JVM starts threads one at a time, so in a busy one that can take seconds, and
 * no caller waits for it here. After closing, work in flight runs on its caller, and so still gives its connection back.
 */
final class Threads implements Executor {
    private final BlockingQueue<Runnable> idle = new SynchronousQueue<>();
    private final ExecutorService pool =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 30, TimeUnit.SECONDS, idle, daemons("tockwork-jdbc"));
    private final ExecutorService starter = Executors.newSingleThreadExecutor(daemons("tockwork-jdbc-starter"));
    private final ExecutorService reserved = Executors.newSingleThreadExecutor(daemons("tockwork-jdbc-renewal"));

    private static ThreadFactory daemons(String name) {
        return Thread.ofPlatform().name(name).daemon().factory();
    }

    @Override
    public void execute(Runnable task) {
        if (!idle.offer(task)) {
            Stages.executeSurely(starter, () -> Stages.executeSurely(pool, task));
        }
    }

    /** One thread, which stays from its first task on. */
    Executor reserved() {
        return task -> Stages.executeSurely(reserved, task);
    }

    void close() {
        Stages.executeSurely(starter, pool::shutdown);
        starter.shutdown();
        reserved.shutdown();
    }
}
