package dev.tockwork.engine.node;

import dev.tockwork.engine.rules.Ending;
import dev.tockwork.engine.rules.FiringNote;
import dev.tockwork.engine.rules.Graph;
import dev.tockwork.engine.rules.Meter;
import dev.tockwork.engine.rules.Suspicion;
import dev.tockwork.spi.Claim;
import dev.tockwork.spi.Platform;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One claim of one job, from the claim to its ending. The loop and a worker race to move it on, under its monitor. */
final class Attempt extends Held {
    private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);

    /** An hour: no job is held that long without starting. */
    private static final long FAR = 3_600_000_000L;

    /** With the writer's backoff, about a quarter of a second. */
    private static final int PATIENT_ROUNDS = 7;

    /** Why a handler is told to stop. */
    enum Stop {
        TIMEOUT("It timed out"),
        CANCELLED("It was cancelled"),
        LEASE("Its node was losing its lease"),
        SHUTDOWN("Its node was shutting down");

        final String text;

        Stop(String text) {
            this.text = text;
        }
    }

    private enum Phase {
        PENDING,
        RUNNING,
        ENDED
    }

    final Kind kind;
    final int priority;
    final long dueAt;
    final @Nullable String key;
    final int bytes;
    final String place;
    final int failures;
    final @Nullable String context;
    final boolean exclusive;

    /** Whether nobody will run it again if its node is lost. */
    final boolean once;
    /** See {@link Suspicion#crowd()}. */
    final int crowd;

    /** See {@link Suspicion#excusesDisconnection()}. */
    final boolean mayDisconnect;

    final @Nullable Long expiresAt;

    @Nullable
    FiringNote note;
    /** When it is handed back if it has not started by then. */
    long patienceEndsNanos;
    /** Whether it needs nothing more than a slot. */
    boolean offered;
    /** Its place among the ready jobs. */
    long turn;
    /** Whether it counts against the limit on transactional handlers. */
    boolean passedGate;
    /** Whether it has left the {@link Admitter}'s line. */
    boolean pastLine;

    /** Whether its adapter may have prepared it without our knowing. Then it cannot be handed back yet. */
    boolean withAdapter;

    boolean recalled;

    /** Its place under a rate, to give back if it does not start. */
    @Nullable
    Long permit;

    /** How often its admission has met a lock. */
    int lockedOut;

    volatile @Nullable Object prepared;

    /** Whether the handler's own transaction has already written its ending. */
    volatile boolean committed;

    volatile @Nullable String savedState;

    private List<Graph> extensions = List.of();
    private @Nullable Long startByNanos;

    private String payload;
    private Phase phase = Phase.PENDING;
    private boolean started;
    private long startedNanos;
    private long endedNanos;
    private volatile @Nullable Stop stop;
    private long stoppedNanos;
    private @Nullable Thread thread;
    private List<Runnable> onStop = List.of();

    Attempt(Claim.Claimed job, Kind kind, int priority, Holdings.Batch batch) {
        super(job.id(), job.token(), job.schedule(), batch);
        this.kind = kind;
        this.priority = priority;
        dueAt = job.dueAt();
        key = job.key();
        payload = job.payload();
        bytes = payload.length();
        place = job.place();
        failures = job.failures();
        context = job.context();
        exclusive = job.exclusion() != null;
        Suspicion suspicion = Suspicion.read(job.suspicion());
        crowd = suspicion.crowd();
        mayDisconnect = suspicion.excusesDisconnection();
        expiresAt = job.expiresAt();
        note = job.schedule() == null ? null : FiringNote.read(job.firing(), dueAt);
        once = kind.type.isAtMostOnce() || (kind.adapter != null && !kind.adapter.repeatable(payload));
        if (expiresAt != null && expiresAt - batch.clock.time() < FAR) {
            startByNanos = batch.clock.arrivalNanos() + Math.max(-FAR, expiresAt - batch.clock.time()) * 1000;
        }
    }

    boolean needsAdmission() {
        return exclusive
                || crowd > 0
                || kind.adapter != null
                || Meter.counts(kind.limit)
                || (note != null && note.role() != FiringNote.Role.SERIAL);
    }

    /** Whether finishing it touches nothing else, as far as its claim showed. */
    boolean standsAlone(Ending done) {
        return !exclusive
                && note == null
                && kind.adapter == null
                && done.detail() == null
                && done.extensions().isEmpty();
    }

    @Override
    public boolean impatient() {
        return lockedOut >= PATIENT_ROUNDS;
    }

    @Override
    public boolean queueMoves() {
        return !kind.paused;
    }

    @Override
    public @Nullable Object prepared() {
        return prepared;
    }

    synchronized void extend(Graph steps) {
        extensions = Stream.concat(extensions.stream(), Stream.of(steps)).toList();
    }

    synchronized List<Graph> extensions() {
        return extensions;
    }

    synchronized void startBy(long nanos) {
        startByNanos = startByNanos != null && startByNanos - nanos < 0 ? startByNanos : nanos;
    }

    /** Whether it has expired, or missed the place that it was given under a rate. */
    synchronized boolean tooLate(long nanos) {
        return startByNanos != null && nanos - startByNanos > 0;
    }

    /** Starts it and returns its payload, or returns null if it has been withdrawn or is too late. */
    synchronized @Nullable String start(long nanos) {
        if (phase != Phase.PENDING || tooLate(nanos)) {
            return null;
        }
        phase = Phase.RUNNING;
        started = true;
        startedNanos = nanos;
        String json = payload;
        payload = "";
        return json;
    }

    /** Ends it unless it has started. */
    synchronized boolean withdraw(@Nullable Ending ending) {
        if (phase != Phase.PENDING) {
            return false;
        }
        phase = Phase.ENDED;
        payload = "";
        this.ending = ending;
        return true;
    }

    /** Ends the run, unless it has been given up as hung. */
    synchronized boolean end(Ending ending, long nanos) {
        if (phase != Phase.RUNNING) {
            return false;
        }
        phase = Phase.ENDED;
        endedNanos = nanos;
        onStop = List.of();
        this.ending = ending;
        return true;
    }

    /** Calls the user's code, which a stop may interrupt; no interrupt outlives the call. */
    <T> T interruptibly(Callable<T> code) throws Exception {
        synchronized (this) {
            thread = Thread.currentThread();
            if (stop != null) {
                thread.interrupt();
            }
        }
        try {
            return code.call();
        } finally {
            synchronized (this) {
                thread = null;
            }
            Thread.interrupted();
        }
    }

    /** Tells a running handler to stop. Its actions are the user's code, and so run on a worker. */
    void stop(Stop reason, Platform platform) {
        List<Runnable> actions;
        synchronized (this) {
            if (phase != Phase.RUNNING || stop != null) {
                return;
            }
            stop = reason;
            stoppedNanos = platform.nanoTime();
            actions = onStop;
            if (thread != null) {
                thread.interrupt();
            }
        }
        if (!actions.isEmpty()) {
            runOnWorker(actions, platform);
        }
    }

    /** Never on the loop, since they may block. */
    private void runOnWorker(List<Runnable> actions, Platform platform) {
        try {
            platform.workers().execute(() -> actions.forEach(this::runQuietly));
        } catch (OutOfMemoryError noThread) {
            platform.schedule(Context.millis(100), () -> runOnWorker(actions, platform));
        }
    }

    void onStop(Runnable action) {
        synchronized (this) {
            if (stop == null) {
                onStop = onStop.isEmpty() ? new ArrayList<>() : onStop;
                onStop.add(action);
                return;
            }
        }
        runQuietly(action);
    }

    private void runQuietly(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            LOG.warn("An action on cancelling {} failed", this, e);
        }
    }

    @Nullable
    Stop stopReason() {
        return stop;
    }

    synchronized boolean pending() {
        return phase == Phase.PENDING;
    }

    synchronized boolean started() {
        return started;
    }

    /** Negative unless it is running. */
    synchronized long runningFor(long nanos) {
        return phase == Phase.RUNNING ? Math.max(0, nanos - startedNanos) : -1;
    }

    /** Negative unless it is running and has been told to stop. */
    synchronized long ignoringStopFor(long nanos) {
        return phase == Phase.RUNNING && stop != null ? nanos - stoppedNanos : -1;
    }

    synchronized long runNanos() {
        return started ? endedNanos - startedNanos : 0;
    }

    synchronized Ending.Span span(long endNanos) {
        return new Ending.Span(batch.clock.timeAt(startedNanos), batch.clock.timeAt(endNanos));
    }

    /** Where the handler is, if it holds a thread. */
    synchronized StackTraceElement[] stack() {
        return thread == null ? new StackTraceElement[0] : thread.getStackTrace();
    }

    @Override
    public String toString() {
        return "job " + jobId() + " (" + kind.type.name() + ")";
    }
}
