package dev.tockwork.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.quartz.JobDataMap;
import org.quartz.Scheduler;
import org.quartz.Trigger.TriggerState;
import org.quartz.TriggerKey;
import org.quartz.impl.matchers.GroupMatcher;

class PausesTest {
    private static final GroupMatcher<TriggerKey> DEFAULT = GroupMatcher.triggerGroupEquals(Scheduler.DEFAULT_GROUP);

    @OnBoth
    void aPausedJobStillRunsByHandAndOnNewTriggers(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.scheduleJob(Jobs.job("j"), Jobs.now("old"));
        node.pauseJob(jobKey("j"));
        node.start();
        node.triggerJob(jobKey("j"), new JobDataMap(Map.of("by", "hand")));
        assertThat(cluster.awaitRun(1).getMergedJobDataMap()).containsEntry("by", "hand");
        node.scheduleJob(Jobs.trigger("new").forJob("j").build());
        cluster.awaitRun(2);
        assertThat(cluster.fired()).contains("new").doesNotContain("old");

        node.resumeJob(jobKey("j"));
        assertThat(cluster.awaitRun(3).getTrigger().getKey()).isEqualTo(triggerKey("old"));
    }

    @OnBoth
    void pausingTheDefaultGroupHoldsRunsByHand(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        node.addJob(Jobs.durable("j", Jobs.Plain.class), false);
        node.pauseTriggers(DEFAULT);
        node.triggerJob(jobKey("j"));
        cluster.settle(node);
        assertThat(cluster.runs).isEmpty();

        node.resumeTriggers(DEFAULT);
        cluster.awaitRun(1);
        assertThat(node.getPausedTriggerGroups()).isEmpty();
    }

    @OnBoth
    void pauseAllHoldsGroupsThatComeLater(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.scheduleJob(Jobs.job("before"), Jobs.now("before"));
        node.pauseAll();
        node.start();
        node.scheduleJob(
                Jobs.job("after"), newTrigger().withIdentity("after", "new").build());
        assertThat(node.getPausedTriggerGroups())
                .containsExactlyInAnyOrder("DEFAULT", "new", "_$_ALL_GROUPS_PAUSED_$_");
        cluster.settle(node);
        assertThat(cluster.runs).isEmpty();

        node.resumeAll();
        cluster.awaitRun(2);
        // A group with no triggers is not resumed.
        assertThat(node.getPausedTriggerGroups()).containsExactly("sentinel");
    }

    @OnBoth
    void onlyThePauseOfATriggerGroupIsRemembered(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.scheduleJob(newJob(Jobs.Plain.class).withIdentity("j", "jobs").build(), Jobs.later("old"));
        node.pauseJobs(GroupMatcher.jobGroupEquals("jobs"));
        node.pauseTriggers(GroupMatcher.triggerGroupEquals("empty"));
        node.pauseTriggers(GroupMatcher.triggerGroupStartsWith("un"));
        for (String group : List.of("DEFAULT", "empty", "unknown")) {
            node.scheduleJob(
                    newTrigger().withIdentity("new", group).forJob("j", "jobs").build());
        }

        assertThat(node.getPausedTriggerGroups()).containsExactly("empty");
        assertThat(node.getTriggerState(triggerKey("old"))).isEqualTo(TriggerState.PAUSED);
        assertThat(node.getTriggerState(triggerKey("new"))).isEqualTo(TriggerState.NORMAL);
        assertThat(node.getTriggerState(triggerKey("new", "empty"))).isEqualTo(TriggerState.PAUSED);
        assertThat(node.getTriggerState(triggerKey("new", "unknown"))).isEqualTo(TriggerState.NORMAL);
        node.resumeJobs(GroupMatcher.jobGroupEndsWith("obs"));
        assertThat(node.getTriggerState(triggerKey("old"))).isEqualTo(TriggerState.NORMAL);
    }

    @OnBoth
    void replacingATriggerDropsItsOwnPauseButNotItsGroups(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.scheduleJob(Jobs.job("j"), Set.of(Jobs.later("a"), Jobs.later("b")), false);
        node.pauseTrigger(triggerKey("a"));
        node.pauseTrigger(triggerKey("b"));
        node.rescheduleJob(triggerKey("a"), Jobs.later("a"));
        node.scheduleJob(Jobs.job("j"), Set.of(Jobs.later("b")), true);
        assertThat(node.getTriggerState(triggerKey("a"))).isEqualTo(TriggerState.NORMAL);
        assertThat(node.getTriggerState(triggerKey("b"))).isEqualTo(TriggerState.NORMAL);

        node.pauseTriggers(DEFAULT);
        node.rescheduleJob(triggerKey("a"), Jobs.later("a"));
        assertThat(node.getTriggerState(triggerKey("a"))).isEqualTo(TriggerState.PAUSED);
    }

    @OnBoth
    void oneTriggerOfAPausedGroupCanBeResumed(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        node.pauseTriggers(DEFAULT);
        node.scheduleJob(Jobs.job("j"), Set.of(Jobs.now("a"), Jobs.now("b")), false);
        node.resumeTrigger(triggerKey("b"));
        cluster.awaitRun(1);
        cluster.settle(node);
        assertThat(cluster.fired()).containsExactly("b");
    }

    @OnBoth
    void aTriggerPausedDuringItsRunStaysPaused(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        cluster.hold("t");
        node.scheduleJob(
                Jobs.job("j", Jobs.Exclusive.class),
                Jobs.trigger("t")
                        .withSchedule(
                                simpleSchedule().withIntervalInMilliseconds(1).withRepeatCount(1))
                        .build());
        cluster.awaitRun(1);
        node.pauseTrigger(triggerKey("t"));
        cluster.release();
        cluster.settle(node);
        assertThat(node.getTriggerState(triggerKey("t"))).isEqualTo(TriggerState.PAUSED);
        assertThat(cluster.runs).hasSize(1);

        node.resumeTrigger(triggerKey("t"));
        cluster.awaitRun(2);
    }
}
