package dev.tockwork.importing;

import dev.tockwork.importing.ImportReport.Status;
import dev.tockwork.importing.QuartzTables.TriggerRow;
import dev.tockwork.importing.Transfer.Batch;
import dev.tockwork.importing.Transfer.Converted;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Date;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.quartz.Calendar;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.Trigger.TriggerState;
import org.quartz.TriggerBuilder;
import org.quartz.TriggerKey;
import org.quartz.impl.jdbcjobstore.Constants;
import org.quartz.impl.jdbcjobstore.FiredTriggerRecord;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.spi.ClassLoadHelper;
import org.quartz.spi.OperableTrigger;

/** Copies a scheduler's rows into the store, each kind after those that it refers to. */
final class QuartzCopy {
    private final Connection old;
    private final QuartzTables tables;
    private final ClassLoadHelper classes;
    private final Transfer transfer;
    private final QuartzTarget target;
    private final Set<String> calendars;
    private final Set<TriggerKey> running = new HashSet<>();

    private record Placed(OperableTrigger trigger, TriggerState state) {}

    QuartzCopy(Connection old, QuartzSource.Settings settings, Transfer transfer, QuartzTarget target)
            throws SQLException {
        this.old = old;
        this.transfer = transfer;
        this.target = target;
        tables = new QuartzTables(old, settings, false);
        classes = settings.classes();
        calendars = new TreeSet<>(tables.calendars());
    }

    void run() throws SQLException {
        List<TriggerRow> triggers = tables.triggers();
        List<FiredTriggerRecord> runs = tables.runs();
        Set<JobKey> jobs = new LinkedHashSet<>(tables.jobs());
        Set<JobKey> needed = new HashSet<>();
        runs.forEach(run -> running.add(run.getTriggerKey()));
        triggers.stream()
                .filter(row -> !isOver(row) && !transfer.isSkipped(row.name()))
                .forEach(row -> needed.add(row.job()));
        runs.stream()
                .filter(run -> run.isJobRequestsRecovery() && !transfer.isSkipped(QuartzTables.name(run)))
                .forEach(run -> needed.add(run.getJobKey()));

        copyCalendars();
        copyPauses();
        copyJobs(jobs, needed);
        Batch<Placed> batch = transfer.batch(this::restore);
        for (TriggerRow row : triggers) {
            batch.add(row.name(), () -> trigger(row));
        }
        for (FiredTriggerRecord run : runs) {
            batch.add(QuartzTables.name(run), () -> recovery(run, jobs.contains(run.getJobKey())));
        }
        batch.flush();
    }

    private void copyCalendars() throws SQLException {
        Batch<Map.Entry<String, Calendar>> batch = transfer.batch(entries -> {
            for (Map.Entry<String, Calendar> entry : entries) {
                target.store().storeCalendar(entry.getKey(), entry.getValue(), false, false);
            }
            return List.of();
        });
        for (String name : calendars) {
            batch.add(QuartzTables.calendarName(name), () -> {
                Calendar calendar = Objects.requireNonNull(tables.selectCalendar(old, name), "It is empty");
                return Converted.moved(
                        Map.entry(name, calendar), calendar.getClass().getSimpleName());
            });
        }
        batch.flush();
    }

    private void copyPauses() throws SQLException {
        Batch<String> batch = transfer.batch(groups -> {
            for (String group : groups) {
                if (group.equals(Constants.ALL_GROUPS_PAUSED)) {
                    target.store().pauseAll();
                } else {
                    target.store().pauseTriggers(GroupMatcher.triggerGroupEquals(group));
                }
            }
            return List.of();
        });
        for (String group : tables.pausedGroups()) {
            batch.add(QuartzTables.pauseName(group), () -> Converted.moved(group, "new triggers start paused"));
        }
        batch.flush();
    }

    private void copyJobs(Set<JobKey> keys, Set<JobKey> needed) throws SQLException {
        Batch<JobDetail> batch = transfer.batch(jobs -> {
            Map<JobDetail, Set<? extends Trigger>> alone = new LinkedHashMap<>();
            jobs.forEach(job -> alone.put(job, Set.of()));
            target.store().storeJobsAndTriggers(alone, false);
            return List.of();
        });
        for (JobKey key : keys) {
            batch.add(QuartzTables.name(key), () -> {
                JobDetail job = tables.selectJobDetail(old, key, classes);
                return job.isDurable() || needed.contains(key)
                        ? Converted.moved(job, job.getJobClass().getName())
                        : Converted.finished("It is not durable, and has no firing left");
            });
        }
        batch.flush();
    }

