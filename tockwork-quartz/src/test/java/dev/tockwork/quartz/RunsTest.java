package dev.tockwork.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.JobPersistenceException;
import org.quartz.Scheduler;
import org.quartz.Trigger;
import org.quartz.Trigger.CompletedExecutionInstruction;
import org.quartz.Trigger.TriggerState;
import org.quartz.impl.triggers.SimpleTriggerImpl;

/** What a run sees, and what its end does. */
class RunsTest {
    public record Invoice(long id, List<String> lines) implements Serializable {}

    @OnBoth
    void aJobThatThrowsIsNotRetriedAndItsTriggerGoesOn(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        cluster.jobs(context -> {
            throw new IllegalStateException("On purpose");
        });
        node.scheduleJob(
                newJob(Jobs.Plain.class).withIdentity("once").requestRecovery().build(), Jobs.now("once"));
        node.scheduleJob(
                Jobs.job("thrice"),
                Jobs.trigger("thrice")
                        .withSchedule(
                                simpleSchedule().withIntervalInMilliseconds(10).withRepeatCount(2))
                        .build());
        cluster.awaitRun(4);
        Cluster.until(() -> node.getJobGroupNames().isEmpty());
        cluster.settle(node);
        assertThat(cluster.fired()).containsExactlyInAnyOrder("once", "thrice", "thrice", "thrice");
    }

    @OnBoth
    void aRunningOneShotIsCompleteAndThenGoesWithItsJob(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        cluster.hold("t");
        node.scheduleJob(
                newJob(Jobs.Plain.class).withIdentity("j").requestRecovery().build(), Jobs.now("t"));
        JobExecutionContext run = cluster.awaitRun(1);
        assertThat(run.isRecovering()).isFalse();
        assertThat(node.getTriggerState(triggerKey("t"))).isEqualTo(TriggerState.COMPLETE);
        assertThat(node.getTrigger(triggerKey("t")))
                .returns(null, Trigger::getNextFireTime)
                .returns(run.getScheduledFireTime(), Trigger::getPreviousFireTime);

        cluster.release();
        Cluster.until(() -> !node.checkExists(jobKey("j")));
        node.scheduleJob(Jobs.job("j"), Jobs.now("t"));
        cluster.awaitRun(2);
    }

    @OnBoth
    void aOneShotCanRescheduleItself(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        cluster.jobs(context -> context.getScheduler()
                .rescheduleJob(triggerKey("t"), cluster.runs.size() < 3 ? Jobs.now("t") : Jobs.later("t")));
        node.scheduleJob(Jobs.job("j", Jobs.Exclusive.class), Jobs.now("t"));
        cluster.awaitRun(3);
        Cluster.until(() -> node.getCurrentlyExecutingJobs().isEmpty());
        Cluster.awaitState(node, "t", TriggerState.NORMAL);
        assertThat(node.checkExists(jobKey("j"))).isTrue();
        assertThat(cluster.runs).hasSize(3);
    }

    @OnBoth
    void eachFiringHasANewInstanceAndTheDataOfItsTime(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        JobBuilder job =
                newJob(Jobs.Plain.class).withIdentity("j").storeDurably().usingJobData("both", "job");
        node.scheduleJob(
                job.usingJobData("version", 1).build(),
                Jobs.trigger("t").usingJobData("both", "trigger").build());
        node.addJob(job.usingJobData("version", 2).build(), true);
        node.start();
        assertThat(cluster.awaitRun(1).getMergedJobDataMap().getWrappedMap())
                .isEqualTo(Map.of("both", "trigger", "version", 2));
        node.triggerJob(jobKey("j"));
        assertThat(cluster.awaitRun(2).getJobInstance())
                .isNotSameAs(cluster.awaitRun(1).getJobInstance());
    }

