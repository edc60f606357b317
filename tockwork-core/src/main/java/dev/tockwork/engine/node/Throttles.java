package dev.tockwork.engine.node;

import dev.tockwork.Limit;
import dev.tockwork.LimitInfo;
import dev.tockwork.engine.rules.LimitEdits;
import dev.tockwork.engine.rules.Meter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The limits as this node knows them, and so how many jobs of a type are worth claiming. For the cluster-wide ones this
 * is an estimate: {@link Admissions} has the last word.
 */
final class Throttles {
    /** Another node's job may end at any time, so each poll looks again, but not each poke in between. */
    private static final long RECHECK_NANOS = Context.millis(50);

    private final Context node;
    private final Map<String, Kind> kinds;
    private final Runnable changed;
    private final Alarm alarm;
    private final Map<Kind, Estimate> estimates = new HashMap<>();
    private final Map<Kind, List<Long>> refunds = new HashMap<>();

    private static final class Estimate {
        int permits;
        long staleNanos;
        boolean heldByRate;
        boolean looking;

        /** Whether one of our jobs has ended since the last look began. */
        boolean outdated = true;
    }

    Throttles(Context node, Map<String, Kind> kinds, Runnable changed) {
        this.node = node;
        this.kinds = kinds;
        this.changed = changed;
        alarm = new Alarm(node.platform, this::ring);
    }

    /** Takes in what is stored, and returns the kinds for which that is news. */
    Set<Kind> apply(LimitInfo stored) {
        node.concurrency = stored.nodes().getOrDefault(node.settings.name(), node.settings.concurrency());
        Set<Kind> news = new HashSet<>();
        kinds.forEach((type, kind) -> {
            Limit limit = stored.limits().getOrDefault(type, kind.type.limit());
            boolean paused = stored.pauses().containsKey(type);
            if (paused != kind.paused || !limit.equals(kind.limit)) {
                Limit old = kind.limit;
                kind.limit = limit;
                wakeWaitersIfRaised(kind, old);
                kind.paused = paused;
                estimates.remove(kind);
                news.add(kind);
            }
        });
        return news;
    }

    /** Each node does this once it has stopped going by the old limit, under which it may have just made waiters. */
    void wakeWaitersIfRaised(Kind kind, Limit old) {
        if (kind.limit.perExclusion() > old.perExclusion()) {
            node.then(
                    () -> node.edit(edit -> LimitEdits.wakeWaiters(edit, kind.type.name())),
                    (done, arrivalNanos) -> {},
                    failure -> node.platform.schedule(Lease.RENEW_NANOS, () -> wakeWaitersIfRaised(kind, old)));
        }
    }

    /** Asked only when the type has jobs due. If it cannot tell, it says 0 and finds out. */
    int room(Kind kind) {
        if (kind.paused) {
            return 0;
        }
        // The meter knows nothing of jobs that we have claimed and are yet to admit, so it would offer their places
        // again.
        int most = Math.min(
                Objects.requireNonNullElse(kind.limit.perNode(), Integer.MAX_VALUE),
                Objects.requireNonNullElse(kind.limit.concurrency(), Integer.MAX_VALUE));
        int room = most - kind.active;
        if (room <= 0 || !Meter.counts(kind.limit)) {
            return room;
        }
        Estimate estimate = estimates.computeIfAbsent(kind, _ -> new Estimate());
        if (estimate.permits <= 0
                && !estimate.looking
                && (estimate.outdated || node.nanos() - estimate.staleNanos >= 0)) {
            look(kind, estimate);
        }
        return Math.min(room, estimate.permits);
    }

    private void look(Kind kind, Estimate estimate) {
        estimate.looking = true;
        estimate.outdated = false;
        Limit limit = kind.limit;
        node.then(
                () -> node.store.transact(tables -> Meter.peek(tables, kind.type.name(), limit)),
                (permits, arrivalNanos) -> {
                    Long more = permits.more();
                    long waitNanos = more != null
                            ? TimeUnit.MICROSECONDS.toNanos(more - node.now())
                            : permits.count() == 0 ? RECHECK_NANOS : 0;
                    estimate.looking = false;
                    estimate.permits = permits.count();
                    estimate.heldByRate = more != null;
                    estimate.staleNanos = node.nanos() + waitNanos;
                    if (more != null) {
                        alarm.within(waitNanos);
                    }
                    changed.run();
                },
                failure -> {
                    estimate.looking = false;
                    estimate.staleNanos = node.nanos() + RECHECK_NANOS;
                });
    }

    private void ring() {
        changed.run();
        long next = nanosUntilPermit();
        if (next != Long.MAX_VALUE) {
            alarm.within(next);
        }
    }

    /** Those that come in one turn of the loop travel together. */
    void refund(Kind kind, long permit) {
        refunds.computeIfAbsent(kind, _ -> {
                    node.execute(() -> refund(kind, Objects.requireNonNull(refunds.remove(kind))));
                    return new ArrayList<>();
                })
                .add(permit);
    }

    /** A failure is not tried again: its commit may have happened, and a second refund would break the limit. */
    private void refund(Kind kind, List<Long> permits) {
        Limit limit = kind.limit;
        node.then(
                () -> node.store.transact(tables -> Meter.refund(tables, kind.type.name(), limit, permits)),
                (done, arrivalNanos) -> {
                    if (done) {
                        update(kind, estimate -> estimate.outdated = true);
                        changed.run();
                    } else {
                        node.platform.schedule(RECHECK_NANOS, () -> refund(kind, permits));
                    }
                },
                failure -> {});
    }

    void claimed(Kind kind) {
        update(kind, estimate -> estimate.permits--);
    }

    void admitted(String type, Meter.Permits left) {
        update(
                Objects.requireNonNull(kinds.get(type)),
                estimate -> estimate.permits = Math.min(estimate.permits, left.count()));
    }

    void settled(Kind kind) {
        update(kind, estimate -> estimate.outdated |= !estimate.heldByRate || estimate.looking);
    }

    private void update(Kind kind, Consumer<Estimate> change) {
        Estimate estimate = estimates.isEmpty() ? null : estimates.get(kind);
        if (estimate != null) {
            change.accept(estimate);
        }
    }

    /** Until a rate next allows a start; {@code Long.MAX_VALUE} if none is holding jobs. */
    long nanosUntilPermit() {
        long nanos = node.nanos();
        return estimates.values().stream()
                .filter(estimate -> estimate.heldByRate)
                .mapToLong(estimate -> estimate.staleNanos - nanos)
                .filter(until -> until > 0)
                .min()
                .orElse(Long.MAX_VALUE);
    }
}
