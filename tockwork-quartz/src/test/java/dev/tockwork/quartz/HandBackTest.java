package dev.tockwork.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.CalendarIntervalScheduleBuilder.calendarIntervalSchedule;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerKey.triggerKey;

import dev.tockwork.spi.Adapter;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Ledger;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Stages;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.Trigger.TriggerState;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.listeners.TriggerListenerSupport;
import org.quartz.simpl.SimpleThreadPool;

/** Firings that are admitted, but whose runs do not begin at the first try. */
class HandBackTest {
    /** A pool that is slow to take up its first worker. */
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

    @OnTockwork
    void standbyTakesBackAFiringThatHasNotBegun(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        Trigger trigger = Jobs.hourly("t");
        node.scheduleJob(Jobs.job("j", Jobs.Exclusive.class), trigger);
        CyclicBarrier meeting = new CyclicBarrier(2);
        Hesitant.MEETINGS.put(cluster.name, meeting);
        Scheduler hesitant = cluster.started("threadPool.class=" + Hesitant.class.getName());
        meeting.await();
        hesitant.standby();
        meeting.await();
        hesitant.shutdown(true);
        assertThat(node.getTriggerState(trigger.getKey())).isEqualTo(TriggerState.NORMAL);
        assertThat(node.getTrigger(trigger.getKey()).getNextFireTime()).isEqualTo(trigger.getStartTime());
        assertThat(cluster.runs).isEmpty();

        node.start();
        assertThat(cluster.awaitRun(1).getScheduledFireTime()).isEqualTo(trigger.getStartTime());
        assertThat(cluster.awaitRun(1).isRecovering()).isFalse();
        Cluster.until(() -> cluster.pending().size() == 1);
    }

    @OnTockwork
    void aFiringThatIsTakenBackHeedsWhatCameBetween(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        try (ByHand engine = new ByHand(cluster)) {
            node.scheduleJob(Jobs.job("last"), Jobs.now("last"));
            ByHand.Admitted last = engine.admitNewest();
            node.pauseJob(jobKey("last"));
            assertThat(node.getTriggerState(triggerKey("last"))).isEqualTo(TriggerState.COMPLETE);
            engine.end(last, false);
            assertThat(node.getTriggerState(triggerKey("last"))).isEqualTo(TriggerState.PAUSED);
            node.scheduleJob(
                    Jobs.job("behind"),
                    Jobs.trigger("behind")
                            .startAt(Jobs.ago(Duration.ofSeconds(5)))
                            .withSchedule(SimpleScheduleBuilder.repeatSecondlyForever())
                            .build());
            ByHand.Admitted behind = engine.admitNewest();
            node.deleteJob(jobKey("behind"));
            engine.end(behind, false);
            node.scheduleJob(Jobs.job("paused"), Jobs.hourly("paused"));
            ByHand.Admitted paused = engine.admitNewest();
            node.scheduleJob(Jobs.job("removed"), Jobs.hourly("removed"));
            ByHand.Admitted removed = engine.admitNewest();
            node.pauseJob(jobKey("paused"));
            node.unscheduleJob(triggerKey("removed"));
            engine.end(paused, false);
            engine.end(removed, false);
        }
        node.start();
        Cluster.until(() -> cluster.pending().isEmpty());
        assertThat(cluster.runs).isEmpty();
        node.resumeJob(jobKey("paused"));
        assertThat(cluster.awaitRun(1).getPreviousFireTime()).isNull();
    }

    @OnTockwork
    void aFiringThatLaterOnesHaveOvertakenStillRuns(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        Trigger trigger = Jobs.trigger("t")
                .startAt(Jobs.ago(Duration.ofSeconds(1)))
                .usingJobData("n", 1L)
                .withSchedule(simpleSchedule().withIntervalInMilliseconds(1).withRepeatCount(1))
                .build();
        node.scheduleJob(Jobs.job("j"), trigger);
        try (ByHand engine = new ByHand(cluster)) {
            ByHand.Admitted first = engine.admitNewest();
            engine.end(engine.admitNewest(), true);
            assertThat(node.checkExists(jobKey("j"))).isFalse();
            engine.end(first, false);
        }
        node.pauseTriggers(GroupMatcher.groupEquals("DEFAULT"));
        node.start();
        cluster.settle(node);
        assertThat(cluster.runs).isEmpty();
        node.resumeTriggers(GroupMatcher.groupEquals("DEFAULT"));
        Cluster.until(() -> cluster.pending().isEmpty());
        assertThat(cluster.runs).singleElement().satisfies(run -> {
            assertThat(run.getScheduledFireTime()).isEqualTo(trigger.getStartTime());
            assertThat(run.getMergedJobDataMap()).containsEntry("n", 1L);
        });
    }

    /** Takes a node's steps one by one, for orders that real nodes meet only by chance. */
    private static final class ByHand implements AutoCloseable {
        record Admitted(long id, Firing firing) {}

        private final Cluster cluster;
        private final TockworkJobStore store;
        private final Model model;

        ByHand(Cluster cluster) throws SchedulerException {
            this.cluster = cluster;
            store = TockworkJobStore.open(cluster.backend::pool, cluster.properties());
            model = store.calls().model();
        }

        Admitted admitNewest() throws SQLException {
            long id = Collections.max(cluster.pending());
            return Stages.await(store.calls()
                    .access()
                    .edit(
                            null,
                            ledger -> Stages.attempt(() -> {
                                Adapter.Decision<Firing> decision = new Admission(model, ledger, "hand")
                                        .decide(List.of(lock(ledger, id)))
                                        .get(0);
                                return Stages.of(
                                        new Admitted(id, ((Adapter.Decision.Start<Firing>) decision).prepared()));
                            })));
        }

        void end(Admitted admitted, boolean ran) {
            Stages.await(store.calls()
                    .access()
                    .edit(
                            null,
                            ledger -> Stages.attempt(() -> {
                                JobRow row = lock(ledger, admitted.id);
                                new Completion(model, ledger)
                                        .write(List.of(new Adapter.Ended<>(row, admitted.firing, ran, ran)));
                                return Stages.of(ran && ledger.remove(row));
                            })));
        }

        private static JobRow lock(Ledger ledger, long id) {
            return Stages.await(ledger.jobs(List.of(id), Lock.WAIT)).get(0);
        }

        @Override
        public void close() {
            store.shutdown();
        }
    }

    /** Some commits fail: by turns before they take effect, and after. */
    @Test
    void failedCommitsAndLostRepliesRepeatNoRunAndNoListener() throws Exception {
        try (Cluster cluster = Backend.postgres()) {
            AtomicInteger commits = new AtomicInteger();
            AtomicBoolean faulty = new AtomicBoolean();
            Scheduler client = cluster.node();
            Scheduler node = cluster.node("jobStore.misfireThreshold=600000", cluster.faulty((method, real) -> {
                int commit = method.equals("commit") && faulty.get() ? commits.incrementAndGet() : 0;
                if (commit == 1 || commit == 4) {
                    real.rollback();
                } else if (commit == 2 || commit == 6) {
                    real.commit();
                } else {
                    return;
                }
                throw new SQLException("The connection broke", "08006");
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
            Cluster.until(() -> cluster.pending().size() == 1 && misfires.get() > 0);
            assertThat(commits).hasValueGreaterThan(6);
            assertThat(cluster.runs)
                    .hasSize(6)
                    .map(JobExecutionContext::getScheduledFireTime)
                    .doesNotHaveDuplicates();
            assertThat(misfires).hasValue(1);
        }
    }
}
