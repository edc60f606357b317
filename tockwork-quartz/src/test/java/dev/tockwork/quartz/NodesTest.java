package dev.tockwork.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.JobListener;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.Trigger.TriggerState;
import org.quartz.TriggerListener;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.simpl.SimpleThreadPool;
import org.quartz.spi.ClassLoadHelper;
import org.quartz.spi.SchedulerPlugin;

/** Listeners, plugins, and the life of a node. */
class NodesTest {
    private final List<String> events = new CopyOnWriteArrayList<>();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

    /** Schedules jobs as it starts, during which nothing may fire. */
    public static final class Plugin implements SchedulerPlugin {
        private Scheduler scheduler;
        private String trigger;

        public void setTrigger(String name) {
            trigger = name;
        }

        @Override
        public void initialize(String name, Scheduler given, ClassLoadHelper helper) {
            scheduler = given;
        }

        @Override
        public void start() {
            try {
                scheduler.scheduleJob(Jobs.job("withdrawn"), Jobs.now("withdrawn"));
                Thread.sleep(300);
                scheduler.deleteJob(jobKey("withdrawn"));
                scheduler.scheduleJob(Jobs.job("j"), Jobs.now(trigger));
            } catch (SchedulerException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public void shutdown() {
            try {
                scheduler.getContext().put("plugin", "shut down");
            } catch (SchedulerException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    @OnBoth
    void listenersHearInOrderOnTheJobsThread(Cluster cluster) throws Exception {
        Scheduler node = listening(cluster.node());
        node.setJobFactory((bundle, scheduler) -> {
            events.add("factory");
            return new Jobs.Plain();
        });
        cluster.jobs(context -> hear("execute"));
        node.scheduleJob(Jobs.job("j"), Jobs.now("t"));
        node.start();
        Cluster.awaitState(node, "t", TriggerState.NONE);
        assertThat(events)
                .containsExactly(
                        "factory",
                        "triggerFired",
                        "vetoJobExecution",
                        "jobToBeExecuted",
                        "execute",
                        "jobWasExecuted",
                        "triggerComplete");
        assertThat(threads).hasSize(1);
    }

    @OnBoth
    void aVetoSkipsTheRunAndTheTriggerMovesOn(Cluster cluster) throws Exception {
        Scheduler node = listening(cluster.started());
        node.scheduleJob(
                Jobs.job("j", Jobs.Exclusive.class),
                Jobs.trigger("vetoed")
                        .withSchedule(
                                simpleSchedule().withIntervalInMilliseconds(1).withRepeatCount(1))
                        .build());
        Cluster.awaitState(node, "vetoed", TriggerState.NONE);
        assertThat(events)
                .containsExactly(
                        "triggerFired",
                        "vetoJobExecution",
                        "jobExecutionVetoed",
                        "triggerFired",
                        "vetoJobExecution",
                        "jobExecutionVetoed");
        assertThat(cluster.runs).isEmpty();
    }

    @OnBoth
    void schedulerListenersHearOfEachCall(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.getListenerManager().addSchedulerListener(listener(org.quartz.SchedulerListener.class));
        node.scheduleJob(Jobs.job("j"), Jobs.later("t"));
        node.pauseTriggers(GroupMatcher.anyGroup());
        node.resumeJobs(GroupMatcher.anyGroup());
        node.deleteJob(jobKey("j"));
        node.start();
        node.shutdown();
        assertThat(events)
                .containsExactly(
                        "jobAdded",
                        "jobScheduled",
                        "triggersPaused",
                        "jobsResumed",
                        "jobUnscheduled",
                        "jobDeleted",
                        "schedulerStarting",
                        "schedulerStarted",
                        "schedulerInStandbyMode",
                        "schedulerShuttingdown",
                        "schedulerShutdown");
    }

    @OnBoth
    void pluginsAndTheContextComeFromTheProperties(Cluster cluster) throws Exception {
        Scheduler node = cluster.started(
                "plugin.p.class=" + Plugin.class.getName(), "plugin.p.trigger=mine", "context.key.tenant=acme");
        assertThat(cluster.awaitRun(1).getScheduler().getContext().get("tenant"))
                .isEqualTo("acme");
        assertThat(cluster.fired()).containsExactly("mine");
        node.shutdown(true);
        assertThat(node.getContext().get("plugin")).isEqualTo("shut down");
    }

    @OnBoth
    void listenersInterruptsAndTheRunningListAreTheNodesOwn(Cluster cluster) throws Exception {
        Scheduler worker = cluster.started();
        Scheduler other = listening(cluster.node());
        cluster.jobs(context -> ((Jobs.Interruptible) context.getJobInstance()).interrupted.await());
        other.scheduleJob(Jobs.job("j", Jobs.Interruptible.class), Set.of(Jobs.now("a"), Jobs.now("b")), false);
        JobExecutionContext run = cluster.awaitRun(2);

        assertThat(other.getCurrentlyExecutingJobs()).isEmpty();
        assertThat(other.interrupt(jobKey("j"))).isFalse();
        assertThat(worker.interrupt(run.getFireInstanceId())).isTrue();
        Cluster.until(() -> worker.getCurrentlyExecutingJobs().size() == 1);
        assertThat(worker.interrupt(jobKey("j"))).isTrue();
        Cluster.until(() -> !other.checkExists(jobKey("j")));
        assertThat(events).isEmpty();
    }

    @OnBoth
    void aNodeRunsNothingUntilStartedNorInStandby(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        Scheduler other = cluster.node();
        node.scheduleJob(Jobs.durable("j", Jobs.Plain.class), Jobs.now("first"));
        other.start();
        other.start();
        assertThat(cluster.awaitRun(1).getScheduler()).isSameAs(other);

        Cluster.awaitState(node, "first", TriggerState.NONE);
        other.standby();
        node.start();
        other.triggerJob(jobKey("j"));
        assertThat(cluster.awaitRun(2).getScheduler()).isSameAs(node);
        assertThat(other.isInStandbyMode()).isTrue();

        node.shutdown(true);
        other.start();
        other.triggerJob(jobKey("j"));
        assertThat(cluster.awaitRun(3).getScheduler()).isSameAs(other);
        assertThatThrownBy(node::start).isInstanceOf(SchedulerException.class);
    }

    @OnBoth
    void aSchedulerWithoutAClusterRemovesCompleteTriggersAsItStarts(Cluster cluster) throws Exception {
        Scheduler first = cluster.started("jobStore.isClustered=false");
        cluster.jobs(context -> {
            JobExecutionException stop = new JobExecutionException("On purpose");
            stop.setUnscheduleFiringTrigger(true);
            throw stop;
        });
        first.scheduleJob(Jobs.job("j"), Jobs.hourly("t"));
        Cluster.awaitState(first, "t", TriggerState.COMPLETE);
        first.shutdown(true);
        assertThat(cluster.started("jobStore.isClustered=false").checkExists(jobKey("j")))
                .isFalse();
    }

    /** Gives each task a context of its own. */
    public static final class Decorating extends SimpleThreadPool {
        static final ThreadLocal<Object> TASK = new ThreadLocal<>();

        @Override
        public boolean runInThread(Runnable task) {
            return super.runInThread(() -> {
                TASK.set(new Object());
                task.run();
            });
        }
    }

    @OnBoth
    void aPoolOfTheApplicationsGetsOneTaskForEachFiring(Cluster cluster) throws Exception {
        Scheduler node = cluster.node("threadPool.class=" + Decorating.class.getName(), "threadPool.threadCount=1");
        Set<Object> tasks = ConcurrentHashMap.newKeySet();
        cluster.jobs(context -> tasks.add(Decorating.TASK.get()));
        node.scheduleJob(
                newJob(Jobs.Plain.class).requestRecovery().build(),
                IntStream.range(0, 20).mapToObj(i -> Jobs.now("t" + i)).collect(Collectors.toSet()),
                false);
        node.start();
        Cluster.until(() -> node.getJobGroupNames().isEmpty());
        assertThat(tasks).hasSize(20);
    }

    @OnBoth
    void standbyLetsARunFinishAndShutdownWaitsIfAsked(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        cluster.jobs(context -> {
            cluster.awaitRelease();
            Thread.sleep(200);
            context.setResult("finished");
        });
        node.scheduleJob(Jobs.job("j"), Jobs.now("t"));
        JobExecutionContext run = cluster.awaitRun(1);
        node.standby();
        cluster.release();
        node.shutdown(true);
        assertThat(run.getResult()).isEqualTo("finished");
        assertThat(cluster.node().checkExists(jobKey("j"))).isFalse();
    }

    @OnBoth
    void shutdownOtherwiseNeitherWaitsNorInterrupts(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        cluster.jobs(context -> {
            cluster.awaitRelease();
            events.add("finished");
        });
        node.scheduleJob(Jobs.job("j"), Jobs.now("t"));
        cluster.awaitRun(1);
        node.shutdown();
        assertThat(node.isShutdown()).isTrue();
        cluster.release();
        Cluster.until(() -> events.contains("finished"));
    }

    @OnBoth
    void shutdownInterruptsJobsIfToldTo(Cluster cluster) throws Exception {
        Scheduler node = cluster.started("scheduler.interruptJobsOnShutdownWithWait=true", "scheduler.instanceId=AUTO");
        cluster.jobs(context -> ((Jobs.Interruptible) context.getJobInstance()).interrupted.await());
        node.scheduleJob(Jobs.job("j", Jobs.Interruptible.class), Jobs.now("t"));
        cluster.awaitRun(1);
        node.shutdown(true);
        assertThat(node.getSchedulerInstanceId()).isNotEqualTo("NON_CLUSTERED");
        assertThat(node.getMetaData())
                .returns(1, data -> data.getNumberOfJobsExecuted())
                .returns(4, data -> data.getThreadPoolSize())
                .matches(data -> data.isJobStoreClustered() && data.isJobStoreSupportsPersistence());
    }

    private Scheduler listening(Scheduler node) throws SchedulerException {
        node.getListenerManager().addJobListener(listener(JobListener.class));
        node.getListenerManager().addTriggerListener(listener(TriggerListener.class));
        return node;
    }

    /** Notes each call's name, and vetoes the trigger called vetoed. */
    private <T> T listener(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals("getName")) {
                        return "listener";
                    }
                    hear(method.getName());
                    return method.getReturnType() == boolean.class
                            ? ((Trigger) arguments[0]).getKey().getName().equals("vetoed")
                            : null;
                }));
    }

    private void hear(String event) {
        threads.add(Thread.currentThread());
        events.add(event);
    }
}
