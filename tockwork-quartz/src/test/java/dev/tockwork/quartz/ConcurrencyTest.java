package dev.tockwork.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.quartz.JobDataMap;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.Trigger.TriggerState;

/** What may run at once, on one node and on two. */
class ConcurrencyTest {
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger peak = new AtomicInteger();

    @OnBoth
    void firingsOfOneTriggerOverlapByDefault(Cluster cluster) throws Exception {
        cluster.hold("t");
        Scheduler node = cluster.started();
        node.scheduleJob(
                Jobs.job("j"),
                Jobs.trigger("t")
                        .withSchedule(
                                simpleSchedule().withIntervalInMilliseconds(10).withRepeatCount(2))
                        .build());
        cluster.awaitRun(3);
        assertThat(node.getCurrentlyExecutingJobs()).hasSize(3);
    }

    @OnBoth
    void theAnnotationExcludesByJobKeyAcrossTriggersAndNodes(Cluster cluster) throws Exception {
        Scheduler first = cluster.started();
        Scheduler second = cluster.started();
        cluster.hold("holder");
        first.scheduleJob(Jobs.job("j", Jobs.Exclusive.class), Jobs.hourly("holder"));
        cluster.awaitRun(1);
        second.scheduleJob(Jobs.trigger("waiter").forJob("j").build());
        second.triggerJob(jobKey("j"));
        second.scheduleJob(Jobs.job("same class", Jobs.Exclusive.class), Jobs.now("free"));
        cluster.awaitRun(2);
        cluster.settle(second);
        assertThat(cluster.fired()).containsExactly("holder", "free");
        assertThat(second.getTriggerState(triggerKey("holder"))).isEqualTo(TriggerState.BLOCKED);
        assertThat(second.getTriggerState(triggerKey("waiter"))).isEqualTo(TriggerState.BLOCKED);

        cluster.release();
        cluster.awaitRun(4);
        Cluster.awaitState(second, "holder", TriggerState.NORMAL);
    }

    /** Not on Quartz, whose version 2.3 loses an update here now and then. */
    @OnTockwork
    void twoNodesCountWithoutLosingAnUpdate(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        cluster.started();
        cluster.jobs(context -> {
            JobDataMap data = context.getJobDetail().getJobDataMap();
            data.put("count", data.getInt("count") + 1);
        });
        node.scheduleJob(
                newJob(Jobs.Stateful.class)
                        .withIdentity("j")
                        .storeDurably()
                        .requestRecovery()
                        .usingJobData("count", 0)
                        .build(),
                IntStream.range(0, 4)
                        .mapToObj(i -> newTrigger()
                                .withSchedule(simpleSchedule()
                                        .withIntervalInMilliseconds(5)
                                        .withRepeatCount(4)
                                        .withMisfireHandlingInstructionIgnoreMisfires())
                                .build())
                        .collect(Collectors.toSet()),
                false);
        Cluster.until(() -> node.getTriggerGroupNames().isEmpty());
        assertThat(node.getJobDetail(jobKey("j")).getJobDataMap().get("count")).isEqualTo(20);
    }

    @OnBoth
    void twoNodesFireEachSlotOnce(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        cluster.started();
        for (int i = 0; i < 10; i++) {
            node.scheduleJob(
                    newJob(Jobs.Plain.class).requestRecovery(i % 2 == 0).build(),
                    newTrigger()
                            .withSchedule(simpleSchedule()
                                    .withIntervalInMilliseconds(20)
                                    .withRepeatCount(4)
                                    .withMisfireHandlingInstructionIgnoreMisfires())
                            .build());
        }
        cluster.awaitRun(50);
        Cluster.until(() -> node.getJobGroupNames().isEmpty());
        assertThat(cluster.runs)
                .hasSize(50)
                .map(run -> List.of(run.getTrigger().getKey(), run.getScheduledFireTime()))
                .doesNotHaveDuplicates();
    }

    @OnBoth
    void aRecreatedJobIsBlockedByTheOldRun(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        cluster.hold("old");
        node.scheduleJob(Jobs.job("j", Jobs.Exclusive.class), Jobs.hourly("old"));
        cluster.awaitRun(1);
        node.clear();
        node.scheduleJob(Jobs.job("j", Jobs.Exclusive.class), Jobs.now("new"));
        cluster.settle(node);
        assertThat(node.getCurrentlyExecutingJobs()).hasSize(1);
        assertThat(node.getTriggerState(triggerKey("new"))).isEqualTo(TriggerState.BLOCKED);
        cluster.release();
        cluster.awaitRun(2);
    }

    @OnBoth
    void aJobDeletedDuringItsRunDoesNotComeBack(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        cluster.jobs(context -> {
            context.getJobDetail().getJobDataMap().put("dirty", true);
            cluster.awaitRelease();
            context.setResult("finished");
        });
        node.scheduleJob(Jobs.durable("j", Jobs.Stateful.class), Jobs.hourly("t"));
        JobExecutionContext run = cluster.awaitRun(1);
        node.deleteJob(jobKey("j"));
        cluster.release();
        node.shutdown(true);

        assertThat(run.getResult()).isEqualTo("finished");
        Scheduler other = cluster.node();
        assertThat(other.checkExists(jobKey("j"))).isFalse();
        assertThat(other.checkExists(triggerKey("t"))).isFalse();
    }

    @OnBoth
    void aJobReplacedByANonConcurrentClassStopsOverlapping(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.scheduleJob(
                Jobs.durable("j", Jobs.Plain.class), Set.of(Jobs.now("a"), Jobs.now("b"), Jobs.now("c")), false);
        node.addJob(Jobs.durable("j", Jobs.Exclusive.class), true);
        cluster.jobs(context -> overlap());
        node.start();
        cluster.awaitRun(3);
        assertThat(peak).hasValue(1);
    }

    @OnBoth
    void theThreadCountCapsConcurrency(Cluster cluster) throws Exception {
        Scheduler node = cluster.node("threadPool.threadCount=2", "threadPool.threadNamePrefix=mine");
        Set<String> threads = ConcurrentHashMap.newKeySet();
        cluster.jobs(context -> {
            threads.add(Thread.currentThread().getName());
            cluster.awaitRelease();
            overlap();
        });
        for (int i = 0; i < 6; i++) {
            node.scheduleJob(
                    newJob(Jobs.Plain.class).requestRecovery(i % 2 == 0).build(),
                    newTrigger().build());
        }
        node.start();
        cluster.awaitRun(2);
        cluster.release();
        cluster.awaitRun(6);
        assertThat(peak).hasValueLessThanOrEqualTo(2);
        assertThat(threads).containsExactlyInAnyOrder("mine-1", "mine-2");
    }

    private void overlap() throws InterruptedException {
        peak.accumulateAndGet(running.incrementAndGet(), Math::max);
        Thread.sleep(50);
        running.decrementAndGet();
    }
}
