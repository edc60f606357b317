package dev.tockwork.test;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The application's code in progress: a worker, or a handler's incomplete stage. Nothing tells whether it will ever end,
 * so the loop watches it in real time, under the loop's lock.
 */
final class Activity {
    /** A worker that has been parked for this long no longer keeps other tasks from their turn. */
    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    /** A thread that computes or reads a socket gets this many times the patience, and at least this many seconds. */
    private static final int WORKING_FACTOR = 10;

    private final boolean worker;
    private volatile @Nullable Thread thread;
    private volatile boolean inDatabase;
    private long parkedNanos;
    private long watchedNanos;

    Activity(boolean worker) {
        this.worker = worker;
    }

    void runsOn(Thread running) {
        thread = running;
    }

    void inDatabase(boolean inside) {
        inDatabase = inside;
    }

    void watched(long nanos) {
        watchedNanos += nanos;
        parkedNanos += working() ? 0 : nanos;
    }

    private boolean working() {
        Thread running = thread;
        return worker && (running == null || inDatabase || running.getState() == Thread.State.RUNNABLE);
    }

    /** Something has happened that may let it go on, so the wait for it starts afresh. */
    void recall() {
        parkedNanos = 0;
        watchedNanos = 0;
    }

    boolean hasTheTurn(long patienceNanos) {
        return worker && parkedNanos < TURN_NANOS && holdsUpTime(patienceNanos);
    }

    boolean holdsUpTime(long patienceNanos) {
        return parkedNanos < patienceNanos
                && watchedNanos < WORKING_FACTOR * Math.max(patienceNanos, TimeUnit.SECONDS.toNanos(1));
    }
}
