package dev.tockwork.quartz;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.tockwork.importing.AllowList;
import java.io.IOException;
import java.text.ParseException;
import java.time.LocalTime;
import java.util.List;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.quartz.DateBuilder.IntervalUnit;
import org.quartz.JobDataMap;
import org.quartz.TimeOfDay;
import org.quartz.impl.triggers.CalendarIntervalTriggerImpl;
import org.quartz.impl.triggers.CoreTrigger;
import org.quartz.impl.triggers.CronTriggerImpl;
import org.quartz.impl.triggers.DailyTimeIntervalTriggerImpl;
import org.quartz.impl.triggers.SimpleTriggerImpl;
import org.quartz.spi.OperableTrigger;

/** What is particular to each kind of trigger. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = StoredSchedule.Simple.class, name = "simple"),
    @JsonSubTypes.Type(value = StoredSchedule.Cron.class, name = "cron"),
    @JsonSubTypes.Type(value = StoredSchedule.CalendarInterval.class, name = "calendarInterval"),
    @JsonSubTypes.Type(value = StoredSchedule.DailyInterval.class, name = "dailyInterval"),
    @JsonSubTypes.Type(value = StoredSchedule.Custom.class, name = "custom")
})
sealed interface StoredSchedule {
    /** As in Quartz, a subclass of a built-in trigger is stored as that one unless it says that it holds more. */
    static StoredSchedule of(OperableTrigger trigger, Classes classes) throws IOException, ClassNotFoundException {
        if (!(trigger instanceof CoreTrigger core) || !core.hasAdditionalProperties()) {
            if (trigger instanceof SimpleTriggerImpl t) {
                return new Simple(t.getRepeatInterval(), t.getRepeatCount(), t.getTimesTriggered());
            } else if (trigger instanceof CronTriggerImpl t) {
                return new Cron(t.getCronExpression(), t.getTimeZone().getID());
            } else if (trigger instanceof CalendarIntervalTriggerImpl t) {
                return new CalendarInterval(
                        t.getRepeatInterval(),
                        t.getRepeatIntervalUnit(),
                        t.getTimeZone().getID(),
                        t.isPreserveHourOfDayAcrossDaylightSavings(),
                        t.isSkipDayIfHourDoesNotExist(),
                        t.getTimesTriggered());
            } else if (trigger instanceof DailyTimeIntervalTriggerImpl t) {
                return new DailyInterval(
                        t.getRepeatInterval(),
                        t.getRepeatIntervalUnit(),
                        new TreeSet<>(t.getDaysOfWeek()),
                        DailyInterval.print(t.getStartTimeOfDay()),
                        t.getEndTimeOfDay() == null ? null : DailyInterval.print(t.getEndTimeOfDay()),
                        t.getRepeatCount(),
                        t.getTimesTriggered());
            }
        }
        OperableTrigger bare = (OperableTrigger) trigger.clone();
        bare.setJobDataMap(new JobDataMap());
        return new Custom(
                bare.getClass().getName(), classes.serialize(bare, classes.allowedBeside(List.of(bare.getClass()))));
    }

    /** A trigger that lacks only what all kinds have. */
    OperableTrigger create(Classes classes) throws IOException, ClassNotFoundException, ParseException;

    record Simple(long intervalMillis, int repeatCount, int timesTriggered) implements StoredSchedule {
        @Override
        public OperableTrigger create(Classes classes) {
            SimpleTriggerImpl trigger = new SimpleTriggerImpl();
            trigger.setRepeatInterval(intervalMillis);
            trigger.setRepeatCount(repeatCount);
            trigger.setTimesTriggered(timesTriggered);
            return trigger;
        }
    }

    record Cron(String expression, String zone) implements StoredSchedule {
        @Override
        public OperableTrigger create(Classes classes) throws ParseException {
            CronTriggerImpl trigger = new CronTriggerImpl();
            trigger.setTimeZone(TimeZone.getTimeZone(zone));
            trigger.setCronExpression(expression);
            return trigger;
        }
    }

    record CalendarInterval(
            int interval, IntervalUnit unit, String zone, boolean keepHour, boolean skipMissingHour, int timesTriggered)
            implements StoredSchedule {
        @Override
        public OperableTrigger create(Classes classes) {
            CalendarIntervalTriggerImpl trigger = new CalendarIntervalTriggerImpl();
            trigger.setRepeatInterval(interval);
            trigger.setRepeatIntervalUnit(unit);
            trigger.setTimeZone(TimeZone.getTimeZone(zone));
            trigger.setPreserveHourOfDayAcrossDaylightSavings(keepHour);
            trigger.setSkipDayIfHourDoesNotExist(skipMissingHour);
            trigger.setTimesTriggered(timesTriggered);
            return trigger;
        }
    }

    /** Sunday is day 1. It has no zone, and follows that of the JVM which fires it. */
    record DailyInterval(
            int interval,
            IntervalUnit unit,
            Set<Integer> days,
            String from,
            @Nullable String to,
            int repeatCount,
            int timesTriggered)
            implements StoredSchedule {
        @Override
        public OperableTrigger create(Classes classes) {
            DailyTimeIntervalTriggerImpl trigger = new DailyTimeIntervalTriggerImpl();
            trigger.setRepeatInterval(interval);
            trigger.setRepeatIntervalUnit(unit);
            trigger.setDaysOfWeek(new TreeSet<>(days));
            trigger.setStartTimeOfDay(parse(from));
            if (to != null) {
                trigger.setEndTimeOfDay(parse(to));
            }
            trigger.setRepeatCount(repeatCount);
            trigger.setTimesTriggered(timesTriggered);
            return trigger;
        }

        private static String print(TimeOfDay time) {
            return LocalTime.of(time.getHour(), time.getMinute(), time.getSecond())
                    .toString();
        }

        private static TimeOfDay parse(String text) {
            LocalTime time = LocalTime.parse(text);
            return new TimeOfDay(time.getHour(), time.getMinute(), time.getSecond());
        }
    }

    /** A serialized trigger, which lacks only its data. */
    record Custom(String triggerClass, String java) implements StoredSchedule {
        @Override
        public OperableTrigger create(Classes classes) throws IOException, ClassNotFoundException {
            AllowList allowed = classes.allowedBeside(List.of(classes.load(triggerClass)));
            return (OperableTrigger) classes.deserialize(java, allowed);
        }
    }
}
