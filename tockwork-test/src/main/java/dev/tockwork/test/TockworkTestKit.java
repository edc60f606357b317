package dev.tockwork.test;

import dev.tockwork.Job;
import dev.tockwork.JobType;
import dev.tockwork.RunInfo;
import dev.tockwork.Tockwork;
import dev.tockwork.spi.Store;
import java.sql.Connection;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import javax.sql.DataSource;

/**
 * The real engine on a temporary SQLite database, with a time that stands still until the test moves it. Jobs are claimed
 * only during {@link #runDue()} and {@link #advance}.
 *
 * <pre>{@code
 * try (TockworkTestKit kit = TockworkTestKit.create()) {
 *     Tockwork tockwork = kit.start(node -> node.handle(REMIND, reminders::send));
 *     tockwork.enqueue(REMIND.with(reminder).after(Duration.ofDays(3)));
 *     kit.advance(Duration.ofDays(3));
 *     assertThat(kit.runs(REMIND)).extracting(RunInfo::result).containsExactly(DONE);
 * }
 * }</pre>
 */
public final class TockworkTestKit implements AutoCloseable {
    private static final Instant DEFAULT_START = Instant.parse("2030-01-01T00:00:00Z");

    private final VirtualTime time;
    private final TestDatabase database;
    private final Recorder recorder;
    private final Nodes nodes;
    private final SteppedStore store;
    final Stepper stepper;
    private final Deque<Tockwork> owned = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;

    private TockworkTestKit(Instant start) {
        time = new VirtualTime(start);
        database = new TestDatabase(time.clock(ZoneOffset.UTC));
        recorder = new Recorder(database);
        nodes = new Nodes(time);
        store = new SteppedStore(database, nodes.loop);
        stepper = new Stepper(time, nodes, recorder);
    }

    /** A kit whose time starts at 2030-01-01T00:00:00Z, a Tuesday. */
    public static TockworkTestKit create() {
        return startingAt(DEFAULT_START);
    }

    public static TockworkTestKit startingAt(Instant start) {
        return new TockworkTestKit(start);
    }

    /** An instance with no handlers, so that its jobs are only recorded. The kit closes it. */
    public Tockwork start() {
        return start(node -> {});
    }

    /** Starts an instance with the handlers, schedules and settings that {@code setup} gives it. The kit closes it. */
    public Tockwork start(Consumer<Tockwork.Builder<Connection>> setup) {
        Tockwork.Builder<Connection> builder = attach(Tockwork.builder(store)).nodeName("test");
        setup.accept(builder);
        Tockwork tockwork = builder.build();
        owned.push(tockwork);
        tockwork.start();
        return tockwork;
    }

    /** The store for a builder that someone else makes, which must then be given to {@link #attach}. */
    public Store<Connection> store() {
        return store;
    }

    /**
     * Puts a builder of {@link #store()} on the kit's time, and records its jobs and runs. Do so before adding
     * interceptors. Whoever builds the instance starts and closes it.
     */
    public <C> Tockwork.Builder<C> attach(Tockwork.Builder<C> builder) {
        requireOpen();
        return builder.platform(nodes::newPlatform)
                .interceptor(new RunWatcher(nodes.loop))
                .interceptor(recorder)
                .listener(recorder);
    }

    /** The kit's database, for the application's own tables and transactions. */
    public DataSource dataSource() {
        return database.dataSource();
    }

    /** The kit's time, in UTC. */
    public Clock clock() {
        return time.clock(ZoneOffset.UTC);
    }

    /**
     * How long, in real time, to wait for a handler that is parked or whose stage is incomplete. After that it is left
     * running while time moves on. The default is 1 second, and the most is an hour.
     */
    public TockworkTestKit patience(Duration patience) {
        if (patience.isNegative() || patience.isZero() || patience.compareTo(Duration.ofHours(1)) > 0) {
            throw new IllegalArgumentException("patience must be positive and at most an hour, but is " + patience);
        }
        nodes.loop.patience(patience);
        return this;
    }

    /** Runs the jobs that are due now, and those that they make due, and returns once their outcomes are stored. */
    public void runDue() {
        advance(Duration.ZERO);
    }

    /** Lets this much time pass. Each job that falls due in it, or at its end, runs at its own time. */
    public void advance(Duration duration) {
        advanceTo(time.now().plus(duration));
    }

    /**
     * As {@link #advance}, up to this time.
     *
     * @throws IllegalArgumentException if it is in the past
     * @throws IllegalStateException if the test has a transaction open, or the jobs of one moment never end
     */
    public void advanceTo(Instant target) {
        requireOpen();
        if (nodes.loop.currentWorker() != null) {
            throw new IllegalStateException("Only the test can move time, not a handler");
        }
        long targetNanos = time.nanosAt(target);
        if (!store.handlerHoldsLock()) {
            database.requireUnlocked();
        }
        stepper.runUntil(targetNanos);
    }

    /**
     * The jobs that were stored and committed, in order, whether or not they have run since. It leaves out those whose
     * key was taken, and the firings of schedules.
     */
    public List<Job<?>> enqueued() {
        return recorder.enqueued();
    }

    /** The payloads of this type's {@link #enqueued()} jobs. */
    @SuppressWarnings("unchecked")
    public <T> List<T> payloads(JobType<T> type) {
        return enqueued().stream()
                .filter(job -> job.type().name().equals(type.name()))
                .flatMap(job -> ((Job<T>) job).payload().stream())
                .toList();
    }

    /** The runs that have ended, in that order. */
    public List<RunInfo> runs() {
        return recorder.runs();
    }

    public List<RunInfo> runs(JobType<?> type) {
        return runs().stream().filter(run -> run.type().equals(type.name())).toList();
    }

    /** Empties {@link #enqueued()} and {@link #runs()}. Stored jobs and the time stay as they are. */
    public void clearRecords() {
        recorder.clear();
    }

    /** Closes the instances that it started. The database is deleted once any attached nodes have been closed too. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            owned.forEach(Tockwork::close);
            nodes.closeAfterTheLast(database::delete);
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("This kit is closed");
        }
    }
}
