package dev.tockwork.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.quartz.CronTrigger;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.Trigger.TriggerState;
import org.quartz.impl.calendar.BaseCalendar;
import org.quartz.listeners.JobListenerSupport;

/** Where Tockwork does not do as Quartz does. docs/quartz.md lists these. */
class DifferencesTest {
    @OnTockwork
    void aListenerThatThrowsLeavesNothingBlocked(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        AtomicInteger calls = new AtomicInteger();
        node.getListenerManager().addJobListener(new JobListenerSupport() {
            @Override
            public String getName() {
                return "faulty";
            }

            @Override
            public void jobToBeExecuted(JobExecutionContext context) {
                if (calls.incrementAndGet() == 1) {
                    throw new IllegalStateException("On purpose");
                }
            }

            @Override
            public void jobWasExecuted(JobExecutionContext context, JobExecutionException failure) {
                throw new IllegalStateException("On purpose");
            }
        });
        node.scheduleJob(Jobs.job("j", Jobs.Exclusive.class), thrice());
        Cluster.until(() -> !node.checkExists(jobKey("j")));
        assertThat(cluster.runs).hasSize(2);
        assertThat(node.getCurrentlyExecutingJobs()).isEmpty();
    }

    @OnTockwork
    void aJobFactoryThatFailsCostsOneFiring(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        AtomicInteger calls = new AtomicInteger();
        node.setJobFactory((bundle, scheduler) -> {
            if (calls.incrementAndGet() == 1) {
                throw new SchedulerException("No such bean");
            }
            return new Jobs.Plain();
        });
        node.scheduleJob(Jobs.job("j", Jobs.Exclusive.class), thrice());
        Cluster.until(() -> !node.checkExists(jobKey("j")));
        assertThat(cluster.runs).hasSize(2);
        assertThat(cluster.query(
                        "SELECT detail FROM tockwork_runs WHERE type = ? AND result = 'failed'", cluster.type()))
                .singleElement()
                .asString()
                .contains("No such bean");
    }

    @OnTockwork
    void aTriggerCanBeReplacedByOneOfAnotherKind(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.scheduleJob(Jobs.job("j"), Jobs.later("t"));
        node.scheduleJob(
                Jobs.job("j"),
                Set.of(Jobs.trigger("t")
                        .withSchedule(cronSchedule("0 0 3 * * ?"))
                        .build()),
                true);
        assertThat(node.getTrigger(triggerKey("t"))).isInstanceOf(CronTrigger.class);
        assertThat(cluster.pending()).hasSize(1);
    }

    @OnTockwork
    void aNodeThatLacksAClassLeavesItsJobsToOthers(Cluster cluster) throws Exception {
        Scheduler able = cluster.node();
        able.scheduleJob(Jobs.job("j", Jobs.Elsewhere.class), Jobs.now("t"));
        Scheduler lacking = cluster.started(Cluster.LACKING);
        cluster.settle(lacking);
        assertThat(lacking.getTriggerState(triggerKey("t"))).isEqualTo(TriggerState.NORMAL);
        assertThat(cluster.runs).isEmpty();
        able.start();
        assertThat(cluster.awaitRun(1).getScheduler()).isSameAs(able);
    }

    @OnTockwork
    void aJobWhoseClassIsGoneRunsOnceItIsReplaced(Cluster cluster) throws Exception {
        cluster.node().scheduleJob(Jobs.durable("j", Jobs.Elsewhere.class), Jobs.now("t"));
        Scheduler lacking = cluster.started(Cluster.LACKING);
        cluster.settle(lacking);
        lacking.addJob(Jobs.durable("j", Jobs.Plain.class), true);
        assertThat(cluster.awaitRun(1).getJobInstance()).isExactlyInstanceOf(Jobs.Plain.class);
    }

    @OnTockwork
    void aRenamedClassIsFoundByItsAliasAndItsAnnotationsCount(Cluster cluster) throws Exception {
        cluster.node()
                .scheduleJob(Jobs.job("j", Jobs.Elsewhere.class), Set.of(Jobs.hourly("a"), Jobs.hourly("b")), false);
        cluster.hold("a", "b");
        Scheduler node = cluster.started(
                Cluster.LACKING,
                "tockwork.alias." + Jobs.Elsewhere.class.getName() + "=" + Jobs.Exclusive.class.getName());
        assertThat(cluster.awaitRun(1).getJobInstance()).isInstanceOf(Jobs.Exclusive.class);
        cluster.settle(node);
        assertThat(cluster.runs).hasSize(1);
        cluster.release();
        cluster.awaitRun(2);
    }