    private Converted<Placed> trigger(TriggerRow row) throws Exception {
        if (isOver(row)) {
            return Converted.finished("It has had its last firing");
        }
        if (recoversAgain(row.key())) {
            return Converted.finished("An earlier import has recovered the same run");
        }
        transfer.require(QuartzTables.name(row.job()));
        OperableTrigger trigger = tables.trigger(row);
        String calendar = trigger.getCalendarName();
        if (calendar != null) {
            transfer.require(QuartzTables.calendarName(calendar));
            if (!calendars.contains(calendar)) {
                throw new IllegalArgumentException(
                        "Its calendar '" + calendar + "' does not exist, so Quartz never fires it");
            }
        }
        if (row.state().equals(Constants.STATE_COMPLETE)) {
            return Converted.moved(new Placed(trigger, TriggerState.COMPLETE), "complete, and never fires again");
        }
        String next = "next at " + trigger.getNextFireTime().toInstant();
        return switch (row.state()) {
            case Constants.STATE_WAITING, Constants.STATE_ACQUIRED, Constants.STATE_BLOCKED ->
                Converted.moved(new Placed(trigger, TriggerState.NORMAL), next);
            case Constants.STATE_PAUSED, Constants.STATE_PAUSED_BLOCKED ->
                Converted.moved(new Placed(trigger, TriggerState.PAUSED), next + ", but paused");
            case Constants.STATE_ERROR ->
                new Converted<>(
                        new Placed(trigger, TriggerState.ERROR),
                        Status.HELD,
                        "It stays in ERROR until resetTriggerFromErrorState");
            default -> throw new IllegalArgumentException("Its state, " + row.state() + ", is unknown");
        };
    }

    /** The one-shot that a surviving Quartz node would have made of an interrupted run. */
    private Converted<Placed> recovery(FiredTriggerRecord run, boolean jobExists) throws Exception {
        JobKey job = run.getJobKey();
        if (!run.isJobRequestsRecovery() || !jobExists) {
            return Converted.finished("An interrupted run of " + job
                    + (jobExists ? ", which does not request recovery" : ", which is deleted"));
        }
        transfer.require(QuartzTables.name(job));
        TriggerKey cause = run.getTriggerKey();
        JobDataMap data = tables.selectTriggerJobDataMap(old, cause.getName(), cause.getGroup());
        data.put(Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_NAME, cause.getName());
        data.put(Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_GROUP, cause.getGroup());
        data.putAsString(Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_FIRETIME_IN_MILLISECONDS, run.getFireTimestamp());
        data.putAsString(
                Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_SCHEDULED_FIRETIME_IN_MILLISECONDS, run.getScheduleTimestamp());
        transfer.marks.add(recoveryName(data), "");
        Instant scheduled = Instant.ofEpochMilli(run.getScheduleTimestamp());
        OperableTrigger trigger = (OperableTrigger) TriggerBuilder.newTrigger()
                .withIdentity("recover_" + run.getFireInstanceId(), Scheduler.DEFAULT_RECOVERY_GROUP)
                .forJob(job)
                .startAt(Date.from(scheduled))
                .withPriority(run.getPriority())
                .withSchedule(SimpleScheduleBuilder.simpleSchedule().withMisfireHandlingInstructionIgnoreMisfires())
                .usingJobData(data)
                .build();
        trigger.computeFirstFireTime(null);
        Set<String> paused = tables.pausedGroups();
        boolean held =
                paused.contains(Constants.ALL_GROUPS_PAUSED) || paused.contains(Scheduler.DEFAULT_RECOVERY_GROUP);
        return Converted.moved(
                new Placed(trigger, held ? TriggerState.PAUSED : TriggerState.NORMAL),
                "recovers the interrupted run of " + job + " for " + scheduled);
    }

    private List<String> restore(List<Placed> triggers) throws SchedulerException {
        Map<OperableTrigger, TriggerState> states = new LinkedHashMap<>();
        triggers.forEach(placed -> states.put(placed.trigger, placed.state));
        target.restore(states);
        return List.of();
    }

    /** A complete trigger that is not in its last run stays, as it keeps Spring from registering the same one anew. */
    private boolean isOver(TriggerRow row) {
        return row.state().equals(Constants.STATE_COMPLETE)
                ? running.contains(row.key())
                : row.next() <= 0 || row.state().equals(Constants.STATE_DELETED);
    }

    /** An old node that takes no locks gets past the fence as it starts, and makes its own trigger for an interrupted run. */
    private boolean recoversAgain(TriggerKey key) throws SQLException, IOException, ClassNotFoundException {
        return key.getGroup().equals(Scheduler.DEFAULT_RECOVERY_GROUP)
                && transfer.marks.moved(
                        recoveryName(tables.selectTriggerJobDataMap(old, key.getName(), key.getGroup())));
    }

    private static RowName recoveryName(JobDataMap data) {
        return RowName.of(
                "recovery:" + data.get(Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_SCHEDULED_FIRETIME_IN_MILLISECONDS) + ":",
                String.valueOf(data.get(Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_GROUP)),
                ".",
                String.valueOf(data.get(Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_NAME)));
    }
}
