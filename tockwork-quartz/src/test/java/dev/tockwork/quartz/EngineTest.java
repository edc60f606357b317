package dev.tockwork.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.tockwork.JobType;
import dev.tockwork.Tockwork;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.testing.Dbms;
import java.sql.Connection;
import java.time.Duration;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.quartz.JobPersistenceException;
import org.quartz.Scheduler;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger.TriggerState;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.spi.OperableTrigger;

/** Where triggers meet the engine: locks, races, operators and damaged rows. */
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
        assertThat(cluster.pending()).isEmpty();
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
            client.cancel(cluster.pending().get(0));
            Cluster.until(() -> node.getTrigger(triggerKey("t"))
                    .getNextFireTime()
                    .toInstant()
                    .equals(start.toInstant().plus(Jobs.HOUR)));
            client.cancel(cluster.pending().get(0));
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
            client.cancel(cluster.pending().get(0));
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

    @Test
    void aDamagedEntryHoldsUpNoOtherTrigger() throws Exception {
        try (Cluster cluster = Backend.postgres()) {
            Scheduler node = cluster.node();
            for (String name : List.of("job", "trigger", "schedule", "sound")) {
                node.scheduleJob(Jobs.job(name), Jobs.now(name));
            }
            String under = "quartz/" + cluster.name;
            cluster.query(
                    "UPDATE tockwork_settings SET value = '{' WHERE name IN (?, ?)",
                    under + "/job/DEFAULT/job",
                    under + "/trigger/DEFAULT/trigger");
            cluster.query(
                    "UPDATE tockwork_settings SET value = replace(value, 'Count\":0', 'Count\":-7') WHERE name = ?",
                    under + "/trigger/DEFAULT/schedule");
            node.start();
            Cluster.until(() -> cluster.pending().isEmpty());

            assertThat(cluster.fired()).containsExactly("sound");
            assertThat(node.getTriggerState(triggerKey("job"))).isEqualTo(TriggerState.ERROR);
            assertThat(node.getTriggerState(triggerKey("schedule"))).isEqualTo(TriggerState.ERROR);
            assertThatThrownBy(() -> node.getTrigger(triggerKey("trigger")))
                    .hasMessageContaining("/trigger/DEFAULT/trigger");
            assertThat(node.unscheduleJob(triggerKey("job"))).isTrue();
            node.clear();
            assertThat(node.getTriggerGroupNames()).isEmpty();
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

    @ParameterizedTest
    @MethodSource("concurrent")
    void anOldSnapshotDoesNotDeleteAJobFromUnderANewTrigger(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.scheduleJob(Jobs.job("j"), Jobs.later("old"));
        try (Connection connection = cluster.backend.pool().getConnection()) {
            Scheduler inside = Transactions.nodeIn(cluster, connection);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            connection.setAutoCommit(false);
            assertThat(inside.checkExists(jobKey("j"))).isTrue();
            node.scheduleJob(Jobs.trigger("new").forJob("j").build());
            try {
                inside.unscheduleJob(triggerKey("old"));
                connection.commit();
            } catch (JobPersistenceException conflict) {
                connection.rollback();
            }
        }
        assertThat(node.checkExists(jobKey("j"))).isTrue();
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
        Cluster.until(() -> cluster.pending().isEmpty());
        assertThat(cluster.fired()).containsExactly("NORMAL");
    }

    private static Tockwork client(Cluster cluster) {
        return Tockwork.builder(JdbcStore.of(cluster.backend.pool())).build();
    }
}
