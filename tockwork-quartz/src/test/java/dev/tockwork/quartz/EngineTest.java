package dev.tockwork.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.CalendarIntervalScheduleBuilder.calendarIntervalSchedule;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerKey.triggerKey;

import dev.tockwork.JobType;
import dev.tockwork.Tockwork;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.testing.Dbms;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.Trigger.TriggerState;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.listeners.TriggerListenerSupport;
import org.quartz.simpl.SimpleThreadPool;
import org.quartz.spi.OperableTrigger;

/** Where triggers meet the engine: locks, races, firings handed back, operators and damaged rows. */
class EngineTest {
    @OnTockwork
    void clearSparesNativeJobsAndLeavesNoneOfItsOwn(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.scheduleJob(Jobs.job("j"), Jobs.later("t"));
        try (Tockwork client = client(cluster)) {
            long id = client.enqueue(JobType.of("native", String.class).with("payload"))
                    .id();
            node.clear();
            assertThat(client.find(id)).isPresent();
        }
        assertThat(pending(cluster)).isEmpty();
    }

    @OnTockwork
    void cancellingAFiringSkipsOnlyThatOne(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        Date start = Jobs.in(Jobs.HOUR);
        node.scheduleJob(
                Jobs.job("j"),
                Jobs.trigger("t")
                        .startAt(start)
                        .withSchedule(SimpleScheduleBuilder.repeatHourlyForTotalCount(2))
                        .build());
        try (Tockwork client = client(cluster)) {
            client.cancel(pending(cluster).get(0));
            Cluster.until(() -> node.getTrigger(triggerKey("t"))
                    .getNextFireTime()
                    .toInstant()
                    .equals(start.toInstant().plus(Jobs.HOUR)));
            client.cancel(pending(cluster).get(0));
        }
        Cluster.until(() -> !node.checkExists(jobKey("j")));
        assertThat(cluster.runs).isEmpty();
    }

    @OnTockwork
    void aCancelledRunIsInterruptedAndExcludesOthersUntilItReturns(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        CountDownLatch interrupted = new CountDownLatch(1);
        cluster.jobs(context -> {
            if (cluster.runs.size() == 1) {
                assertThatThrownBy(cluster::awaitRelease).isInstanceOf(InterruptedException.class);
                ((Jobs.Interruptible) context.getJobInstance()).interrupted.await();
                interrupted.countDown();
                cluster.awaitRelease();
                throw new InterruptedException();
            }
        });
        node.scheduleJob(
                newJob(Stubborn.class).withIdentity("j").requestRecovery().build(), Jobs.now("first"));
        cluster.awaitRun(1);
        try (Tockwork client = client(cluster)) {
            client.cancel(pending(cluster).get(0));
        }
        Cluster.until(() -> interrupted.getCount() == 0);
        node.scheduleJob(Jobs.trigger("second").forJob("j").build());
        cluster.settle(node);
        assertThat(cluster.fired()).containsExactly("first");
        cluster.release();
        Cluster.until(() -> !node.checkExists(jobKey("j")));
        assertThat(cluster.fired()).containsExactly("first", "second");
    }

    public static final class Stubborn extends Jobs.Interruptible implements Jobs.OneAtATime {}

    @OnTockwork
    void aDamagedEntryHoldsUpNoOtherTrigger(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        for (String name : List.of("job", "trigger", "schedule", "sound")) {
            node.scheduleJob(Jobs.job(name), Jobs.now(name));
        }
        String under = "quartz/" + cluster.name;
        cluster.query(
                "UPDATE tockwork_settings SET \"value\" = '{' WHERE name IN (?, ?)",
                under + "/job/DEFAULT/job",
                under + "/trigger/DEFAULT/trigger");
        cluster.query(
                "UPDATE tockwork_settings SET \"value\" = replace(\"value\", 'Count\":0', 'Count\":-7') WHERE name = ?",
                under + "/trigger/DEFAULT/schedule");
        node.start();
        Cluster.until(() -> pending(cluster).isEmpty());

        assertThat(cluster.fired()).containsExactly("sound");
        assertThat(node.getTriggerState(triggerKey("job"))).isEqualTo(TriggerState.ERROR);
        assertThat(node.getTriggerState(triggerKey("schedule"))).isEqualTo(TriggerState.ERROR);
        assertThatThrownBy(() -> node.getTrigger(triggerKey("trigger")))
                .hasMessageContaining("/trigger/DEFAULT/trigger");
        assertThat(node.unscheduleJob(triggerKey("job"))).isTrue();
        node.clear();
        assertThat(node.getTriggerGroupNames()).isEmpty();
    }

    /** Its pool is slow to take up its first run, which is thus admitted but not begun. */
    public static final class Hesitant extends SimpleThreadPool {
        static final Map<String, CyclicBarrier> MEETINGS = new ConcurrentHashMap<>();
        private String scheduler;

        @Override
        public void setInstanceName(String name) {
            scheduler = name;
        }

