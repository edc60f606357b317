package dev.tockwork.test;

import dev.tockwork.spi.Platform.Controls;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Moves time from one moment at which a node has work to the next. The renewals and polls in between become one of each,
 * as in a paused JVM. That costs no lease, because nodes on an embedded database keep their jobs until a renewal fails.
 */
final class Stepper {
    private final VirtualTime time;
    private final Nodes nodes;
    private final Recorder recorder;

    /** In real time, for one moment of virtual time. */
    Duration limit = Duration.ofMinutes(1);

    Stepper(VirtualTime time, Nodes nodes, Recorder recorder) {
        this.time = time;
        this.nodes = nodes;
        this.recorder = recorder;
    }

    synchronized void runUntil(long targetNanos) {
        nodes.loop.recallAll();
        try {
            long untilWork = settle();
            while (time.nanos() < targetNanos) {
                time.moveTo(time.nanos() + Math.min(untilWork, targetNanos - time.nanos()));
                untilWork = settle();
            }
        } finally {
            nodes.tell(Controls::hold);
        }
    }

    /** Does all that there is to do at this moment, and returns how far off the next such moment is. */
    private long settle() {
        long deadlineNanos = System.nanoTime()
                + limit.plus(nodes.loop.patience().multipliedBy(20)).toNanos();
        long starts;
        do {
            // A handler may have enqueued in a transaction, whose commit nobody announces.
            starts = recorder.starts();
            nodes.tell(Controls::catchUp);
            awaitIdle(deadlineNanos);
        } while (recorder.starts() != starts);
        AtomicLong untilWork = new AtomicLong(Long.MAX_VALUE);
        nodes.tell(node -> untilWork.accumulateAndGet(node.nanosUntilWork(), Math::min));
        awaitIdle(deadlineNanos);
        return untilWork.get();
    }

    private void awaitIdle(long deadlineNanos) {
        try {
            if (!nodes.loop.awaitIdle(deadlineNanos)) {
                throw new IllegalStateException("The work that is due at " + time.now()
                        + " does not end. Does a job snooze, retry or enqueue itself with no delay?");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while running the jobs that are due at " + time.now(), e);
        }
    }
}
