package dev.tockwork.quartz;

import static org.quartz.JobBuilder.newJob;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.Trigger.TriggerState;
import org.quartz.impl.SchedulerRepository;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.impl.jdbcjobstore.JobStoreTX;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;

/** One test's scheduler: its nodes, what its jobs do, and the runs that there have been. */
final class Cluster implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 60));
    static final String LACKING = "scheduler.classLoadHelper.class=" + Jobs.Lacking.class.getName();

    private static final AtomicInteger NAMES = new AtomicInteger();
    private static final String SENTINEL = "sentinel";

    interface Body {
        void run(JobExecutionContext context) throws Exception;
    }

    interface Source {
        Connection get() throws SQLException;
    }

    final Backend backend;
    final String name = "scheduler" + NAMES.incrementAndGet();
    final List<JobExecutionContext> runs = new CopyOnWriteArrayList<>();

    private final List<Scheduler> nodes = new CopyOnWriteArrayList<>();
    private final CountDownLatch gate = new CountDownLatch(1);
    private final AtomicInteger ids = new AtomicInteger();
    private volatile Body body = context -> {};

    Cluster(Backend backend) {
        this.backend = backend;
    }

    static Cluster of(JobExecutionContext context) throws JobExecutionException {
        try {
            return (Cluster) context.getScheduler().getContext().get("cluster");
        } catch (SchedulerException e) {
            throw new JobExecutionException(e);
        }
    }

    /** A node that is not started. Settings read {@code name=value}, without the {@code org.quartz.} in front. */
    Scheduler node(String... settings) throws SchedulerException {
        return node(factory(), properties(settings));
    }

    Scheduler started(String... settings) throws SchedulerException {
        Scheduler node = node(settings);
        node.start();
        return node;
    }

    StdSchedulerFactory factory() {
        return backend.tockwork ? new TockworkSchedulerFactory() : new StdSchedulerFactory();
    }

    Scheduler node(StdSchedulerFactory factory, Properties properties) throws SchedulerException {
        if (!backend.tockwork && nodes.isEmpty()) {
            addLocks();
        }
        factory.initialize(properties);
        SchedulerRepository.getInstance().remove(name);
        Scheduler node = factory.getScheduler();
        node.getContext().put("cluster", this);
        nodes.add(node);
        return node;
    }

    /** Quartz adds these rows when it first needs them, and 2.3 fails if two threads do so at once. */
    private void addLocks() throws SchedulerException {
        try {
            query(
                    "INSERT INTO qrtz_locks VALUES (?, 'TRIGGER_ACCESS'), (?, 'STATE_ACCESS') ON CONFLICT DO NOTHING",
                    name,
                    name);
        } catch (SQLException e) {
            throw new SchedulerException(e);
        }
    }

    Properties properties(String... settings) {
        Properties properties = properties(name, "node" + ids.incrementAndGet(), source(backend.pool()::getConnection));
        for (String setting : settings) {
            String[] parts = setting.split("=", 2);
            properties.setProperty("org.quartz." + parts[0], parts[1]);
        }
        return properties;
    }

    static Properties properties(String name, String instance, String source) {
        Properties properties = new Properties();
        Map.of(
                        "scheduler.instanceName",
                        name,
                        "scheduler.instanceId",
                        instance,
                        "scheduler.idleWaitTime",
                        "1000",
                        "threadPool.threadCount",
                        "4",
                        "jobStore.class",
                        JobStoreTX.class.getName(),
                        "jobStore.driverDelegateClass",
                        MendedDelegate.class.getName(),
                        "jobStore.dataSource",
                        source,
                        "jobStore.isClustered",
                        "true",
                        "jobStore.clusterCheckinInterval",
                        "1000",
                        "jobStore.acquireTriggersWithinLock",
                        "true")
                .forEach((key, value) -> properties.setProperty("org.quartz." + key, value));
        return properties;
    }

    /** Registers a data source with Quartz, and returns its name. */
    static String source(Source source) {
        return Sources.add(source);
    }

    interface Fault {
        void before(String method, Connection real) throws SQLException;
    }

    /** The setting of a data source whose connections call this first, whatever is asked of them. */
    String faulty(Fault fault) {
        return "jobStore.dataSource="
                + source(() -> {
                    Connection real = backend.pool().getConnection();
                    return (Connection) Proxy.newProxyInstance(
                            getClass().getClassLoader(),
                            new Class<?>[] {Connection.class},
                            (proxy, method, arguments) -> {
                                fault.before(method.getName(), real);
                                try {
                                    return method.invoke(real, arguments);
                                } catch (InvocationTargetException e) {
                                    throw e.getCause();
                                }
                            });
                });
    }

    String cutOffWhile(AtomicBoolean down) {
        return faulty((method, real) -> {
            if (down.get() && method.endsWith("Statement")) {
                throw new SQLException("The network is down", "08006");
            }
        });
    }

    /** Sets what every job does. */
    void jobs(Body newBody) {
        body = newBody;
    }

    void run(JobExecutionContext context) throws JobExecutionException {
        if (context.getJobDetail().getKey().getGroup().equals(SENTINEL)) {
            return;
        }
        runs.add(context);
        try {
            body.run(context);
        } catch (JobExecutionException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new JobExecutionException(e);
        }
    }

    /** Makes the runs of these triggers wait for {@link #release()}. */
    void hold(String... triggers) {
        jobs(context -> {
            if (List.of(triggers).contains(context.getTrigger().getKey().getName())) {
                awaitRelease();
            }
        });
    }

    void awaitRelease() throws InterruptedException {
        gate.await();
    }

    void release() {
        gate.countDown();
    }

    /** Waits until this many runs have begun, and returns the last of them. */
    JobExecutionContext awaitRun(int count) {
        until(() -> runs.size() >= count);
        return runs.get(count - 1);
    }

    /** The names of the triggers that have fired, in order. */
    List<String> fired() {
        return runs.stream().map(run -> run.getTrigger().getKey().getName()).toList();
    }

    /** Lets a trigger fire that is due after all that is due now. What has not fired by then is being held back. */
    void settle(Scheduler node) throws SchedulerException {
        Trigger last = newTrigger()
                .withIdentity(SENTINEL + ids.incrementAndGet(), SENTINEL)
                .startAt(Jobs.in(Duration.ofMillis(150)))
                .build();
        node.scheduleJob(
                newJob(Jobs.Plain.class)
                        .withIdentity(last.getKey().getName(), SENTINEL)
                        .build(),
                last);
        if (node.getTriggerState(last.getKey()) == TriggerState.PAUSED) {
            node.resumeTrigger(last.getKey());
        }
        until(() -> !node.checkExists(last.getKey()));
    }

    static void awaitState(Scheduler node, String trigger, TriggerState state) {
        until(() -> node.getTriggerState(triggerKey(trigger)) == state);
    }

    static void until(Callable<Boolean> condition) {
        Awaitility.await()
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .atMost(PATIENCE)
                .until(condition);
    }

    /** The first column of a query's rows. */
    List<String> query(String sql, String... arguments) throws SQLException {
        try (Connection connection = backend.pool().getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setString(i + 1, arguments[i]);
            }
            List<String> values = new ArrayList<>();
            if (statement.execute()) {
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        values.add(rows.getString(1));
                    }
                }
            }
            return values;
        }
    }

    /** The ids of its jobs in Tockwork's tables. */
    List<Long> pending() throws SQLException {
        return query("SELECT id FROM tockwork_jobs WHERE type = ?", type()).stream()
                .map(Long::valueOf)
                .toList();
    }

    /** The type of its jobs in Tockwork's tables. */
    String type() {
        return "quartz:" + name;
    }

    @Override
    public void close() throws SchedulerException {
        release();
        for (Scheduler node : nodes) {
            node.shutdown(false);
        }
    }

    @Override
    public String toString() {
        return backend.toString();
    }

    /** Quartz keeps its providers in a map that is not safe to grow while others read, so the names are added at once. */
    private static final class Sources {
        private static final int MOST = 2000;
        private static final List<Source> ALL = new CopyOnWriteArrayList<>();

        static {
            for (int i = 0; i < MOST; i++) {
                DBConnectionManager.getInstance().addConnectionProvider("source" + i, new Provider(i));
            }
        }

        static synchronized String add(Source source) {
            ALL.add(source);
            return "source" + (ALL.size() - 1);
        }

        private record Provider(int index) implements ConnectionProvider {
            @Override
            public Connection getConnection() throws SQLException {
                return ALL.get(index).get();
            }

            @Override
            public void initialize() {}

            @Override
            public void shutdown() {}
        }
    }
}
