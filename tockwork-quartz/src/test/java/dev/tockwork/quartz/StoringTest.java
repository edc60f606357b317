package dev.tockwork.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.quartz.JobDetail;
import org.quartz.JobPersistenceException;
import org.quartz.ObjectAlreadyExistsException;
import org.quartz.Scheduler;
import org.quartz.Trigger;
import org.quartz.Trigger.TriggerState;
import org.quartz.impl.calendar.BaseCalendar;
import org.quartz.impl.matchers.GroupMatcher;

/** What the API stores, refuses and gives back. */
class StoringTest {
    @OnBoth
    void jobsAndTriggersComeBackAsTheyWereStored(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        JobDetail job = newJob(Jobs.Stateful.class)
                .withIdentity("report", "billing")
                .withDescription("Monthly")
                .storeDurably()
                .requestRecovery()
                .usingJobData("n", 1)
                .build();
        node.addCalendar("all", new BaseCalendar(), false, false);
        Trigger trigger = newTrigger()
                .withIdentity("first", "nightly")
                .withDescription("At night")
                .withPriority(9)
                .modifiedByCalendar("all")
                .startAt(Jobs.date("2090-01-01T00:00:00Z"))
                .endAt(Jobs.date("2091-01-01T00:00:00Z"))
                .usingJobData("who", "me")
                .withSchedule(simpleSchedule()
                        .withIntervalInHours(2)
                        .withRepeatCount(7)
                        .withMisfireHandlingInstructionFireNow())
                .build();
        node.scheduleJob(job, trigger);

        Scheduler other = cluster.node();
        assertThat(other.getJobDetail(job.getKey()))
                .returns(Jobs.Stateful.class, JobDetail::getJobClass)
                .returns("Monthly", JobDetail::getDescription)
                .returns(true, JobDetail::isDurable)
                .returns(true, JobDetail::requestsRecovery)
                .returns(Map.of("n", 1), read -> read.getJobDataMap().getWrappedMap());
        assertThat(other.getTrigger(trigger.getKey()))
                .usingRecursiveComparison()
                .ignoringFields("jobDataMap.dirty")
                .isEqualTo(trigger);
        assertThat(other.getTriggersOfJob(job.getKey())).hasSize(1);
        assertThat(other.getTriggerState(trigger.getKey())).isEqualTo(TriggerState.NORMAL);
        assertThat(other.getJobDetail(jobKey("report"))).isNull();
        assertThat(other.getTrigger(triggerKey("first"))).isNull();
        assertThat(other.getTriggerState(triggerKey("first"))).isEqualTo(TriggerState.NONE);
    }

    @OnBoth
    void schedulingChangesTheCallersTrigger(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        Trigger first = Jobs.later("t");
        assertThat(node.scheduleJob(Jobs.job("j"), first))
                .isEqualTo(first.getNextFireTime())
                .isNotNull();
        Trigger second = Jobs.later("u");
        assertThat(node.rescheduleJob(first.getKey(), second))
                .isEqualTo(second.getNextFireTime())
                .isNotNull();

        assertThat(List.of(first.getJobKey(), second.getJobKey())).containsOnly(jobKey("j"));
        assertThat(node.getTriggerKeys(GroupMatcher.anyGroup())).containsExactly(second.getKey());
        assertThat(node.checkExists(jobKey("j"))).isTrue();
    }

    @OnBoth
    void refusalsHaveQuartzsExceptionsAndStoreNothing(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.scheduleJob(Jobs.job("j"), Jobs.later("t"));
        node.addCalendar("c", new BaseCalendar(), false, false);

        assertThatThrownBy(() -> node.scheduleJob(Jobs.job("j"), Jobs.later("u")))
                .isInstanceOf(ObjectAlreadyExistsException.class);
        assertThatThrownBy(() -> node.scheduleJob(Jobs.job("k"), Jobs.later("t")))
                .isInstanceOf(ObjectAlreadyExistsException.class);
        assertThatThrownBy(() -> node.addCalendar("c", new BaseCalendar(), false, false))
                .isInstanceOf(ObjectAlreadyExistsException.class);
        assertThatThrownBy(() -> node.scheduleJob(Jobs.trigger("u").forJob("k").build()))
                .isInstanceOf(JobPersistenceException.class)
                .hasMessageContaining("does not exist");
        assertThatThrownBy(() -> node.addJob(Jobs.job("k"), false)).hasMessageContaining("must be durable");
        assertThatThrownBy(() -> node.scheduleJob(
                        Jobs.job("k"),
                        Jobs.trigger("u")
                                .withSchedule(cronSchedule("0 0 0 1 1 ? 2001"))
                                .build()))
                .hasMessageContaining("will never fire");
        assertThat(node.rescheduleJob(triggerKey("u"), Jobs.later("u"))).isNull();
        assertThat(node.unscheduleJob(triggerKey("u"))).isFalse();
        assertThat(node.deleteJob(jobKey("k"))).isFalse();

        assertThat(node.getJobKeys(GroupMatcher.anyGroup())).containsExactly(jobKey("j"));
        assertThat(node.getTriggerKeys(GroupMatcher.anyGroup())).containsExactly(triggerKey("t"));
    }

