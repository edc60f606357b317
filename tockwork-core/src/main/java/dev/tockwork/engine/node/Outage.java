package dev.tockwork.engine.node;

import dev.tockwork.StoreException;
import dev.tockwork.spi.Stages;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.slf4j.Logger;

/** Logs when database trouble starts and ends, and not each attempt in between. */
final class Outage {
    /** A node finds its broken connections one after another, and that is one outage. */
    private static final long CALM_NANOS = Context.millis(2000);

    /** Longer than a pool makes an attempt wait. An activity that has not failed for so long is no longer being tried. */
    private static final long GIVEN_UP_NANOS = Context.millis(45_000);

    private final Logger log;
    private final String node;
    private final LongSupplier nanos;
    private final Set<String> failing = new HashSet<>();
    /** Since when each activity has had no success. */
    private final Map<String, Long> stumbling = new HashMap<>();

    private boolean open;
    private long firstFailureNanos;
    private long lastFailureNanos;
    private long recoveredNanos;

    Outage(Logger log, String node, LongSupplier nanos) {
        this.log = log;
        this.node = node;
        this.nanos = nanos;
    }

    /** A stale connection from the pool costs an attempt, and is no outage. Failing for a while is. */
    void stumbled(String activity, Throwable failure) {
        long now = nanos.getAsLong();
        long since = stumbling.merge(activity, now, (first, _) -> now - first < GIVEN_UP_NANOS ? first : now);
        if (open || now - since >= CALM_NANOS) {
            failed(activity, failure);
        } else {
            log.debug("Node {} could not {}, and tries again", node, activity, failure);
        }
    }

    void failed(String activity, Throwable failure) {
        lastFailureNanos = nanos.getAsLong();
        recoveredNanos = lastFailureNanos;
        failing.add(activity);
        if (!open) {
            open = true;
            firstFailureNanos = lastFailureNanos;
            String why = Stages.is(StoreException.Kind.BUSY, failure) ? " while others hold a lock" : "";
            log.warn("Node {} cannot {}{}. Trying again until the database is back.", node, activity, why, failure);
        }
    }

    void succeeded(String activity) {
        stumbling.remove(activity);
        if (!open) {
            return;
        }
        if (failing.remove(activity)) {
            recoveredNanos = nanos.getAsLong();
        }
        if (nanos.getAsLong() - lastFailureNanos >= (failing.isEmpty() ? CALM_NANOS : GIVEN_UP_NANOS)) {
            open = false;
            failing.clear();
            long millis = TimeUnit.NANOSECONDS.toMillis(recoveredNanos - firstFailureNanos);
            log.info("Node {} has the database back, after {} ms.", node, millis);
        }
    }
}
