package dev.tockwork.engine.node;

import dev.tockwork.LimitInfo;
import dev.tockwork.NodeStatus;
import dev.tockwork.engine.rules.Declarations;
import dev.tockwork.engine.rules.Ending;
import dev.tockwork.engine.rules.LimitEdits;
import dev.tockwork.engine.rules.StatisticsReading;
import dev.tockwork.spi.Database;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.NodeStore;
import dev.tockwork.spi.NodeTable;
import dev.tockwork.spi.Platform;
import dev.tockwork.spi.Stages;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins the parts of a running node, and starts and stops them in order. */
public final class Node {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);
    /** At shutdown, how long cancelled handlers get to return, and then how long their endings get to be written. */
    private static final long UNWIND_NANOS = Context.millis(3000);

    private static final long LAST_WRITES_NANOS = Context.millis(5000);

    private final Context node;
    private final Map<String, Kind> kinds = new LinkedHashMap<>();
    private final ConnectionGate gate;
    private final Throttles throttles;
    private final ProgressWriter progressWriter;
    private final Capacity capacity;
    private final Dispatcher dispatcher;
    private final Intake intake;
    private final BatchWriter<Held> settler;
    private final Claimer claimer;
    private final Heartbeat heartbeat;
    private final Watchdog watchdog;
    private final Reclaimer reclaimer;
    private final Courtesy courtesy;
    private final Housekeeper housekeeper;
    private final Queue<Attempt> ended = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean collecting = new AtomicBoolean();
    private final CompletableFuture<Boolean> drained = new CompletableFuture<>();
    private boolean claiming;
    private boolean held;
    private boolean standby;
    private boolean stopping;

    public <C> Node(
            Settings settings,
            Database<C> database,
            NodeStore store,
            Platform platform,
            Services services,
            Map<String, Binding<?, C>> bindings,
            Declarations declarations) {
        // 53 bits, which JSON readers keep exact.
        node = new Context(new SecureRandom().nextLong() >>> 11, settings, database, store, platform, services);
        bindings.forEach((name, binding) -> kinds.put(name, new Kind(binding)));
        Links links = new Links();
        gate = new ConnectionGate(node, links::start, links::poke);
        throttles = new Throttles(node, kinds, links::poke);
        progressWriter = new ProgressWriter(node);
        capacity = new Capacity(node, gate, throttles);
        dispatcher = new Dispatcher(node, new Runner<>(node, database, bindings, gate), this::ended);
        intake = new Intake(node, links::start, gate, throttles, this::ended);
        settler = new BatchWriter<>(node, "write outcomes", new Settler(node, this::settled, links::poke));
        claimer = new Claimer(node, kinds, capacity, links);
        // In standby it will run nothing, so it publishes no types.
        Supplier<NodeTable.Profile> profile = () -> new NodeTable.Profile(
                settings.name(),
                StatisticsReading.published(standby ? Set.of() : kinds.keySet()),
                StatisticsReading.published(settings.tags()),
                declarations.json());
        heartbeat = new Heartbeat(node, profile, claimer, links);
        watchdog = new Watchdog(node, intake, dispatcher);
        reclaimer = new Reclaimer(node);
        courtesy = new Courtesy(node, links::poke);
        housekeeper = new Housekeeper(node, declarations);
    }

    /** Declarations come before claims, so that a schedule that has just been removed does not fire once more. */
    public CompletableFuture<Void> start() {
        node.platform.drive(new Controls());
        // Starts the loop's thread here, where a driver's event loop would otherwise have to.
        node.execute(() -> {});
        return heartbeat
                .register()
                .thenCompose(_ -> node.store.transact(tables -> LimitEdits.lock(tables)
                        .thenCompose(locked -> LimitEdits.declare(
                                tables,
                                kinds.values().stream()
                                        .collect(Collectors.toMap(
                                                kind -> kind.type.name(), kind -> kind.type.limit()))))))
                .thenCompose(_ -> housekeeper.declare(true))
                .thenRunAsync(
                        () -> {
                            claiming = true;
                            housekeeper.start();
                            claimer.surveyNow();
                            LOG.info("Node {} started, handling {} job types", node.settings.name(), kinds.size());
                        },
                        node.platform.loop());
    }

    /** Safe on any thread. */
    public void hint(Collection<Hint> hints) {
        if (hints.stream().anyMatch(hint -> kinds.containsKey(hint.type()))) {
            node.execute(() -> claimer.hint(hints));
        }
        for (Hint hint : hints) {
            if (hint.type().isEmpty()) {
                node.execute(
                        hint.tag().equals(Hint.LIMITS.tag())
                                ? heartbeat::needsReconciling
                                : () -> housekeeper.dependantsWait(hint.committed()));
            }
        }
    }

    /** Once it completes with true, no job starts. It also completes if the node has stopped. */
    public CompletableFuture<?> standby(boolean wanted) {
        CompletableFuture<Void> applied = CompletableFuture.runAsync(
                () -> {
                    if (standby != wanted) {
                        standby = wanted;
                        heartbeat.needsReconciling();
                    }
                    if (wanted) {
                        node.holdings.forEachAttempt(intake::handBack);
                    }
                    claimer.surveyNow();
                },
                node.platform.loop());
        return CompletableFuture.anyOf(applied, drained);
    }

    /** Safe on any thread. */
    public NodeStatus status() {
        int hung = kinds.values().stream().mapToInt(kind -> kind.hung.get()).sum();
        return new NodeStatus(
                node.settings.name(), true, node.lease.allowsStart(node.nanos()), dispatcher.running(), hung);
    }

    /** Never fails, and ends in bounded time even without a database. */
    public CompletableFuture<Void> stop() {
        CompletableFuture<Void> stopped = drained.thenComposeAsync(this::leave, node.platform.loop())
                .thenCompose(_ -> Stages.quietly(node.store.close()))
                // Not on a driver's event loop, since closing takes locks.
                .thenRunAsync(node.platform::close, node.platform.loop());
        // Last, so that no step waits for this thread while a virtual clock runs on.
        node.execute(this::drain);
        return stopped;
    }

    private void drain() {
        stopping = true;
        housekeeper.stop();
        node.holdings.forEachAttempt(intake::handBack);
        long graceNanos = node.settings.shutdownGrace().toNanos();
        Platform platform = node.platform;
        platform.schedule(
                graceNanos, () -> node.holdings.forEachAttempt(job -> job.stop(Attempt.Stop.SHUTDOWN, platform)));
        platform.schedule(
                graceNanos + UNWIND_NANOS,
                () -> node.holdings.forEachAttempt(job -> {
                    if (job.runningFor(node.nanos()) >= 0) {
                        watchdog.abandon(job);
                    }
                }));
        platform.schedule(graceNanos + UNWIND_NANOS + LAST_WRITES_NANOS, () -> drained.complete(false));
        progress();
    }

    private CompletableFuture<Void> leave(boolean holdsNothing) {
        heartbeat.stop();
        node.lease.doubt();
        if (!holdsNothing) {
            LOG.warn("Stopping without the database. Other nodes will take this node's jobs when their leases end.");
            return Stages.done();
        }
        CompletableFuture<Void> left =
                Stages.quietly(node.store.transact(tables -> tables.nodes().delete(node.id)));
        node.platform.schedule(UNWIND_NANOS, () -> left.cancel(false));
        return Stages.quietly(left);
    }

    /** On any thread. The loop collects them in bulk. */
    private void ended(Attempt attempt) {
        ended.add(attempt);
        if (!collecting.get() && collecting.compareAndSet(false, true)) {
            node.execute(this::collect);
        }
    }

    private void collect() {
        collecting.set(false);
        long nanos = node.nanos();
        for (Attempt attempt = ended.poll(); attempt != null; attempt = ended.poll()) {
            capacity.ended(attempt, nanos);
            intake.ended(attempt);
            if (attempt.kind.transactional) {
                gate.ended(attempt);
            }
            if (attempt.ending == null || attempt.committed) {
                settled(attempt);
            } else {
                settler.add(attempt);
            }
        }
        intake.flush();
        settler.flush();
        progress();
    }

    private void settled(Held job) {
        node.holdings.remove(job);
        if (job instanceof Attempt attempt) {
            intake.settled(attempt);
            throttles.settled(attempt.kind);
        }
    }

    private void progress() {
        claimer.poke();
        if (stopping && node.holdings.isEmpty() && !claimer.busy() && heartbeat.inStep()) {
            drained.complete(true);
        }
    }

    private final class Controls implements Platform.Controls {
        @Override
        public void hold() {
            held = true;
        }

        @Override
        public void catchUp() {
            held = false;
            watchdog.sweep();
            claimer.surveyNow();
        }

        @Override
        public long nanosUntilWork() {
            return Math.min(
                    Math.min(claimer.nanosUntilClaim(), watchdog.nanosUntilDeadline()), throttles.nanosUntilPermit());
        }

        @Override
        public boolean stopping() {
            return stopping;
        }
    }

    /** The calls between parts that are made in a circle. */
    private final class Links implements Claimer.Host, Heartbeat.Host {
        void start(List<Attempt> attempts) {
            dispatcher.offer(attempts);
        }

        void poke() {
            progress();
        }

        @Override
        public boolean mayClaim() {
            return claiming
                    && !held
                    && !standby
                    && !stopping
                    && !intake.returning()
                    && heartbeat.inStep()
                    && node.lease.allowsStart(node.nanos())
                    && courtesy.allowsClaim()
                    && settler.backlog() < 2 * Capacity.MAX_BATCH;
        }

        @Override
        public void claimSent() {
            intake.claimSent();
        }

        @Override
        public void claimed(List<Attempt> attempts) {
            attempts.forEach(node.holdings::add);
            attempts.forEach(capacity::claimed);
            if (stopping || standby || intake.claimOvertakes()) {
                attempts.forEach(intake::handBack);
            } else if (!attempts.isEmpty()) {
                watchdog.watch();
                intake.accept(attempts);
            }
        }

        @Override
        public void needsReconciling() {
            heartbeat.needsReconciling();
        }

        @Override
        public void idle() {
            heartbeat.reconcile();
            progress();
        }

        @Override
        public void renewed(NodeStore.Renewal renewal, long sentNanos) {
            if (!renewal.cancelled().isEmpty()) {
                node.holdings.forEachAttempt(attempt -> {
                    // A claim newer than the renewal may be of the cancelled job's follow-up.
                    boolean meant = renewal.cancelled().contains(attempt.jobId())
                            && sentNanos - attempt.batch.clock.arrivalNanos() >= 0;
                    if (meant && !intake.handBack(attempt)) {
                        attempt.stop(Attempt.Stop.CANCELLED, node.platform);
                    }
                });
            }
            reclaimer.renewed(renewal);
            courtesy.renewed(renewal);
            housekeeper.renewed(renewal);
            progressWriter.write();
            progress();
        }

        @Override
        public void limited(LimitInfo limits) {
            Set<Kind> changed = throttles.apply(limits);
            node.holdings.forEachAttempt(attempt -> {
                if (changed.contains(attempt.kind)) {
                    intake.handBack(attempt);
                }
            });
        }

        @Override
        public void reconciled(List<JobRow> owned) {
            Map<Long, JobRow> unseen = owned.stream().collect(Collectors.toMap(job -> job.id, job -> job));
            for (Held job : node.holdings.jobs()) {
                JobRow row = unseen.get(job.jobId());
                if (row != null && row.token == job.token()) {
                    unseen.remove(row.id);
                } else if (job instanceof Attempt attempt) {
                    watchdog.losing(attempt);
                }
            }
            Holdings.Batch strays = new Holdings.Batch(Holdings.STRAYS, node.clock);
            for (JobRow row : unseen.values()) {
                Held stray = new Held(row.id, row.token, row.schedule, strays);
                stray.ending = Ending.handedBack(0);
                node.holdings.add(stray);
                settler.add(stray);
            }
            settler.flush();
            housekeeper.syncSoon();
        }
    }
}
