package dev.tockwork.engine.node;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The jobs whose outcomes have found a row locked. Short locks can follow each other with hardly a gap, as when a
 * schedule catches up, and then only a transaction that queues for the lock is sure to get it.
 */
final class LockedOut {
    private static final Logger LOG = LoggerFactory.getLogger(LockedOut.class);
    private static final long PATIENCE_NANOS = Context.millis(100);
    private static final long LONG_NANOS = Context.millis(2000);

    private final Map<Held, Wait> waits = new HashMap<>();
    private long failedNanos;
    private long restNanos;

    private static final class Wait {
        final long sinceNanos;
        long queuesAfterNanos = PATIENCE_NANOS;
        boolean forJob;
        boolean reported;

        Wait(long sinceNanos) {
            this.sinceNanos = sinceNanos;
        }
    }

    /** An outcome that waits is lost if its node dies, and then the log must tell why the job ran again. */
    void note(List<Held> locked, long nanos) {
        waits.keySet().removeIf(job -> job.settled);
        List<Held> late = new ArrayList<>();
        for (Held job : locked) {
            Wait wait = waits.computeIfAbsent(job, _ -> new Wait(nanos));
            if (!wait.reported && nanos - wait.sinceNanos >= LONG_NANOS) {
                wait.reported = true;
                late.add(job);
            }
        }
        if (!late.isEmpty()) {
            LOG.info(
                    "{} outcomes wait for rows that another transaction keeps locked, such as that of {}",
                    late.size(),
                    late.get(0));
        }
    }

    /** The job to queue for now, if any. The latest goes first, since a lock that has lasted is likely to last. */
    Optional<Held> next(long nanos) {
        if (restNanos > 0 && nanos - failedNanos < restNanos) {
            return Optional.empty();
        }
        return waits.entrySet().stream()
                .filter(entry -> !entry.getKey().settled
                        && nanos - entry.getValue().sinceNanos >= entry.getValue().queuesAfterNanos)
                .min(Comparator.comparingLong(entry -> nanos - entry.getValue().sinceNanos))
                .map(Map.Entry::getKey);
    }

    /** A firing needs two locks, and may not hold one while it waits for the other. So it waits for the one that it lacked. */
    boolean waitsForSchedule(Held job) {
        Wait wait = waits.get(job);
        return wait == null || !wait.forJob;
    }

    /** The job, and any of its schedule, which need the same lock. */
    List<Held> beside(Held first) {
        String schedule = first.schedule();
        return schedule == null
                ? List.of(first)
                : waits.keySet().stream()
                        .filter(job -> schedule.equals(job.schedule()))
                        .toList();
    }

    /**
     * Queueing did not help these, so they do so ever more rarely. The node rests too, or many jobs under one long lock
     * would take turns at keeping a connection from the pool.
     */
    void stillLocked(List<Held> jobs, boolean gotOneLock, long queuedNanos, long nanos) {
        for (Held job : jobs) {
            Wait wait = waits.get(job);
            if (wait != null && !job.settled) {
                wait.forJob ^= gotOneLock;
                wait.queuesAfterNanos = 2 * (nanos - wait.sinceNanos);
                failedNanos = nanos;
                restNanos = Math.min(nanos - queuedNanos, LONG_NANOS);
            }
        }
    }
}
