package dev.tockwork.engine.node;

import java.lang.management.ManagementFactory;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import jdk.management.VirtualThreadSchedulerMXBean;

/**
 * A virtual thread for each task. These are not time-sliced, so a handler that computes or spins keeps its carrier, and
 * as many of them as there are cores would hold up every other job, and their own stop. So when a probe finds no carrier,
 * the JVM's scheduler is lent one more for each busy worker, until they are done.
 */
final class VirtualWorkers implements Executor {
    private static final Executor SOON = CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS, Runnable::run);

    private final ExecutorService threads = Executors.newThreadPerTaskExecutor(
            Thread.ofVirtual().name("tockwork-worker").factory());
    private final Set<Thread> working = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean watching = new AtomicBoolean();
    private int lent;

    @Override
    public void execute(Runnable task) {
        threads.execute(() -> {
            enlist();
            try {
                task.run();
            } finally {
                working.remove(Thread.currentThread());
            }
        });
    }

    /** Refuses new tasks. Those that run are still watched. */
    void shutdown() {
        threads.shutdown();
    }

    private void enlist() {
        try {
            working.add(Thread.currentThread());
        } catch (OutOfMemoryError full) {
            // The task must run all the same.
            return;
        }
        watch();
    }

    private void watch() {
        if (!watching.get() && watching.compareAndSet(false, true)) {
            try {
                Thread probe = Thread.startVirtualThread(() -> {});
                SOON.execute(() -> judge(probe));
            } catch (OutOfMemoryError full) {
                // The next task tries again.
                watching.set(false);
            }
        }
    }

    private void judge(Thread probe) {
        try {
            int busy = (int) working.stream()
                    .filter(thread -> thread.getState() == Thread.State.RUNNABLE)
                    .count();
            if (probe.isAlive()) {
                lend(busy);
                // The scheduler starts a carrier only when a task enters an empty queue, and a new thread picks another
                // queue.
                Thread.ofPlatform().daemon().start(() -> Thread.startVirtualThread(() -> {}));
            } else {
                lend(Math.min(lent, busy));
            }
        } finally {
            watching.set(false);
            if (!working.isEmpty() || lent > 0) {
                watch();
            }
        }
    }

    private void lend(int carriers) {
        if (carriers != lent) {
            // Other nodes of this JVM lend too.
            synchronized (VirtualWorkers.class) {
                VirtualThreadSchedulerMXBean scheduler =
                        ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
                scheduler.setParallelism(Math.max(1, scheduler.getParallelism() + carriers - lent));
            }
            lent = carriers;
        }
    }
}
