package dev.tockwork.sql;

import dev.tockwork.StoreException;
import dev.tockwork.spi.Claim;
import dev.tockwork.spi.NodeStore;
import dev.tockwork.spi.Resident;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Work;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A node's two connections: one renews and listens, and the other claims and completes. */
final class SqlNodeStore<C> implements NodeStore {
    /** Short, so that a dead connection is replaced within the shortest lease. */
    private static final Duration RENEWAL_LIMIT = Duration.ofSeconds(2);

    private static final Duration WORK_LIMIT = Duration.ofSeconds(15);
    private static final Duration BRIEF_LIMIT = Duration.ofSeconds(2);
    private static final int CONNECTIONS_NEEDED = 3;
    private static final int CONNECT_SECONDS = 5;

    private final Transactions<C> transactions;
    private final Dialect dialect;
    private final Lane<C> renewals;
    private final Lane<C> work;
    private final Resident renewing;
    private volatile CompletableFuture<?> lastBrief = Stages.done();

    private SqlNodeStore(
            Transactions<C> transactions, Dialect dialect, Lane<C> renewals, Lane<C> work, Resident renewing) {
        this.transactions = transactions;
        this.dialect = dialect;
        this.renewals = renewals;
        this.work = work;
        this.renewing = renewing;
    }

    static <C> CompletableFuture<NodeStore> attach(
            Driver<C> driver,
            Transactions<C> transactions,
            Dialect dialect,
            Function<Link<C>, CompletableFuture<Void>> listen) {
        Lane<C> work = new Lane<>(
                driver, transactions, driver.executor(), WORK_LIMIT, !dialect.embedded(), link -> Stages.done());
        SessionProbe<C> probe = new SessionProbe<>(transactions, work);
        Resident renewing = new Resident("tockwork-renewal");
        Lane<C> renewals = new Lane<>(
                driver,
                transactions,
                renewing,
                RENEWAL_LIMIT,
                false,
                link -> dialect.tuned()
                        ? probe.ownsItsSession(link).thenCompose(owns -> owns ? listen.apply(link) : Stages.done())
                        : Stages.done());
        SqlNodeStore<C> store = new SqlNodeStore<>(transactions, dialect, renewals, work, renewing);
        // No lease is at stake yet, and a JVM that is starting can be slow.
        CompletableFuture<NodeStore> attached = transactions
                .offload(() -> driver.connect().thenCompose(link -> work.adopt(link, WORK_LIMIT)))
                .thenCompose(
                        first -> another(driver, transactions, 1).thenCompose(link -> renewals.adopt(link, WORK_LIMIT)))
                .thenCompose(second -> another(driver, transactions, 2).thenCompose(third -> third.close(false)))
                // This starts the thread for renewals, which the first of them would otherwise wait for.
                .thenApplyAsync(_ -> store, renewing);
        return Stages.always(attached, failure -> failure.isPresent() ? store.close() : Stages.done());
    }

    /** A pool does not say how large it is, so we find out by asking. */
    private static <C> CompletableFuture<Link<C>> another(Driver<C> driver, Transactions<C> transactions, int held) {
        CompletableFuture<Link<C>> connecting = transactions.offload(driver::connect);
        return connecting.copy().orTimeout(CONNECT_SECONDS, TimeUnit.SECONDS).exceptionally(failure -> {
            connecting.thenAccept(late -> late.close(false));
            throw new IllegalStateException(
                    "The connection pool is too small, or took over " + CONNECT_SECONDS + " s to connect: it gave "
                            + held + " at once, and a node needs " + CONNECTIONS_NEEDED
                            + " connections, two for itself and one for everything else",
                    Stages.cause(failure));
        });
    }

    @Override
    public CompletableFuture<Optional<Renewal>> renew(long node, long lastClaim, List<Long> openClaims) {
        Lane<C> lane = renewals;
        if (!renewals.connected() && work.connected()) {
            // Handlers may have drained the pool, and the lease cannot wait for them.
            renewals.reconnect();
            lane = work;
        }
        return lane.submit(
                Transactions.Mode.LEAN,
                sql -> sql.query("node.renew")
                        .with("node", node)
                        .with("last_claim", lastClaim)
                        .with("open_claims", openClaims.toArray(Long[]::new))
                        .list(SqlNodeStore::renewal)
                        .thenApply(SqlNodeStore::merged));
    }

    /** The rows differ only in their cancelled jobs. */
    private static Optional<Renewal> merged(List<Renewal> rows) {
        Set<Long> cancelled =
                rows.stream().flatMap(row -> row.cancelled().stream()).collect(Collectors.toSet());
        return rows.stream()
                .findFirst()
                .map(row -> new Renewal(
                        row.epoch(), row.now(), row.oldestPeer(), row.oldestLivePeer(), row.membership(), cancelled));
    }

    private static Renewal renewal(Row row) {
        String cancelled = row.textOrNull("cancelled");
        return new Renewal(
                row.number("epoch"),
                row.number("now"),
                row.numberOrNull("oldest_peer"),
                row.numberOrNull("oldest_live_peer"),
                row.number("membership"),
                cancelled == null
                        ? Set.of()
                        : Stream.of(cancelled.split(",")).map(Long::valueOf).collect(Collectors.toSet()));
    }

    @Override
    public CompletableFuture<Survey> survey(List<String> types) {
        return work.submit(Transactions.Mode.READ, sql -> new SqlQueues(sql).survey(types));
    }

    @Override
    public CompletableFuture<Optional<Claim.Reply>> claim(Claim claim) {
        return work.submit(Transactions.Mode.ONCE, sql -> new SqlQueues(sql).claim(claim));
    }

    @Override
    public <T> CompletableFuture<T> transact(Work<T> steps) {
        return work.submit(Transactions.Mode.FULL, steps::run);
    }

    @Override
    public <T> CompletableFuture<T> once(Work<T> steps) {
        return work.submit(Transactions.Mode.ONCE, steps::run);
    }

    @Override
    public <T> CompletableFuture<T> briefly(Work<T> steps) {
        if (dialect.embedded() || dialect == Dialect.H2) {
            return CompletableFuture.failedFuture(
                    new StoreException(StoreException.Kind.BUSY, "Waits cannot be kept short here", null));
        }
        CompletableFuture<T> result = transactions.waitingAtMost(BRIEF_LIMIT, steps::run);
        lastBrief = result;
        return result;
    }

    @Override
    public CompletableFuture<Void> close() {
        // The caller may close the pool next.
        CompletableFuture<Void> returned =
                Stages.quietly(lastBrief.copy().orTimeout(2 * BRIEF_LIMIT.toSeconds() + 1, TimeUnit.SECONDS));
        return CompletableFuture.allOf(renewals.close(), work.close(), returned)
                .whenComplete((_, _) -> renewing.close());
    }
}
