package dev.tockwork.engine.node;

import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Acts on the deadlines of the jobs that the node holds. One sweep costs less than a timer for each job. */
final class Watchdog {
    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
    private static final long SWEEP_NANOS = Context.millis(50);
    private static final long HUNG_NANOS = Context.millis(10_000);

    private final Context node;
    private final Intake intake;
    private final Dispatcher dispatcher;
    private final Alarm alarm;

    Watchdog(Context node, Intake intake, Dispatcher dispatcher) {
        this.node = node;
        this.intake = intake;
        this.dispatcher = dispatcher;
        alarm = new Alarm(node.platform, this::sweep);
    }

    void watch() {
        alarm.within(SWEEP_NANOS);
    }

    void sweep() {
        if (!node.holdings.isEmpty()) {
            watch();
        }
        long nanos = node.nanos();
        // On a busy machine a job may be waiting only for its thread, and handing it back would not help.
        AtomicInteger freeSlots =
                new AtomicInteger(node.lease.allowsStart(nanos) ? node.concurrency - dispatcher.running() : 0);
        boolean full = freeSlots.get() <= 0;
        AtomicLong returnedFrom = new AtomicLong(Long.MAX_VALUE);
        node.holdings.forEachAttempt(attempt -> {
            long runningFor = attempt.runningFor(nanos);
            if (runningFor < 0) {
                // Unless every slot is in use, an adapter's line waits only for those at its head.
                boolean moving = attempt.kind.adapter != null && !attempt.pastLine && !full;
                boolean overdue = attempt.pending() && !moving && nanos - attempt.patienceEndsNanos > 0;
                if ((attempt.offered && attempt.tooLate(nanos))
                        || (overdue && !(attempt.offered && freeSlots.getAndDecrement() > 0))) {
                    if (intake.handBack(attempt) && attempt.kind.adapter != null) {
                        returnedFrom.accumulateAndGet(attempt.dueAt, Math::min);
                    }
                }
            } else if (attempt.ignoringStopFor(nanos) >= HUNG_NANOS) {
                abandon(attempt);
            } else if (node.lease.ending(attempt.batch.clock.arrivalNanos(), attempt.kind.lease, nanos)) {
                losing(attempt);
            }
            if (runningFor >= attempt.kind.timeoutNanos) {
                attempt.stop(Attempt.Stop.TIMEOUT, node.platform);
            }
        });
        if (returnedFrom.get() != Long.MAX_VALUE) {
            intake.handBackLater(returnedFrom.get());
        }
        dispatcher.refresh();
    }

    /** Until a job is due to start, to time out or to be given up as hung. */
    long nanosUntilDeadline() {
        long nanos = node.nanos();
        return node.holdings.jobs().stream()
                .mapToLong(job -> job instanceof Attempt attempt ? nanosUntilDeadline(attempt, nanos) : 0)
                .filter(until -> until > 0)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private static long nanosUntilDeadline(Attempt attempt, long nanos) {
        long runningFor = attempt.runningFor(nanos);
        if (runningFor < 0) {
            return attempt.pending() ? (attempt.dueAt - attempt.batch.clock.timeAt(nanos)) * 1000 : 0;
        }
        long ignoringFor = attempt.ignoringStopFor(nanos);
        return ignoringFor < 0 ? attempt.kind.timeoutNanos - runningFor : HUNG_NANOS - ignoringFor;
    }

    /** Another node has this job, or soon may. */
    void losing(Attempt attempt) {
        // Nobody reruns an at-most-once job, so it may as well finish, unless it is keeping others out.
        if (!intake.handBack(attempt)
                && (!attempt.once || attempt.exclusive || attempt.kind.limit.concurrency() != null)) {
            attempt.stop(Attempt.Stop.LEASE, node.platform);
        }
    }

    /** Ends the attempt without its handler, and frees the slot. */
    void abandon(Attempt attempt) {
        TimeoutException hung = new TimeoutException("The handler is hung: it did not return when it was cancelled");
        hung.setStackTrace(attempt.stack());
        if (!dispatcher.end(attempt, Verdicts.threw(attempt, hung, node, attempt.span(node.nanos())))) {
            return;
        }
        LOG.error("The handler of {} is hung. Its slot is freed, but its thread cannot be.", attempt, hung);
        if (attempt.kind.hung.incrementAndGet() == node.concurrency) {
            LOG.error("Claiming no more jobs of type {} until some of its hung handlers return", attempt.kind.type);
        }
    }
}
