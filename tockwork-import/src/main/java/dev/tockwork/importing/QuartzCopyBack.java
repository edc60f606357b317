package dev.tockwork.importing;

import dev.tockwork.importing.ImportReport.Status;
import dev.tockwork.importing.QuartzTables.TriggerRow;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.quartz.Calendar;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.SchedulerException;
import org.quartz.impl.jdbcjobstore.Constants;
import org.quartz.impl.jdbcjobstore.FiredTriggerRecord;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.spi.JobStore;
import org.quartz.spi.OperableTrigger;

/** Replaces the imported rows of Quartz's tables with what the store holds now. Rows that never came along stay. */
final class QuartzCopyBack {
    private final Connection old;
    private final QuartzTables tables;
    private final Transfer transfer;
    private final JobStore store;

    QuartzCopyBack(Connection old, QuartzSource.Settings settings, Transfer transfer, JobStore store) {
        this.old = old;
        this.transfer = transfer;
        this.store = store;
        tables = new QuartzTables(old, settings, settings.useProperties());
    }

    void run() throws SQLException, IOException, SchedulerException {
        List<Set<?>> before = keys();
        removeStale();
        for (String name : store.getCalendarNames()) {
            Calendar calendar = store.retrieveCalendar(name);
            tables.deleteCalendar(old, name);
            tables.insertCalendar(old, name, calendar);
            transfer.report(
                    QuartzTables.calendarName(name),
                    Status.MOVED,
                    calendar.getClass().getSimpleName());
        }
        for (String group : store.getPausedTriggerGroups()) {
            if (!tables.isTriggerGroupPaused(old, group)) {
                tables.insertPausedTriggerGroup(old, group);
            }
        }
        for (JobKey key : store.getJobKeys(GroupMatcher.anyJobGroup())) {
            write(store.retrieveJob(key));
        }
        if (!keys().equals(before)) {
            throw new ImportException("Nothing went back, because a client of Tockwork is still scheduling. Stop it.");
        }
        store.clearAllSchedulingData();
    }

    private List<Set<?>> keys() throws SchedulerException {
        return List.of(
                store.getJobKeys(GroupMatcher.anyJobGroup()), store.getTriggerKeys(GroupMatcher.anyTriggerGroup()));
    }

    private void removeStale() throws SQLException {
        Marks marks = transfer.marks;
        Set<JobKey> stillUsed = new HashSet<>();
        for (TriggerRow row : tables.triggers()) {
            if (marks.moved(row.name())) {
                tables.deleteTrigger(old, row.key());
            } else {
                stillUsed.add(row.job());
            }
        }
        for (FiredTriggerRecord run : tables.runs()) {
            if (marks.moved(QuartzTables.name(run))) {
                tables.deleteFiredTrigger(old, run.getFireInstanceId());
            }
        }
        for (JobKey key : tables.jobs()) {
            if (marks.moved(QuartzTables.name(key)) && !stillUsed.contains(key)) {
                tables.deleteJobDetail(old, key);
            }
        }
        for (String name : tables.calendars()) {
            if (marks.moved(QuartzTables.calendarName(name)) && !tables.calendarIsReferenced(old, name)) {
                tables.deleteCalendar(old, name);
            }
        }
        for (String group : tables.pausedGroups()) {
            if (marks.moved(QuartzTables.pauseName(group))) {
                tables.deletePausedTriggerGroup(old, group);
            }
        }
    }

    private void write(JobDetail job) throws SQLException, IOException, SchedulerException {
        if (tables.jobExists(old, job.getKey())) {
            tables.updateJobDetail(old, job);
        } else {
            tables.insertJobDetail(old, job);
        }
        transfer.report(
                QuartzTables.name(job.getKey()), Status.MOVED, job.getJobClass().getName());
        for (OperableTrigger trigger : store.getTriggersForJob(job.getKey())) {
            String state = switch (store.getTriggerState(trigger.getKey())) {
                case NORMAL, BLOCKED -> Constants.STATE_WAITING;
                case PAUSED -> Constants.STATE_PAUSED;
                case ERROR -> Constants.STATE_ERROR;
                case COMPLETE, NONE -> Constants.STATE_COMPLETE;
            };
            tables.deleteTrigger(old, trigger.getKey());
            tables.insertTrigger(old, trigger, state, job);
            Date next = trigger.getNextFireTime();
            transfer.report(
                    QuartzTables.name(trigger.getKey()),
                    Status.MOVED,
                    next == null ? state : state + ", next at " + next.toInstant());
        }
    }
}
