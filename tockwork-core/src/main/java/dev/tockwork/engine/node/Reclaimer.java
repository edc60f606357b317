package dev.tockwork.engine.node;

import dev.tockwork.engine.rules.Leases;
import dev.tockwork.engine.rules.Reclaims;
import dev.tockwork.spi.NodeStore;
import dev.tockwork.spi.Stages;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes back the jobs of silent nodes, as soon as their leases end. */
final class Reclaimer {
    private static final Logger LOG = LoggerFactory.getLogger(Reclaimer.class);
    private static final long RETRY_NANOS = Context.millis(200);
    private static final double SMALLEST_SHARE = 1.0 / 1024;

    private final Context node;
    private final Alarm alarm;
    private boolean busy;
    /** After a failure only a random share of the jobs is tried, so that one that cannot be written holds up no other. */
    private double share = 1;

    private boolean reported;

    Reclaimer(Context node) {
        this.node = node;
        alarm = new Alarm(node.platform, this::reclaim);
    }

    void renewed(NodeStore.Renewal renewal) {
        Long oldest = renewal.oldestPeer();
        if (oldest != null) {
            long waitNanos = Math.max(0, oldest + Leases.SHORTEST - renewal.now()) * 1000;
            if (waitNanos <= Lease.RENEW_NANOS) {
                alarm.within(waitNanos);
            }
        }
    }

    private void reclaim() {
        if (busy || !node.lease.allowsReclaim(node.nanos())) {
            return;
        }
        busy = true;
        double tried = share;
        long askedNanos = node.nanos();
        node.then(
                // Asked again inside the transaction, which may have had to wait out an outage.
                () -> node.edit(edit -> node.nanos() - askedNanos < Lease.RENEW_NANOS
                        ? Reclaims.reclaim(
                                edit, () -> ThreadLocalRandom.current().nextDouble() < tried)
                        : Stages.of(Map.<String, Integer>of())),
                (taken, arrivalNanos) -> {
                    busy = false;
                    reported &= share < 1;
                    if (share < 1) {
                        share *= 2;
                        alarm.within(RETRY_NANOS);
                    }
                    taken.forEach(
                            (name, count) -> LOG.warn("Node {} fell silent. Took back {} of its jobs.", name, count));
                },
                failure -> {
                    busy = false;
                    share = Math.max(SMALLEST_SHARE, share / 2);
                    alarm.within(RETRY_NANOS);
                    if (!reported) {
                        reported = true;
                        LOG.atLevel(Housekeeper.levelOf(failure))
                                .setCause(failure)
                                .log("Cannot reclaim jobs just now");
                    }
                });
    }
}
