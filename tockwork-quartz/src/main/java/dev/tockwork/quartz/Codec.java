package dev.tockwork.quartz;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.importing.AllowList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.ExecuteInJTATransaction;
import org.quartz.Job;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.JobPersistenceException;
import org.quartz.TriggerKey;
import org.quartz.impl.JobDetailImpl;
import org.quartz.spi.OperableTrigger;
import org.quartz.utils.ClassUtils;

/** Turns Quartz's objects into entries, and back. The cause of a failure may be a {@link ClassNotFoundException}. */
@SuppressWarnings("JavaUtilDate")
final class Codec {
    private final Classes classes;
    private final JobData data;

    Codec(Classes classes, boolean stringsOnly) {
        this.classes = classes;
        data = new JobData(classes, stringsOnly);
    }

    StoredJob write(JobDetail job) throws JobPersistenceException {
        return attempt("store job", job.getKey(), () -> {
            Class<?> type = requireNonNull(job.getJobClass(), "it has no class");
            if (ClassUtils.isAnnotationPresent(type, ExecuteInJTATransaction.class)) {
                throw new IOException(type.getName() + " has @ExecuteInJTATransaction, and JTA is not supported");
            }
            return new StoredJob(
                    StoredKey.of(job.getKey()),
                    type.getName(),
                    job.getDescription(),
                    job.isDurable(),
                    job.requestsRecovery(),
                    Classes.traits(type).exclusive(),
                    data.write(job.getJobDataMap(), classes.allowedBeside(List.of(type))),
                    null);
        });
    }

    JobDetail read(StoredJob stored) throws JobPersistenceException {
        JobKey key = stored.key().job();
        return attempt("read job", key, () -> {
            JobDetailImpl job = new JobDetailImpl();
            job.setKey(key);
            job.setJobClass(classes.load(stored.jobClass()).asSubclass(Job.class));
            job.setDescription(stored.description());
            job.setDurability(stored.durable());
            job.setRequestsRecovery(stored.recover());
            job.setJobDataMap(data.read(stored.data(), allowed(stored)));
            return job;
        });
    }

    StoredTrigger.Spec write(OperableTrigger trigger, StoredJob job) throws JobPersistenceException {
        return write(
                trigger,
                attempt("store trigger", trigger.getKey(), () -> data.write(trigger.getJobDataMap(), allowed(job))));
    }

    /** For a trigger whose data is already written. */
    StoredTrigger.Spec write(OperableTrigger trigger, @Nullable ObjectNode written) throws JobPersistenceException {
        return attempt(
                "store trigger",
                trigger.getKey(),
                () -> new StoredTrigger.Spec(
                        StoredKey.of(trigger.getKey()),
                        StoredKey.of(trigger.getJobKey()),
                        trigger.getDescription(),
                        trigger.getCalendarName(),
                        trigger.getPriority(),
                        trigger.getMisfireInstruction(),
                        millis(trigger.getStartTime()),
                        millis(trigger.getEndTime()),
                        millis(trigger.getPreviousFireTime()),
                        millis(trigger.getNextFireTime()),
                        StoredSchedule.of(trigger, classes),
                        written));
    }

    /** The job tells which classes the trigger's data may hold. */
    OperableTrigger read(StoredTrigger.Spec spec, @Nullable StoredJob job) throws JobPersistenceException {
        OperableTrigger trigger = readWithoutData(spec);
        trigger.setJobDataMap(attempt("read trigger", trigger.getKey(), () -> data.read(spec.data(), allowed(job))));
        return trigger;
    }

    OperableTrigger readWithoutData(StoredTrigger.Spec spec) throws JobPersistenceException {
        TriggerKey key = spec.key().trigger();
        return attempt("read trigger", key, () -> {
            OperableTrigger trigger = spec.schedule().create(classes);
            if (!(spec.schedule() instanceof StoredSchedule.Custom)) {
                trigger.setKey(key);
                trigger.setJobKey(spec.job().job());
                trigger.setDescription(spec.description());
                trigger.setCalendarName(spec.calendar());
                trigger.setPriority(spec.priority());
                trigger.setMisfireInstruction(spec.misfire());
                trigger.setStartTime(date(spec.start()));
                trigger.setEndTime(date(spec.end()));
                trigger.setPreviousFireTime(date(spec.previous()));
                trigger.setNextFireTime(date(spec.next()));
            }
            return trigger;
        });
    }

    StoredCalendar write(String name, Calendar calendar) throws JobPersistenceException {
        return attempt("store calendar", name, () -> {
            List<Class<?>> chain = Stream.iterate(calendar, Objects::nonNull, Calendar::getBaseCalendar)
                    .<Class<?>>map(Calendar::getClass)
                    .toList();
            return new StoredCalendar(
                    name,
                    calendar.getDescription(),
                    chain.stream().map(Class::getName).toList(),
                    classes.serialize(calendar, classes.allowedBeside(chain)));
        });
    }

    Calendar read(StoredCalendar stored) throws JobPersistenceException {
        return attempt("read calendar", stored.name(), () -> {
            List<Class<?>> chain = new ArrayList<>();
            for (String name : stored.classes()) {
                chain.add(classes.load(name));
            }
            return (Calendar) classes.deserialize(stored.java(), classes.allowedBeside(chain));
        });
    }

    static @Nullable Long millis(@Nullable Date date) {
        return date == null ? null : date.getTime();
    }

    static @Nullable Date date(@Nullable Long millis) {
        return millis == null ? null : new Date(millis);
    }

    private AllowList allowed(@Nullable StoredJob job) {
        return classes.allowedBeside(
                job == null ? List.of() : classes.find(job.jobClass()).stream().toList());
    }

    private static <T extends @Nullable Object> T attempt(String action, Object subject, Callable<T> step)
            throws JobPersistenceException {
        try {
            return step.call();
        } catch (Exception | LinkageError | StackOverflowError e) {
            String reason = e instanceof ClassNotFoundException
                    ? "a required class was not found: " + e.getMessage()
                    : e instanceof IOException ? e.getMessage() : e.toString();
            throw new JobPersistenceException("Could not " + action + " '" + subject + "': " + reason, e);
        }
    }
}