    @OnBoth
    void dataKeepsItsJavaTypes(Cluster cluster) throws Exception {
        JobDataMap data = new JobDataMap();
        for (Object value : Arrays.asList(
                null,
                "",
                "naïve \"😀\"\0\n",
                "half \ud83d",
                true,
                1,
                1L,
                Long.MIN_VALUE,
                (short) 1,
                (byte) 1,
                0.1,
                -0.0,
                Double.NaN,
                0.1f,
                'x',
                new BigDecimal("1.50"),
                BigInteger.TEN.pow(30),
                UUID.randomUUID(),
                Jobs.date("2020-01-01T00:00:00.001Z"),
                new java.sql.Timestamp(5),
                Instant.now(),
                Duration.ofMillis(1500),
                LocalDate.of(2020, 2, 29),
                LocalTime.NOON,
                LocalDateTime.of(2020, 1, 1, 0, 0),
                OffsetDateTime.parse("2020-01-01T00:00+02:00"),
                ZonedDateTime.parse("2020-01-01T00:00+09:00[Asia/Tokyo]"),
                TimeUnit.DAYS,
                Locale.JAPAN,
                new byte[] {1, 2},
                new String[] {"a"},
                new ArrayList<>(Arrays.asList(1, 2L, null)),
                new HashSet<>(Set.of("a", 'a')),
                List.of(1L),
                new HashMap<>(Map.of("long", "5", "java", new ArrayList<>(List.of(1.5)))),
                new HashMap<>(Map.of(1, 2)),
                new LinkedHashMap<>(Map.of("a", 1)),
                new TreeMap<>(Map.of("a", 1)),
                jobKey("k"),
                new Invoice(7, List.of("tea")),
                new ArrayList<>(List.of(new Invoice(8, List.of()))))) {
            data.put("value" + data.size(), value);
        }
        cluster.node()
                .scheduleJob(
                        newJob(Jobs.Plain.class).usingJobData(data).build(),
                        newTrigger().usingJobData(data).build());
        cluster.started();

        JobExecutionContext run = cluster.awaitRun(1);
        for (JobDataMap read :
                List.of(run.getJobDetail().getJobDataMap(), run.getTrigger().getJobDataMap())) {
            assertThat(read.getKeys()).containsExactlyInAnyOrder(data.getKeys());
            data.forEach((key, value) -> {
                assertThat(read.get(key)).isEqualTo(value);
                if (value != null) {
                    assertThat(read.get(key)).hasSameClassAs(value);
                }
            });
        }
    }

    @OnBoth
    void dataThatCannotBeStoredIsRefused(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        JobDetail job = Jobs.durable("j", Jobs.Plain.class);
        job.getJobDataMap().put("thread", Thread.currentThread());
        assertThatThrownBy(() -> node.addJob(job, false))
                .isInstanceOf(JobPersistenceException.class)
                .hasMessageContaining("'thread'");

        Scheduler strings = cluster.node("jobStore.useProperties=true");
        job.getJobDataMap().put("thread", 1);
        assertThatThrownBy(() -> strings.addJob(job, false)).isInstanceOf(JobPersistenceException.class);
        job.getJobDataMap().put("thread", (String) null);
        strings.addJob(job, false);
        assertThat(strings.getJobDetail(job.getKey()).getJobDataMap().get("thread"))
                .isEqualTo("");
    }

    @OnBoth
    void dataIsWrittenBackOnlyWithTheAnnotationAndAfterFailureToo(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        cluster.jobs(context -> {
            JobDataMap data = context.getJobDetail().getJobDataMap();
            data.put("count", data.getLong("count") + 1);
            context.getTrigger().getJobDataMap().put("lost", true);
            throw new JobExecutionException("On purpose");
        });
        for (Class<? extends Job> type : List.of(Jobs.Stateful.class, Jobs.Exclusive.class)) {
            node.scheduleJob(
                    newJob(type)
                            .withIdentity(type.getSimpleName())
                            .storeDurably()
                            .usingJobData("count", 0L)
                            .build(),
                    newTrigger()
                            .withSchedule(simpleSchedule()
                                    .withIntervalInMilliseconds(1)
                                    .withRepeatCount(4))
                            .build());
        }
        Cluster.until(() -> node.getTriggerGroupNames().isEmpty());
        assertThat(node.getJobDetail(jobKey("Stateful")).getJobDataMap().get("count"))
                .isEqualTo(5L);
        assertThat(node.getJobDetail(jobKey("Exclusive")).getJobDataMap().get("count"))
                .isEqualTo(0L);
        assertThat(cluster.runs).noneMatch(run -> run.getMergedJobDataMap().containsKey("lost"));
    }

