package dev.tockwork.faults;

import dev.tockwork.checker.Kind;
import dev.tockwork.checker.Trace.End;
import dev.tockwork.quartz.Host;
import dev.tockwork.quartz.TockworkSchedulerFactory;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import javax.sql.DataSource;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.TriggerBuilder;
import org.quartz.impl.jdbcjobstore.JobStoreTX;
import org.quartz.simpl.SimpleThreadPool;
import org.quartz.simpl.ZeroSizeThreadPool;

/** The work that goes through Quartz's API. A job's group is its kind. */
final class Quartz {
    /** Ends the name of the engine that a node's scheduler has for itself. */
    static final String SUFFIX = "-quartz";

    private Quartz() {}

    /** Any number of these may run at once. */
    public static class Noted implements Job {
        @Override
        public void execute(JobExecutionContext context) throws JobExecutionException {
            Kind kind = Kind.valueOf(context.getJobDetail().getKey().getGroup());
            Work work = new Work(
                    context.getJobDetail().getKey().getName(),
                    context.getMergedJobDataMap().getInt("millis"),
                    null);
            // It ends with the job's id and its token.
            List<String> claim = List.of(context.getFireInstanceId().split("-", -1));
            try {
                Notebook.Note note = ((Notebook)
                                context.getScheduler().getContext().get("notebook"))
                        .begin(
                                kind,
                                work,
                                Long.parseLong(claim.get(claim.size() - 2)),
                                Long.parseLong(claim.getLast()),
                                1,
                                kind.isSchedule()
                                        ? Clock.micros(
                                                context.getScheduledFireTime().toInstant())
                                        : 0,
                                context.isRecovering());
                try {
                    note.work(work.millis());
                    note.end(End.DONE);
                } finally {
                    note.end(End.INTERRUPTED);
                }
            } catch (SchedulerException | InterruptedException | ExecutionException e) {
                throw new JobExecutionException(e);
            }
        }
    }

    /** Runs one firing at a time. */
    @DisallowConcurrentExecution
    public static final class NotedInTurn extends Noted {}

    static Scheduler node(String cluster, String node, DataSource pool, Notebook notebook) throws SchedulerException {
        Scheduler scheduler = scheduler(
                cluster,
                pool,
                Map.of(
                        "org.quartz.scheduler.instanceId",
                        node + SUFFIX,
                        "org.quartz.threadPool.class",
                        SimpleThreadPool.class.getName(),
                        "org.quartz.threadPool.threadCount",
                        "8"));
        scheduler.getContext().put("notebook", notebook);
        return scheduler;
    }

    static Scheduler client(String cluster, DataSource pool) throws SchedulerException {
        return scheduler(cluster, pool, Map.of("org.quartz.threadPool.class", ZeroSizeThreadPool.class.getName()));
    }

    static void fireOnce(Scheduler scheduler, Work work, Instant at) throws SchedulerException {
        schedule(scheduler, Kind.QUARTZ, work, at, SimpleScheduleBuilder.simpleSchedule());
    }

    static void fireAtTheFixedRate(Scheduler scheduler) throws SchedulerException {
        long period = Kind.PERIOD.toMillis();
        schedule(
                scheduler,
                Kind.QUARTZ_RATE,
                new Work(Kind.QUARTZ_RATE.name(), 10, null),
                Instant.ofEpochMilli(System.currentTimeMillis() / period * period),
                SimpleScheduleBuilder.simpleSchedule()
                        .withIntervalInMilliseconds(period)
                        .repeatForever());
    }

    private static void schedule(Scheduler scheduler, Kind kind, Work work, Instant start, SimpleScheduleBuilder timing)
            throws SchedulerException {
        scheduler.scheduleJob(
                JobBuilder.newJob(kind.isSchedule() ? NotedInTurn.class : Noted.class)
                        .withIdentity(work.name(), kind.name())
                        .usingJobData("millis", work.millis())
                        .requestRecovery()
                        .build(),
                TriggerBuilder.newTrigger()
                        .withIdentity(work.name())
                        .startAt(Date.from(start))
                        .withSchedule(timing.withMisfireHandlingInstructionIgnoreMisfires())
                        .build());
    }

    private static Scheduler scheduler(String cluster, DataSource pool, Map<String, String> more)
            throws SchedulerException {
        Properties properties = new Properties();
        properties.putAll(more);
        properties.put("org.quartz.scheduler.instanceName", cluster);
        properties.put("org.quartz.jobStore.class", JobStoreTX.class.getName());
        properties.put("org.quartz.jobStore.isClustered", "true");
        TockworkSchedulerFactory factory = new TockworkSchedulerFactory(properties) {
            @Override
            protected Host host(Properties unused) {
                return () -> pool;
            }
        };
        return factory.getScheduler();
    }
}
