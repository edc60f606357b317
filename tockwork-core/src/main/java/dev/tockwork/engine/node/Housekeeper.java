package dev.tockwork.engine.node;

import dev.tockwork.StoreException;
import dev.tockwork.engine.rules.Declarations;
import dev.tockwork.engine.rules.Dependants;
import dev.tockwork.engine.rules.Edit;
import dev.tockwork.engine.rules.Stranded;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.NodeStore;
import dev.tockwork.spi.Stages;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Occasional work, most of it on connections from the pool. Any node may do it, and several may at once. */
final class Housekeeper {
    private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);
    private static final long ROUND_NANOS = Context.millis(30_000);
    private static final long LOCKED_NANOS = Context.millis(20);
    /** Large enough to outrun a drain, where a row costs no round trip. */
    private static final int TUNED_PRUNE_BATCH = 10_000;

    private static final int PRUNE_BATCH = 2000;
    /** Pruning rests this many times as long as it has worked. */
    private static final int PRUNE_REST = 3;

    private final Context node;
    private final Declarations declarations;
    private final Alarm round;
    private final Alarm sync;
    private final Alarm dependants;
    private @Nullable Long membership;
    private boolean syncing;
    private boolean stopped;
    private boolean catchingUp;
    private boolean behind;
    private boolean pruning;
    private String lastExclusion = "";

    Housekeeper(Context node, Declarations declarations) {
        this.node = node;
        this.declarations = declarations;
        round = new Alarm(node.platform, this::round);
        sync = new Alarm(node.platform, this::sync);
        dependants = new Alarm(node.platform, this::catchUp);
    }

    /** An outage is logged by the heartbeat already. */
    static Level levelOf(Throwable failure) {
        return failure instanceof StoreException e && e.kind() != StoreException.Kind.REJECTED
                ? Level.DEBUG
                : Level.WARN;
    }

    CompletableFuture<Void> declare(boolean starting) {
        return Stages.each(
                declarations.steps(starting), step -> node.announcing(node.database.transact(Edit.work(step))));
    }

    void start() {
        round.within(Lease.RENEW_NANOS);
    }

    void stop() {
        stopped = true;
    }

    void renewed(NodeStore.Renewal renewal) {
        if (membership != null && membership != renewal.membership()) {
            syncSoon();
            // A node that has gone may have left notices.
            dependantsWait(true);
        }
        membership = renewal.membership();
    }

    void syncSoon() {
        sync.within(0);
    }

    private void sync() {
        if (stopped) {
            return;
        }
        if (syncing) {
            sync.within(Lease.RENEW_NANOS);
            return;
        }
        syncing = true;
        node.then(() -> declare(false), (done, arrivalNanos) -> syncing = false, failure -> {
            syncing = false;
            LOG.atLevel(levelOf(failure)).setCause(failure).log("Cannot check the declared schedules just now");
        });
    }

    /** Nobody tells us when a caller's transaction commits, so such a hint is followed up a moment later. */
    void dependantsWait(boolean committed) {
        behind = true;
        dependants.within(committed ? 0 : Lease.RENEW_NANOS);
    }

    private void catchUp() {
        if (stopped || catchingUp) {
            return;
        }
        catchingUp = true;
        behind = false;
        node.then(
                () -> node.edit(Dependants::catchUp),
                (backlog, arrivalNanos) -> {
                    catchingUp = false;
                    if (behind || backlog != Dependants.Backlog.NONE) {
                        dependants.within(backlog == Dependants.Backlog.LOCKED ? LOCKED_NANOS : 0);
                    }
                },
                failure -> {
                    catchingUp = false;
                    LOG.atLevel(levelOf(failure)).setCause(failure).log("Cannot release waiting jobs just now");
                    dependants.within(Lease.RENEW_NANOS);
                });
    }

    private void round() {
        if (stopped) {
            return;
        }
        round.within(ROUND_NANOS);
        syncSoon();
        catchUp();
        sweepKeys("");
        String after = lastExclusion;
        chore(() -> node.database.read(tables -> Stranded.look(tables, after)), stranded -> {
            lastExclusion = stranded.next();
            if (!stranded.waiters().isEmpty()) {
                node.platform.schedule(Lease.RENEW_NANOS, () -> release(stranded));
            }
            if (!pruning) {
                prune(0);
            }
        });
    }

    private void sweepKeys(String after) {
        chore(() -> node.database.sweepKeys(after), next -> next.ifPresent(this::sweepKeys));
    }

    private void release(Stranded stranded) {
        chore(() -> node.announcing(node.database.transact(Edit.work(stranded::release))), _ -> {});
    }

    /** Goes on from where the last batch ended, so as not to wade through what it has just deleted. */
    private void prune(long afterId) {
        pruning = true;
        long startedNanos = node.nanos();
        int batch = node.database.tuned() ? TUNED_PRUNE_BATCH : PRUNE_BATCH;
        long maxAge = Micros.of(node.settings.historyAge());
        chore(
                () -> node.database.once(
                        tables -> tables.runs().prune(maxAge, node.settings.historyEntries(), afterId, batch)),
                pruned -> {
                    if (pruned.count() > batch / 2) {
                        node.platform.schedule(
                                PRUNE_REST * (node.nanos() - startedNanos), () -> prune(pruned.lastId()));
                    } else {
                        pruning = false;
                    }
                });
    }

    private <T> void chore(Callable<CompletableFuture<T>> work, Consumer<T> next) {
        if (!stopped) {
            node.then(work, (value, arrivalNanos) -> next.accept(value), failure -> {
                LOG.atLevel(levelOf(failure)).setCause(failure).log("Cannot tidy up just now");
                pruning = false;
            });
        }
    }
}
