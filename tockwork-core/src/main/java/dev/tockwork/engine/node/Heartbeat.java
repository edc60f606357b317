package dev.tockwork.engine.node;

import dev.tockwork.LimitInfo;
import dev.tockwork.StoreException;
import dev.tockwork.engine.rules.LimitEdits;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.NodeStore;
import dev.tockwork.spi.NodeTable;
import dev.tockwork.spi.Stages;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Renews the node's row each second, and reconciles with the database when the two may disagree. */
final class Heartbeat {
    private static final String RENEW = "renew this node's lease";
    private static final String RECONCILE = "check which jobs this node owns";

    /** What the heartbeat needs of the rest of the node. */
    interface Host {
        void renewed(NodeStore.Renewal renewal, long sentNanos);

        /** These are the jobs that the database has down as ours. No claim was in flight. */
        void reconciled(List<JobRow> owned);

        void limited(LimitInfo limits);
    }

    private record Registration(long epoch, List<JobRow> owned, LimitInfo limits) {}

    private final Context node;
    private final Supplier<NodeTable.Profile> profile;
    private final Claimer claimer;
    private final Host host;
    private final Alarm alarm;
    private boolean renewing;
    private boolean wanted;
    private boolean reconciling;
    private boolean stopped;
    private int renewFailures;
    private int reconcileFailures;

    Heartbeat(Context node, Supplier<NodeTable.Profile> profile, Claimer claimer, Host host) {
        this.node = node;
        this.profile = profile;
        this.claimer = claimer;
        this.host = host;
        alarm = new Alarm(node.platform, this::renew);
    }

    /** Creates the node's row. */
    CompletableFuture<Void> register() {
        long sentNanos = node.nanos();
        return registration()
                .thenAcceptAsync(
                        registration -> {
                            node.lease.epoch = registration.epoch;
                            host.limited(registration.limits);
                            node.lease.enforced = !node.database.embedded();
                            node.lease.renewed(sentNanos, node.nanos());
                            renew();
                        },
                        node.platform.loop());
    }

    void stop() {
        stopped = true;
        alarm.cancel();
    }

    /** Whether the node knows which jobs it owns. */
    boolean inStep() {
        return !wanted && !reconciling;
    }

    void needsReconciling() {
        wanted = true;
        reconcile();
    }

    private void renew() {
        if (stopped || renewing) {
            return;
        }
        renewing = true;
        long sentNanos = node.nanos();
        long epochAtSending = node.lease.epoch;
        List<Long> open = node.holdings.openClaims();
        // The record of a claim that we never saw is how its jobs get found, so nothing is forgotten meanwhile.
        long forgettable = inStep() && !open.contains(Holdings.STRAYS) ? claimer.lastClaim() : 0;
        node.then(
                () -> node.store.renew(node.id, forgettable, open),
                (reply, arrivalNanos) -> {
                    renewing = false;
                    renewFailures = 0;
                    node.outage.succeeded(RENEW);
                    alarm.within(sentNanos + Lease.RENEW_NANOS - node.nanos());
                    NodeStore.Renewal renewal = reply.orElse(null);
                    if (renewal != null && (renewal.epoch() == node.lease.epoch || renewal.epoch() == epochAtSending)) {
                        node.clock = new ClockReading(renewal.now(), arrivalNanos);
                        node.lease.enforced = !node.database.embedded();
                        node.lease.renewed(sentNanos, node.nanos());
                        host.renewed(renewal, sentNanos);
                    } else if (!reconciling) {
                        node.lease.suspend();
                        needsReconciling();
                    }
                },
                failure -> {
                    renewing = false;
                    node.lease.doubt();
                    node.lease.enforced = !node.database.embedded() || !Stages.is(StoreException.Kind.BUSY, failure);
                    node.outage.failed(RENEW, failure);
                    alarm.within(Backoff.afterTrouble(renewFailures++));
                });
    }

    /** Waits for the claimer, whose reply would otherwise be judged against an older list. */
    void reconcile() {
        if (!wanted || reconciling || stopped || claimer.busy()) {
            return;
        }
        wanted = false;
        reconciling = true;
        long sentNanos = node.nanos();
        node.then(
                this::registration,
                (registration, arrivalNanos) -> {
                    reconciling = false;
                    reconcileFailures = 0;
                    node.outage.succeeded(RECONCILE);
                    node.lease.epoch = registration.epoch;
                    host.limited(registration.limits);
                    host.reconciled(registration.owned);
                    node.lease.renewed(sentNanos, node.nanos());
                    claimer.surveyNow();
                    renew();
                    // Word of a change may have come meanwhile, and nothing else would act on it.
                    reconcile();
                },
                failure -> {
                    node.outage.stumbled(RECONCILE, failure);
                    node.platform.schedule(Backoff.afterTrouble(reconcileFailures++), () -> {
                        reconciling = false;
                        needsReconciling();
                    });
                });
    }

    private CompletableFuture<Registration> registration() {
        long known = node.lease.epoch;
        NodeTable.Profile published = profile.get();
        return node.store.transact(tables -> LimitEdits.lock(tables)
                .thenCompose(locked -> tables.nodes().register(node.id, published, known))
                .thenCompose(epoch -> tables.nodes()
                        .jobsOf(node.id)
                        .thenCompose(owned ->
                                LimitEdits.read(tables).thenApply(limits -> new Registration(epoch, owned, limits)))));
    }
}
