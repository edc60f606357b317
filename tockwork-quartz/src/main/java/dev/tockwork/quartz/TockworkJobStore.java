package dev.tockwork.quartz;

import static java.util.Objects.requireNonNull;

import dev.tockwork.Tockwork;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.quartz.JobDetail;
import org.quartz.JobPersistenceException;
import org.quartz.Scheduler;
import org.quartz.SchedulerConfigException;
import org.quartz.Trigger.CompletedExecutionInstruction;
import org.quartz.Trigger.TriggerState;
import org.quartz.core.QuartzScheduler;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.simpl.CascadingClassLoadHelper;
import org.quartz.spi.ClassLoadHelper;
import org.quartz.spi.OperableTrigger;
import org.quartz.spi.SchedulerSignaler;
import org.quartz.spi.ThreadPool;
import org.quartz.spi.TriggerFiredResult;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Quartz's store on Tockwork's tables. {@link TockworkSchedulerFactory} installs it; applications need not name it.
 * Quartz's scheduler thread never runs beside it: Tockwork's engine fires the triggers.
 */
public final class TockworkJobStore extends StoreMethods {
    private static final Logger LOG = LoggerFactory.getLogger(TockworkJobStore.class);

    /** What the factory knows, and Quartz does not tell a store. */
    record Setup(
            Configuration configuration,
            Callable<Host> host,
            QuartzScheduler scheduler,
            Scheduler facade,
            ThreadPool pool) {}

    private record Connected(Tockwork tockwork, Calls calls) {}

    private boolean clustered;
    private @Nullable Setup setup;
    private @Nullable Host host;
    private volatile @Nullable Workers workers;
    private volatile @Nullable Connected connected;

    /** For Quartz, which makes its store by reflection. */
    public TockworkJobStore() {}

    /**
     * Opens a scheduler's jobs and triggers for reading and writing, with no scheduler and no node. Creates Tockwork's
     * tables if need be. {@link #shutdown()} closes it.
     *
     * @param properties the scheduler's {@code org.quartz.*} properties
     */
    public static TockworkJobStore open(Host host, Properties properties) throws SchedulerConfigException {
        ClassLoadHelper helper = new CascadingClassLoadHelper();
        helper.initialize();
        return open(host, properties, helper);
    }

    static TockworkJobStore open(Host host, Properties properties, ClassLoadHelper helper)
            throws SchedulerConfigException {
        Configuration configuration = new Configuration(properties);
        TockworkJobStore store = new TockworkJobStore();
        store.host = host;
        try {
            store.connect(host, Model.of(configuration, host, helper), configuration.builder(host));
        } catch (RuntimeException e) {
            throw failure(e);
        }
        return store;
    }

    /** Adds triggers of stored jobs, with these states and the fire times that they have, whatever is paused. */
    public void restore(Map<OperableTrigger, TriggerState> triggers) throws JobPersistenceException {
        calls().change(edit -> new Writes(edit).restore(triggers));
    }

    void setUp(Setup given) {
        setup = given;
    }

    @Override
    public void initialize(ClassLoadHelper helper, SchedulerSignaler signaler) throws SchedulerConfigException {
        if (setup == null) {
            throw new SchedulerConfigException(
                    "TockworkJobStore works only under " + TockworkSchedulerFactory.class.getName());
        }
        Configuration configuration = setup.configuration;
        try {
            host = setup.host.call();
            Model model = Model.of(configuration, host, helper);
            workers = new Workers(setup.scheduler, setup.facade, setup.pool, model.codec());
            Tockwork.Builder<Connection> builder =
                    configuration.builder(host).concurrency(configuration.concurrency(setup.pool.getPoolSize()));
            if (!workers.instance().equals(StdSchedulerFactory.DEFAULT_INSTANCE_ID)) {
                builder.nodeName(workers.instance());
            }
            connect(host, model, builder);
            ImportHook.run(configuration, host, helper);
        } catch (Exception e) {
            throw failure(e);
        }
    }