    @OnBoth
    void aJobWhoseClassIsMissingSaysSoAndCanBeDeleted(Cluster cluster) throws Exception {
        cluster.node().scheduleJob(Jobs.job("j", Jobs.Elsewhere.class), Jobs.later("t"));
        Scheduler lacking = cluster.node(Cluster.LACKING);

        assertThatThrownBy(() -> lacking.getJobDetail(jobKey("j")))
                .isInstanceOf(JobPersistenceException.class)
                .hasCauseInstanceOf(ClassNotFoundException.class);
        assertThat(lacking.deleteJob(jobKey("j"))).isTrue();
        assertThat(lacking.checkExists(triggerKey("t"))).isFalse();
    }

    @OnBoth
    void onlyADurableJobOutlivesItsLastTrigger(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.scheduleJob(Jobs.job("mortal"), Set.of(Jobs.later("a"), Jobs.later("b")), false);
        node.scheduleJob(Jobs.durable("durable", Jobs.Plain.class), Jobs.later("c"));

        node.unscheduleJob(triggerKey("a"));
        assertThat(node.checkExists(jobKey("mortal"))).isTrue();
        assertThat(node.unscheduleJobs(List.of(triggerKey("b"), triggerKey("c"), triggerKey("none"))))
                .isFalse();
        assertThat(node.getJobKeys(GroupMatcher.anyGroup())).containsExactly(jobKey("durable"));
    }

    @OnBoth
    void bulkCallsAreAllOrNothingAndCanReplace(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.scheduleJob(Jobs.job("a"), Jobs.later("a"));
        Map<JobDetail, Set<? extends Trigger>> batch = Map.of(
                Jobs.job("a", Jobs.Exclusive.class),
                        Set.of(Jobs.trigger("a").withPriority(1).build()),
                Jobs.job("b"), Set.of(Jobs.later("b1"), Jobs.later("b2")));

        assertThatThrownBy(() -> node.scheduleJobs(batch, false)).isInstanceOf(ObjectAlreadyExistsException.class);
        assertThat(node.checkExists(jobKey("b"))).isFalse();
        node.scheduleJobs(batch, true);
        assertThat(node.getJobDetail(jobKey("a")).getJobClass()).isEqualTo(Jobs.Exclusive.class);
        assertThat(node.getTrigger(triggerKey("a")).getPriority()).isEqualTo(1);
        assertThat(node.deleteJobs(List.of(jobKey("b"), jobKey("none")))).isFalse();
        assertThat(node.getTriggerKeys(GroupMatcher.anyGroup())).containsExactly(triggerKey("a"));
    }

    @OnBoth
    void groupsAreListedAndMatched(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        List<String> groups = List.of("a", "a-b", "a/b", "a0", "A", "ba", "报表");
        for (String group : groups) {
            for (String name : List.of("x", "y")) {
                node.scheduleJob(
                        newJob(Jobs.Plain.class).withIdentity(name, group).build(),
                        newTrigger().withIdentity(name, group).build());
            }
        }
        assertThat(node.getJobGroupNames()).containsExactlyInAnyOrderElementsOf(groups);
        assertThat(node.getTriggerGroupNames()).containsExactlyInAnyOrderElementsOf(groups);
        assertThat(node.getJobKeys(GroupMatcher.groupEquals("a")))
                .containsExactlyInAnyOrder(jobKey("x", "a"), jobKey("y", "a"));
        assertThat(node.getJobKeys(GroupMatcher.groupStartsWith("a"))).hasSize(8);
        assertThat(node.getTriggerKeys(GroupMatcher.groupEndsWith("b"))).hasSize(4);
        assertThat(node.getTriggerKeys(GroupMatcher.groupContains("b"))).hasSize(6);
    }