        @Override
        public boolean runInThread(Runnable run) {
            CyclicBarrier meeting = MEETINGS.remove(scheduler);
            try {
                if (meeting != null) {
                    meeting.await();
                    meeting.await();
                }
            } catch (InterruptedException | BrokenBarrierException e) {
                throw new IllegalStateException(e);
            }
            return super.runInThread(run);
        }
    }

    private interface Meanwhile {
        void run() throws Exception;
    }

    /** Has a node fire the first trigger that is due, and go to standby before the run begins. */
    private static void handBack(Cluster cluster, Meanwhile meanwhile) throws Exception {
        CyclicBarrier meeting = new CyclicBarrier(2);
        Hesitant.MEETINGS.put(cluster.name, meeting);
        Scheduler node = cluster.started("threadPool.class=" + Hesitant.class.getName(), "threadPool.threadCount=1");
        meeting.await();
        node.standby();
        meanwhile.run();
        meeting.await();
        node.shutdown(true);
    }

    @OnTockwork
    void aFiringThatNeverBeganIsTakenBack(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        Trigger trigger = Jobs.hourly("t");
        node.scheduleJob(Jobs.job("j", Jobs.Exclusive.class), trigger);
        handBack(
                cluster,
                () -> assertThat(node.getTriggerState(trigger.getKey())).isEqualTo(TriggerState.BLOCKED));
        Cluster.awaitState(node, "t", TriggerState.NORMAL);
        assertThat(node.getTrigger(trigger.getKey()).getNextFireTime()).isEqualTo(trigger.getStartTime());
        assertThat(cluster.runs).isEmpty();

        node.start();
        assertThat(cluster.awaitRun(1).getScheduledFireTime()).isEqualTo(trigger.getStartTime());
        assertThat(cluster.awaitRun(1).isRecovering()).isFalse();
        Cluster.until(() -> pending(cluster).size() == 1);
    }

    @OnTockwork
    void aFiringThatIsTakenBackHeedsAPause(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.scheduleJob(Jobs.job("j"), Jobs.hourly("t"));
        handBack(cluster, () -> node.pauseJob(jobKey("j")));
        node.start();
        cluster.settle(node);
        assertThat(cluster.runs).isEmpty();
        node.resumeJob(jobKey("j"));
        cluster.awaitRun(1);
    }

    @OnTockwork
    void aFiringThatLaterOnesHaveOvertakenStillRuns(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        Trigger trigger = Jobs.trigger("t")
                .usingJobData("n", 1L)
                .withSchedule(simpleSchedule().withIntervalInMilliseconds(1).withRepeatCount(1))
                .build();
        node.scheduleJob(Jobs.job("j"), trigger);
        handBack(cluster, () -> {
            node.start();
            Cluster.until(() -> !node.checkExists(jobKey("j")));
        });
        assertThat(cluster.awaitRun(2).getScheduledFireTime()).isEqualTo(trigger.getStartTime());
        assertThat(cluster.awaitRun(2).getMergedJobDataMap()).containsEntry("n", 1L);
        Cluster.until(() -> pending(cluster).isEmpty());
        assertThat(cluster.runs).hasSize(2);
    }

    /** Some commits fail: by turns before they take effect, and after. */
    @Test
    void failedCommitsAndLostRepliesRepeatNoRunAndNoListener() throws Exception {
        try (Cluster cluster = Backend.postgres()) {
            AtomicInteger commits = new AtomicInteger();
            AtomicBoolean faulty = new AtomicBoolean();
            Scheduler client = cluster.node();
            Scheduler node = cluster.node(
                    "jobStore.misfireThreshold=600000",
                    "jobStore.dataSource="
                            + Cluster.source(() -> {
                                Connection real = cluster.backend.pool().getConnection();
                                return (Connection) Proxy.newProxyInstance(
                                        getClass().getClassLoader(),
                                        new Class<?>[] {Connection.class},
                                        (proxy, method, arguments) -> {
                                            int commit = method.getName().equals("commit") && faulty.get()
                                                    ? commits.incrementAndGet()
                                                    : 0;
                                            if (commit == 1 || commit == 2 || commit == 4 || commit == 6) {
                                                if (commit == 1 || commit == 4) {
                                                    real.rollback();
                                                } else {
                                                    real.commit();
                                                }
                                                throw new SQLException("The connection broke", "08006");
                                            }
                                            try {
                                                return method.invoke(real, arguments);
                                            } catch (InvocationTargetException e) {
                                                throw e.getCause();
                                            }
                                        });
                            }));
            AtomicInteger misfires = new AtomicInteger();
            node.getListenerManager().addTriggerListener(new TriggerListenerSupport() {
                @Override
                public String getName() {
                    return "misfires";
                }

                @Override
                public void triggerMisfired(Trigger trigger) {
                    misfires.incrementAndGet();
                }
            });
            node.start();
            cluster.settle(client);
            faulty.set(true);
            client.scheduleJob(
                    Jobs.job("j"),
                    Set.of(
                            Jobs.trigger("t")
                                    .withSchedule(simpleSchedule()
                                            .withIntervalInMilliseconds(1)
                                            .withRepeatCount(5))
                                    .build(),
                            Jobs.trigger("missed")
                                    .startAt(Jobs.ago(Jobs.HOUR))
                                    .withSchedule(calendarIntervalSchedule().withMisfireHandlingInstructionDoNothing())
                                    .build()),
                    false);
            cluster.awaitRun(6);
            Cluster.until(() -> pending(cluster).size() == 1 && misfires.get() > 0);
            assertThat(commits).hasValueGreaterThan(6);
            assertThat(cluster.runs)
                    .hasSize(6)
                    .map(JobExecutionContext::getScheduledFireTime)
                    .doesNotHaveDuplicates();
            assertThat(misfires).hasValue(1);
        }
    }

