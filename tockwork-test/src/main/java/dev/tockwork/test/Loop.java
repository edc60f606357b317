package dev.tockwork.test;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashSet;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs everything of a kit's nodes one thing at a time, which is what makes a test repeatable: first the engine's tasks,
 * then its due timers, then a worker. It is idle when none is left and each activity has ended or used up the patience.
 */
final class Loop {
    /** A longer gap between two looks means that the machine stalled, which is not the handlers' doing. */
    private static final long LONGEST_LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private static final ThreadLocal<Activity> WORKER = new ThreadLocal<>();

    private record Timer(long atNanos, long order, Runnable task) {}

    private final VirtualTime time;
    private final BooleanSupplier timeMustPass;
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private final NavigableSet<Timer> timers =
            new TreeSet<>(Comparator.comparingLong(Timer::atNanos).thenComparingLong(Timer::order));
    private final Queue<Runnable> work = new ArrayDeque<>();
    private final Set<Activity> activities = new HashSet<>();
    private final ExecutorService workers = Executors.newCachedThreadPool(task -> daemon(task, "tockwork-test-worker"));
    private final Thread thread = daemon(this::run, "tockwork-test-loop");
    private long patienceNanos = TimeUnit.SECONDS.toNanos(1);
    private long timersSet;
    private boolean idle;
    private boolean stopped;
    private @Nullable Throwable failure;

    /** Whenever it would be idle but {@code timeMustPass}, it moves on to the next timer by itself. */
    Loop(VirtualTime time, BooleanSupplier timeMustPass) {
        this.time = time;
        this.timeMustPass = timeMustPass;
    }

    private static Thread daemon(Runnable task, String name) {
        Thread daemon = new Thread(task, name);
        daemon.setDaemon(true);
        return daemon;
    }

    void start() {
        thread.start();
    }

    synchronized void stop() {
        stopped = true;
        workers.shutdownNow();
        notifyAll();
    }

    synchronized void patience(Duration patience) {
        patienceNanos = patience.toNanos();
    }

    synchronized Duration patience() {
        return Duration.ofNanos(patienceNanos);
    }

    boolean isCurrentThread() {
        return Thread.currentThread() == thread;
    }

    /** Null unless this thread is a worker. */
    @Nullable
    Activity currentWorker() {
        return WORKER.get();
    }

    void execute(Runnable task) {
        change(() -> tasks.add(task));
    }

    void executeOnWorker(Runnable task) {
        change(() -> work.add(task));
    }

    synchronized Runnable schedule(long delayNanos, Runnable task) {
        Timer timer = new Timer(time.nanos() + Math.min(delayNanos, Long.MAX_VALUE / 2), timersSet++, task);
        change(() -> timers.add(timer));
        return () -> change(() -> timers.remove(timer));
    }

    void begin(Activity activity) {
        change(() -> activities.add(activity));
    }

    void end(Activity activity) {
        change(() -> activities.remove(activity));
    }

    void recall(Activity activity) {
        change(activity::recall);
    }

    void recallAll() {
        change(() -> activities.forEach(Activity::recall));
    }

    private synchronized void change(Runnable change) {
        change.run();
        idle = false;
        notifyAll();
    }

    /** Returns false if it is still busy at this reading of {@link System#nanoTime()}. */
    synchronized boolean awaitIdle(long deadlineNanos) throws InterruptedException {
        for (long left = deadlineNanos - System.nanoTime(); left > 0; left = deadlineNanos - System.nanoTime()) {
            Throwable failed = failure;
            if (failed != null) {
                failure = null;
                throw new IllegalStateException("The engine failed unexpectedly", failed);
            }
            if (idle) {
                return true;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return false;
    }

    private void run() {
        try {
            for (Runnable task = next(); task != null; task = next()) {
                runNotingFailure(task);
            }
        } catch (InterruptedException e) {
            stop();
        }
    }

    private void runNotingFailure(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            change(() -> failure = e);
        }
    }

    /** Waits for the loop's next task, and starts workers meanwhile. Null once stopped. */
    private synchronized @Nullable Runnable next() throws InterruptedException {
        while (!stopped) {
            if (activities.stream().anyMatch(activity -> activity.hasTheTurn(patienceNanos))) {
                watch();
            } else if (!tasks.isEmpty()) {
                return tasks.remove();
            } else if (!timers.isEmpty() && timers.first().atNanos <= time.nanos()) {
                Timer due = timers.first();
                timers.remove(due);
                return due.task;
            } else if (!work.isEmpty()) {
                startWorker(work.remove());
            } else if (activities.stream().anyMatch(activity -> activity.holdsUpTime(patienceNanos))) {
                watch();
            } else if (!timers.isEmpty() && timeMustPass.getAsBoolean()) {
                time.moveTo(timers.first().atNanos);
            } else {
                idle = true;
                notifyAll();
                wait();
            }
        }
        return null;
    }

    @SuppressWarnings("WaitNotInLoop") // The loop is next()'s.
    private void watch() throws InterruptedException {
        long before = System.nanoTime();
        wait(1);
        long nanos = Math.min(System.nanoTime() - before, LONGEST_LOOK_NANOS);
        activities.forEach(activity -> activity.watched(nanos));
    }

    private void startWorker(Runnable task) {
        Activity activity = new Activity(true);
        activities.add(activity);
        workers.execute(() -> {
            activity.runsOn(Thread.currentThread());
            WORKER.set(activity);
            runNotingFailure(task);
            WORKER.remove();
            end(activity);
        });
    }
}