    /** Older versions of Quartz have no such method to call. */
    @OnBoth
    void jobDetailsAreListedWhereQuartzOffersIt(Cluster cluster) throws Exception {
        Optional<Method> list = Stream.of(Scheduler.class.getMethods())
                .filter(method -> method.getName().equals("getJobDetails"))
                .findAny();
        assumeTrue(list.isPresent());
        Scheduler node = cluster.node();
        node.addJob(Jobs.durable("j", Jobs.Plain.class), false);
        node.addJob(
                newJob(Jobs.Plain.class)
                        .withIdentity("j", "other")
                        .storeDurably()
                        .build(),
                false);
        assertThat(list.get().invoke(node, GroupMatcher.jobGroupEquals("DEFAULT")))
                .isEqualTo(List.of(Jobs.job("j")));
    }

    @OnBoth
    void theLongestKeysFireAndStayApart(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        String group = "g".repeat(200);
        cluster.jobs(context -> cluster.awaitRelease());
        for (String end : List.of("1", "2")) {
            String name = "é/".repeat(99) + "n" + end;
            node.scheduleJob(
                    newJob(Jobs.Exclusive.class).withIdentity(name, group).build(),
                    newTrigger().withIdentity(name, group).build());
        }
        cluster.awaitRun(2);
        assertThat(node.getJobKeys(GroupMatcher.groupEquals(group)))
                .containsExactlyInAnyOrderElementsOf(cluster.runs.stream()
                        .map(run -> run.getJobDetail().getKey())
                        .toList());
    }

    @OnBoth
    void clearSparesOtherSchedulers(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        Scheduler other = cluster.node("scheduler.instanceName=" + cluster.name + "/job");
        for (Scheduler each : List.of(node, other)) {
            each.scheduleJob(Jobs.job("j"), Jobs.later("t"));
            each.addCalendar("c", new BaseCalendar(), false, false);
            each.pauseTriggers(GroupMatcher.groupEquals("g"));
        }
        node.clear();

        assertThat(node.getJobGroupNames()).isEmpty();
        assertThat(node.getTriggerGroupNames()).isEmpty();
        assertThat(node.getCalendarNames()).isEmpty();
        assertThat(node.getPausedTriggerGroups()).isEmpty();
        assertThat(other.getTriggersOfJob(jobKey("j"))).hasSize(1);
        assertThat(other.getCalendarNames()).containsExactly("c");
        assertThat(other.getPausedTriggerGroups()).containsExactly("g");
    }

    @OnBoth
    void ofNodesThatRaceToStoreOneKeyOneWins(Cluster cluster) throws Exception {
        List<Scheduler> nodes = List.of(cluster.node(), cluster.node(), cluster.node());
        CyclicBarrier together = new CyclicBarrier(nodes.size());
        AtomicInteger won = new AtomicInteger();
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<?>> all = new ArrayList<>();
        for (Scheduler node : nodes) {
            all.add(threads.submit(() -> {
                for (int i = 0; i < 8; i++) {
                    together.await();
                    node.scheduleJob(Jobs.job("replaced" + i), Set.of(Jobs.now("replaced" + i)), true);
                    together.await();
                    try {
                        node.scheduleJob(Jobs.job("once" + i), Jobs.now("once" + i));
                        won.incrementAndGet();
                    } catch (ObjectAlreadyExistsException lost) {
                        assertThat(node.checkExists(jobKey("once" + i))).isTrue();
                    }
                }
                return null;
            }));
        }
        for (Future<?> each : all) {
            each.get();
        }
        threads.shutdown();
        nodes.get(0).start();
        cluster.settle(nodes.get(0));
        cluster.awaitRun(16);
        assertThat(won).hasValue(8);
        assertThat(cluster.fired()).hasSize(16).doesNotHaveDuplicates();
    }

    @OnBoth
    void writesJoinTheCallersTransaction(Cluster cluster) throws Exception {
        cluster.node();
        try (Connection connection = cluster.backend.pool().getConnection()) {
            Scheduler node = Transactions.nodeIn(cluster, connection);
            connection.setAutoCommit(false);
            node.scheduleJob(Jobs.job("undone"), Jobs.now("undone"));
            connection.rollback();
            node.scheduleJob(Jobs.job("paused"), Jobs.now("paused"));
            node.pauseJob(jobKey("paused"));
            assertThatThrownBy(() -> node.addJob(Jobs.durable("paused", Jobs.Plain.class), false))
                    .isInstanceOf(ObjectAlreadyExistsException.class);
            node.scheduleJob(Jobs.job("kept"), Jobs.now("kept"));
            connection.commit();
        }
        Scheduler worker = cluster.started();
        cluster.awaitRun(1);
        cluster.settle(worker);
        assertThat(cluster.fired()).containsExactly("kept");
        assertThat(worker.getTriggerState(triggerKey("paused"))).isEqualTo(TriggerState.PAUSED);
        assertThat(worker.checkExists(jobKey("undone"))).isFalse();
    }
}