    @OnBoth
    void dataThatTheRunLeftAloneIsNotWrittenBack(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        JobBuilder job = newJob(Jobs.Stateful.class).withIdentity("j").storeDurably();
        cluster.hold("t");
        node.scheduleJob(job.usingJobData("by", "first").build(), Jobs.now("t"));
        cluster.awaitRun(1);
        node.addJob(job.usingJobData("by", "second").build(), true);
        cluster.release();
        Cluster.awaitState(node, "t", TriggerState.NONE);
        assertThat(node.getJobDetail(jobKey("j")).getJobDataMap().get("by")).isEqualTo("second");
    }

    @OnBoth
    void refiringLoopsOnTheSameInstance(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        cluster.jobs(context -> {
            if (context.getRefireCount() < 30) {
                throw new JobExecutionException(true);
            }
        });
        node.scheduleJob(Jobs.job("j"), Jobs.now("t"));
        Cluster.awaitState(node, "t", TriggerState.NONE);
        assertThat(cluster.runs)
                .hasSize(31)
                .map(JobExecutionContext::getJobInstance)
                .containsOnly(cluster.awaitRun(1).getJobInstance());
    }

    @OnBoth
    void theUnscheduleFlagsCompleteTriggers(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        cluster.jobs(context -> {
            JobExecutionException stop = new JobExecutionException("On purpose");
            stop.setUnscheduleFiringTrigger(
                    context.getTrigger().getKey().getName().equals("one"));
            stop.setUnscheduleAllTriggers(
                    context.getTrigger().getKey().getName().equals("all"));
            throw stop;
        });
        node.scheduleJob(Jobs.job("a"), Set.of(Jobs.hourly("one"), Jobs.later("spared")), false);
        node.scheduleJob(Jobs.job("b"), Set.of(Jobs.hourly("all"), Jobs.later("ended")), false);
        for (String trigger : List.of("one", "all", "ended")) {
            Cluster.awaitState(node, trigger, TriggerState.COMPLETE);
        }
        assertThat(node.getTriggerState(triggerKey("spared"))).isEqualTo(TriggerState.NORMAL);
        assertThat(node.getTrigger(triggerKey("one")).getNextFireTime()).isNotNull();
    }

    /** Asks for the error state after its first firing. */
    public static final class Failing extends SimpleTriggerImpl {
        private static final long serialVersionUID = 1L;

        @Override
        public boolean hasAdditionalProperties() {
            return true;
        }

        @Override
        public CompletedExecutionInstruction executionComplete(JobExecutionContext context, JobExecutionException e) {
            return getTimesTriggered() == 1
                    ? CompletedExecutionInstruction.SET_TRIGGER_ERROR
                    : super.executionComplete(context, e);
        }
    }

    @OnBoth
    void aTriggerInErrorWaitsToBeReset(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        Failing trigger = new Failing();
        trigger.setKey(triggerKey("t"));
        trigger.setStartTime(Jobs.in(Duration.ZERO));
        trigger.setRepeatInterval(1);
        trigger.setRepeatCount(1);
        node.scheduleJob(Jobs.job("j", Jobs.Exclusive.class), trigger);
        Cluster.awaitState(node, "t", TriggerState.ERROR);
        cluster.settle(node);
        assertThat(cluster.runs).hasSize(1);
        node.resetTriggerFromErrorState(trigger.getKey());
        cluster.awaitRun(2);
    }
}