    /** SQLite has one writer at a time, and so none of these races. */
    static Stream<Cluster> concurrent() {
        return Backend.tockwork().filter(cluster -> cluster.backend.dbms != Dbms.SQLITE);
    }

    @ParameterizedTest
    @MethodSource("concurrent")
    void anOpenTransactionHoldsUpOnlyItsOwnTriggers(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.scheduleJob(Jobs.job("locked"), Jobs.now("locked"));
        node.addJob(Jobs.durable("shared", Jobs.Plain.class), false);
        try (Connection connection = cluster.backend.pool().getConnection()) {
            Scheduler inside = Transactions.nodeIn(cluster, connection);
            connection.setAutoCommit(false);
            inside.resumeTrigger(triggerKey("locked"));
            inside.scheduleJob(Jobs.trigger("undone").forJob("shared").build());
            node.start();
            node.scheduleJob(Jobs.trigger("free").forJob("shared").build());
            Cluster.awaitState(node, "free", TriggerState.NONE);
            assertThat(cluster.fired()).containsExactly("free");
            connection.rollback();
        }
        assertThat(cluster.awaitRun(2).getTrigger().getKey()).isEqualTo(triggerKey("locked"));
    }

    @ParameterizedTest
    @MethodSource("concurrent")
    void aTriggerAddedWhileItsGroupIsPausedOrItsJobDeletedDoesNotFire(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        node.addJob(Jobs.durable("deleted", Jobs.Plain.class), false);
        try (Connection connection = cluster.backend.pool().getConnection()) {
            Scheduler inside = Transactions.nodeIn(cluster, connection);
            connection.setAutoCommit(false);
            inside.scheduleJob(Jobs.job("j"), Jobs.now("paused"));
            inside.scheduleJob(Jobs.trigger("orphan").forJob("deleted").build());
            node.pauseTriggers(GroupMatcher.groupEquals(Scheduler.DEFAULT_GROUP));
            node.deleteJob(jobKey("deleted"));
            connection.commit();
        }
        Cluster.awaitState(node, "paused", TriggerState.PAUSED);
        Cluster.awaitState(node, "orphan", TriggerState.NONE);
        assertThat(cluster.runs).isEmpty();
    }

    @OnTockwork
    void aStoreWithoutANodeRestoresTriggersAsTheyAre(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        Map<OperableTrigger, TriggerState> triggers = new HashMap<>();
        for (TriggerState state :
                List.of(TriggerState.NORMAL, TriggerState.PAUSED, TriggerState.ERROR, TriggerState.COMPLETE)) {
            OperableTrigger trigger = (OperableTrigger) Jobs.trigger(state.name())
                    .forJob("j")
                    .startAt(Jobs.ago(Jobs.HOUR))
                    .build();
            trigger.setNextFireTime(Jobs.in(Duration.ZERO));
            triggers.put(trigger, state);
        }
        try (Connection connection = cluster.backend.pool().getConnection()) {
            TockworkJobStore store =
                    TockworkJobStore.open(Transactions.hostIn(cluster, connection), cluster.properties());
            connection.setAutoCommit(false);
            store.pauseAll();
            store.storeJob(Jobs.job("j"), false);
            store.restore(triggers);
            connection.commit();
            store.shutdown();
        }
        for (Map.Entry<OperableTrigger, TriggerState> given : triggers.entrySet()) {
            assertThat(node.getTriggerState(given.getKey().getKey())).isEqualTo(given.getValue());
            assertThat(node.getTrigger(given.getKey().getKey()).getNextFireTime())
                    .isEqualTo(given.getKey().getNextFireTime());
        }
        node.start();
        Cluster.until(() -> pending(cluster).isEmpty());
        assertThat(cluster.fired()).containsExactly("NORMAL");
    }

    private static Tockwork client(Cluster cluster) {
        return Tockwork.builder(JdbcStore.of(cluster.backend.pool())).build();
    }

    private static List<Long> pending(Cluster cluster) throws SQLException {
        return cluster.query("SELECT id FROM tockwork_jobs WHERE type = ?", cluster.type()).stream()
                .map(Long::valueOf)
                .toList();
    }
}
