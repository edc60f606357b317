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

    /** So many failures in a row are an outage however far apart they are, since an attempt can take minutes. */
    private static final int STREAK = 3;

    private record Streak(long sinceNanos, int failures) {}

    private final Logger log;
    private final String node;
    private final LongSupplier nanos;
    private final Set<String> failing = new HashSet<>();
    /** Each activity's failures since its last success. */
    private final Map<String, Streak> stumbling = new HashMap<>();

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
        Streak streak =
                stumbling.merge(activity, new Streak(now, 1), (old, _) -> new Streak(old.sinceNanos, old.failures + 1));
        long length = now - streak.sinceNanos;
        if (open || (length >= CALM_NANOS && (length < GIVEN_UP_NANOS || streak.failures >= STREAK))) {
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