    private void connect(Host on, Model model, Tockwork.Builder<Connection> builder) {
        QuartzAdapter adapter = new QuartzAdapter(model, workers);
        Tockwork tockwork = builder.adapter(adapter).build();
        connected = new Connected(tockwork, new Calls(model, on, adapter.access()));
    }

    private static SchedulerConfigException failure(Exception e) {
        return e instanceof SchedulerConfigException own
                ? own
                : new SchedulerConfigException("Tockwork could not be set up: " + e.getMessage(), e);
    }

    @Override
    Calls calls() {
        return requireNonNull(connected, "The store is not initialized yet").calls;
    }

    @Override
    @Nullable
    SchedulerSignaler running() {
        Workers node = workers;
        return node != null && node.accepting()
                ? requireNonNull(setup).scheduler.getSchedulerSignaler()
                : null;
    }

    /** Too early to fire, as plugins are yet to start. The {@link Starter} comes after them. */
    @Override
    public void schedulerStarted() throws JobPersistenceException {
        if (!clustered) {
            calls().change(edit -> new Writes(edit).sweep());
        }
    }

    @Override
    public void schedulerResumed() {
        // A pool of no threads is how Quartz is told to only schedule.
        if (workers != null && requireNonNull(setup).pool.getPoolSize() != 0) {
            workers.accept(true);
            try {
                requireNonNull(connected).tockwork.start();
            } catch (RuntimeException e) {
                workers.accept(false);
                throw new Starter.Failure(e);
            }
        }
    }

    @Override
    public void schedulerPaused() {
        if (workers != null && connected != null) {
            workers.accept(false);
            connected.tockwork.standby();
        }
    }

    /** Jobs that Quartz was told not to wait for keep their node until they end, so that no other repeats them. */
    @Override
    public void shutdown() {
        Workers node = workers;
        if (node == null || node.idle()) {
            close();
            return;
        }
        Runnable closer = () -> {
            try {
                node.awaitIdle();
            } catch (InterruptedException e) {
                LOG.warn("No longer waiting for the last jobs of {}", node.instance());
            }
            close();
        };
        new Thread(closer, "tockwork-quartz-shutdown").start();
    }

    private void close() {
        try {
            if (connected != null) {
                connected.tockwork.close();
            }
            if (host != null) {
                host.close();
            }
        } catch (SQLException | RuntimeException e) {
            LOG.warn("The database connections could not be closed", e);
        }
    }

    @Override
    public void triggeredJobComplete(
            OperableTrigger trigger, JobDetail job, CompletedExecutionInstruction instruction) {
        Workers.completed(instruction);
    }

    @Override
    public List<OperableTrigger> acquireNextTriggers(long noLaterThan, int maxCount, long timeWindow) {
        throw firedByTheEngine();
    }

    @Override
    public void releaseAcquiredTrigger(OperableTrigger trigger) {
        throw firedByTheEngine();
    }

    @Override
    public List<TriggerFiredResult> triggersFired(List<OperableTrigger> triggers) {
        throw firedByTheEngine();
    }

    @Override
    public long getEstimatedTimeToReleaseAndAcquireTrigger() {
        throw firedByTheEngine();
    }

    @Override
    public long getAcquireRetryDelay(int failureCount) {
        throw firedByTheEngine();
    }

    private static UnsupportedOperationException firedByTheEngine() {
        return new UnsupportedOperationException("Tockwork's engine fires the triggers, not Quartz's scheduler thread");
    }

    @Override
    public boolean supportsPersistence() {
        return true;
    }

    /** As configured, though nodes are safe beside each other either way. */
    @Override
    public boolean isClustered() {
        return clustered;
    }

    /** For Quartz, which passes the property on. It makes up an instance id only for a clustered store. */
    public void setIsClustered(boolean isClustered) {
        clustered = isClustered;
    }

    // The factory has told of these three already.

    @Override
    public void setInstanceId(String id) {}

    @Override
    public void setInstanceName(String name) {}

    @Override
    public void setThreadPoolSize(int size) {}
}
