package dev.tockwork.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;

import dev.tockwork.testing.ChildJvm;
import dev.tockwork.testing.Dbms;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.Trigger.TriggerState;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.impl.matchers.GroupMatcher;

/** A node in a process of its own is killed with SIGKILL. */
@Tag("slow")
class CrashTest {
    /** Runs jobs that never end. */
    static final class Victim {
        private Victim() {}

        public static void main(String[] args) throws SchedulerException {
            StdSchedulerFactory factory =
                    Boolean.parseBoolean(args[0]) ? new TockworkSchedulerFactory() : new StdSchedulerFactory();
            factory.initialize(
                    Cluster.properties(args[1], "victim", Cluster.source(Backend.newPool(args[2])::getConnection)));
            Scheduler node = factory.getScheduler();
            node.setJobFactory((bundle, scheduler) -> context -> {
                System.out.println("Running " + context.getTrigger().getKey().getName());
                new Semaphore(0).acquireUninterruptibly();
            });
            node.start();
        }
    }

    /** An H2 database in memory is out of another process's reach. */
    static Stream<Cluster> shared() {
        return Backend.both().filter(cluster -> cluster.backend.dbms != Dbms.H2);
    }

    @ParameterizedTest
    @MethodSource("shared")
    void onlyJobsThatRequestRecoveryRunAgainAndNoneStaysBlocked(Cluster cluster) throws Exception {
        Scheduler node = cluster.node("jobStore.misfireThreshold=600000");
        Trigger recovered = Jobs.trigger("recovered")
                .usingJobData("order", 42L)
                .withPriority(8)
                .build();
        node.scheduleJob(
                newJob(Jobs.Exclusive.class)
                        .withIdentity("recovered")
                        .requestRecovery()
                        .build(),
                recovered);
        node.scheduleJob(Jobs.job("lost"), Jobs.now("lost"));
        node.scheduleJob(Jobs.job("blocking", Jobs.Exclusive.class), Jobs.hourly("blocking"));
        try (ChildJvm victim = ChildJvm.start(
                Victim.class,
                "" + cluster.backend.tockwork,
                cluster.name,
                cluster.backend.pool().getJdbcUrl())) {
            for (String trigger : List.of("recovered", "lost", "blocking")) {
                victim.awaitLine("Running " + trigger);
            }
            node.scheduleJob(Jobs.trigger("waiter").forJob("blocking").build());
            victim.kill();
        }
        node.start();
        cluster.awaitRun(2);
        Cluster.until(() -> node.getJobKeys(GroupMatcher.anyGroup()).equals(Set.of(jobKey("blocking"))));
        Cluster.awaitState(node, "blocking", TriggerState.NORMAL);
        cluster.settle(node);

        assertThat(cluster.fired()).hasSize(2).contains("waiter");
        assertThat(cluster.runs)
                .filteredOn(JobExecutionContext::isRecovering)
                .singleElement()
                .satisfies(run -> {
                    assertThat(run.getRecoveringTriggerKey()).isEqualTo(recovered.getKey());
                    assertThat(run.getScheduledFireTime()).isEqualTo(recovered.getStartTime());
                    assertThat(run.getTrigger().getKey().getName()).startsWith("recover_victim_");
                    assertThat(run.getTrigger().getPriority()).isEqualTo(8);
                    assertThat(run.getMergedJobDataMap())
                            .containsEntry("order", 42L)
                            .containsEntry(
                                    Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_SCHEDULED_FIRETIME_IN_MILLISECONDS,
                                    "" + recovered.getStartTime().toInstant().toEpochMilli())
                            .containsKey(Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_FIRETIME_IN_MILLISECONDS);
                });
    }
}
