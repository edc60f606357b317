package dev.tockwork.quartz;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.quartz.Calendar;
import org.quartz.CalendarIntervalTrigger;
import org.quartz.DailyTimeIntervalTrigger;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleTrigger;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.quartz.TriggerUtils;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.spi.OperableTrigger;

/** All that a scheduler's API tells of what is stored, in a form that can be compared. */
final class Contents {
    private Contents() {}

    static Map<String, List<?>> of(Scheduler scheduler) throws SchedulerException {
        Map<String, List<?>> all = new TreeMap<>();
        all.put("paused", List.copyOf(new TreeSet<>(scheduler.getPausedTriggerGroups())));
        all.put("calendars", List.copyOf(new TreeSet<>(scheduler.getCalendarNames())));
        for (JobKey key : scheduler.getJobKeys(GroupMatcher.anyJobGroup())) {
            JobDetail job = scheduler.getJobDetail(key);
            all.put(
                    "job " + key,
                    Arrays.asList(
                            job.getJobClass(),
                            job.getDescription(),
                            job.isDurable(),
                            job.requestsRecovery(),
                            job.getJobDataMap().getWrappedMap()));
        }
        for (TriggerKey key : scheduler.getTriggerKeys(GroupMatcher.anyTriggerGroup())) {
            Trigger trigger = scheduler.getTrigger(key);
            Calendar calendar =
                    trigger.getCalendarName() == null ? null : scheduler.getCalendar(trigger.getCalendarName());
            all.put(
                    "trigger " + key,
                    Arrays.asList(
                            trigger.getClass(),
                            scheduler.getTriggerState(key),
                            trigger.getJobKey(),
                            trigger.getDescription(),
                            trigger.getPriority(),
                            trigger.getMisfireInstruction(),
                            trigger.getStartTime(),
                            trigger.getEndTime(),
                            trigger.getPreviousFireTime(),
                            trigger.getJobDataMap().getWrappedMap(),
                            timesTriggered(trigger),
                            TriggerUtils.computeFireTimes((OperableTrigger) trigger, calendar, 20)));
        }
        return all;
    }

    private static int timesTriggered(Trigger trigger) {
        if (trigger instanceof SimpleTrigger simple) {
            return simple.getTimesTriggered();
        }
        if (trigger instanceof CalendarIntervalTrigger interval) {
            return interval.getTimesTriggered();
        }
        return trigger instanceof DailyTimeIntervalTrigger daily ? daily.getTimesTriggered() : 0;
    }
}