    @OnTockwork
    void updatingACalendarLeavesAPausedTriggerPaused(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.addCalendar("c", new BaseCalendar(), false, false);
        node.scheduleJob(
                Jobs.job("j"),
                Jobs.trigger("t")
                        .modifiedByCalendar("c")
                        .startAt(Jobs.in(Jobs.HOUR))
                        .build());
        node.pauseTrigger(triggerKey("t"));
        node.addCalendar("c", new BaseCalendar(), true, true);
        assertThat(node.getTriggerState(triggerKey("t"))).isEqualTo(TriggerState.PAUSED);
    }

    @OnTockwork
    void aRunThatOutlivesShutdownIsRecordedAndNotRecovered(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        cluster.hold("t");
        node.scheduleJob(
                newJob(Jobs.Plain.class).withIdentity("j").requestRecovery().build(), Jobs.now("t"));
        cluster.awaitRun(1);
        node.shutdown(false);
        Scheduler other = cluster.started();
        cluster.settle(other);
        cluster.release();
        Cluster.until(() -> !other.checkExists(jobKey("j")));
        assertThat(cluster.runs).hasSize(1);
    }

    @Test
    void aNodeThatLosesTheDatabaseInterruptsOnlyWhatAnotherMayRun() throws Exception {
        try (Cluster cluster = Backend.postgres()) {
            AtomicBoolean down = new AtomicBoolean();
            Scheduler cutOff = cluster.started(cluster.cutOffWhile(down));
            cluster.jobs(context -> {
                try {
                    if (!context.isRecovering()) {
                        cluster.awaitRelease();
                    }
                    context.setResult("finished");
                } catch (InterruptedException e) {
                    context.setResult("interrupted");
                }
            });
            cutOff.scheduleJob(Jobs.job("plain"), Jobs.now("plain"));
            JobExecutionContext plain = cluster.awaitRun(1);
            cutOff.scheduleJob(Jobs.job("exclusive", Jobs.Exclusive.class), Jobs.now("exclusive"));
            JobExecutionContext exclusive = cluster.awaitRun(2);
            cutOff.scheduleJob(newJob(Jobs.Plain.class).requestRecovery().build(), Jobs.now("recoverable"));
            JobExecutionContext recoverable = cluster.awaitRun(3);
            Scheduler other = cluster.started();
            down.set(true);

            assertThat(cluster.awaitRun(4).getRecoveringTriggerKey()).isEqualTo(triggerKey("recoverable"));
            Cluster.until(() -> other.getJobGroupNames().isEmpty());
            down.set(false);
            cluster.release();
            cutOff.shutdown(true);
            assertThat(Stream.of(plain, exclusive, recoverable))
                    .map(JobExecutionContext::getResult)
                    .containsExactly("finished", "interrupted", "interrupted");
            assertThat(cluster.runs).hasSize(4);
        }
    }

    @Test
    void aRecoverableJobThatReturnsWhenInterruptedIsRecoveredAfterAnOutage() throws Exception {
        try (Cluster cluster = Backend.postgres()) {
            AtomicBoolean down = new AtomicBoolean();
            Scheduler node = cluster.started(cluster.cutOffWhile(down));
            cluster.jobs(context -> {
                if (!context.isRecovering()) {
                    down.set(true);
                    assertThatThrownBy(cluster::awaitRelease).isInstanceOf(InterruptedException.class);
                    down.set(false);
                }
            });
            cluster.node()
                    .scheduleJob(newJob(Jobs.Plain.class).requestRecovery().build(), Jobs.now("t"));
            assertThat(cluster.awaitRun(2).getRecoveringTriggerKey()).isEqualTo(triggerKey("t"));
            assertThat(cluster.awaitRun(2).getScheduler()).isSameAs(node);
        }
    }

    @OnTockwork
    void keysOfAnyLengthAndContentWork(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        String name = "😀%2F\0' ".repeat(300);
        node.scheduleJob(
                newJob(Jobs.Exclusive.class).withIdentity(name, name).build(),
                newTrigger().withIdentity(name, name).build());
        assertThat(cluster.awaitRun(1).getJobDetail().getKey()).isEqualTo(jobKey(name, name));
        Cluster.until(() -> node.getJobGroupNames().isEmpty());
    }

    private static Trigger thrice() {
        return Jobs.trigger("t")
                .withSchedule(simpleSchedule().withIntervalInMilliseconds(1).withRepeatCount(2))
                .build();
    }
}
