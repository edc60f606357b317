package dev.tockwork.importing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.github.kagkarlsson.scheduler.task.helper.RecurringTask;
import com.github.kagkarlsson.scheduler.task.helper.ScheduleAndData;
import dev.tockwork.Cron;
import dev.tockwork.Job;
import dev.tockwork.JobType;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import dev.tockwork.importing.TaskData.Scheduled;
import dev.tockwork.importing.TaskTable.Execution;
import dev.tockwork.importing.TaskWriter.Task;
import dev.tockwork.importing.Transfer.Converted;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The ways in which a row of db-scheduler becomes a job or a schedule. */
final class TaskMappings {
    private static final int MEDIUM_PRIORITY = 50;

    final TaskData data = new TaskData();
    private final TaskTimings timings = new TaskTimings();

    <D> Converted<Task> oneTime(Execution row, Class<D> type, BiFunction<String, @Nullable D, Job<?>> mapping)
            throws IOException, ClassNotFoundException {
        Job<?> job = prioritized(mapping.apply(row.instance(), data.read(row.data(), type)), row);
        Job<?> keyed = job.key(job.key().orElse(row.instance()));
        return Converted.moved(new TaskWriter.OneTime(keyed.at(row.at())), detail(row, "job " + keyed));
    }

    Converted<Task> recurring(Execution row, Schedule schedule, Class<?> stateType)
            throws IOException, ClassNotFoundException {
        if (!row.instance().equals(RecurringTask.INSTANCE)) {
            throw new IllegalArgumentException(
                    "It is not the one instance of a recurring task. Map its task as one-time or dynamic");
        }
        Object state = data.read(row.data(), stateType);
        String json = state == null
                ? null
                : TaskData.JSON
                        .writer()
                        .without(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
                        .writeValueAsString(state);
        return Converted.moved(
                new TaskWriter.Recurring(List.of(schedule), row, json), detail(row, "schedule " + schedule));
    }

    <D extends ScheduleAndData> Converted<Task> dynamic(
            Execution row, Class<D> type, BiFunction<String, D, Job<?>> mapping)
            throws IOException, ClassNotFoundException {
        D both = data.read(row.data(), type);
        if (both == null) {
            throw noSchedule();
        }
        return schedules(row, both.getSchedule(), mapping.apply(row.instance(), both));
    }

    <T> Converted<Task> dynamic(Execution row, JobType<T> type, Class<T> payloadClass)
            throws IOException, ClassNotFoundException {
        Scheduled<T> both = data.readScheduled(row.data(), payloadClass).orElseThrow(TaskMappings::noSchedule);
        return schedules(row, both.schedule(), job(type, both.data()));
    }

    /** Goes by the row alone. */
    Converted<Task> byName(Execution row) throws IOException, ClassNotFoundException {
        Optional<Scheduled<Object>> both = data.readScheduled(row.data(), Object.class);
        if (both.isPresent()) {
            return schedules(row, both.get().schedule(), untyped(row, both.get().data()));
        }
        if (row.instance().equals(RecurringTask.INSTANCE)) {
            throw new IllegalArgumentException(
                    "Its schedule is only in the application's code. Map it with recurring(...), or skip it and declare it anew");
        }
        return oneTime(row, Object.class, (instance, payload) -> untyped(row, payload));
    }

    static <T> Job<T> job(JobType<T> type, @Nullable T payload) {
        if (payload == null && type.payloadType() != Void.class) {
            throw new IllegalArgumentException("It has no data, but job type '" + type + "' needs a payload");
        }
        return payload == null ? type.job() : type.with(payload);
    }

    private static Job<?> untyped(Execution row, @Nullable Object payload) {
        return payload == null
                ? JobType.of(row.task()).job()
                : JobType.ofGeneric(row.task(), payload instanceof JsonNode ? JsonNode.class : payload.getClass())
                        .with(payload);
    }

    private Converted<Task> schedules(
            Execution row, com.github.kagkarlsson.scheduler.task.schedule.Schedule old, Job<?> mapped) {
        if (old.isDisabled()) {
            return Converted.finished("Its schedule is disabled");
        }
        String name = row.name().text();
        List<Timing> parts = new ArrayList<>(timings.of(old));
        Job<?> job = prioritized(mapped, row);
        if (parts.size() > 1) {
            // The parts take turns, and the one that is due first keeps the row's next execution.
            job = job.exclusion(job.exclusion().orElse(name));
            parts.sort(Comparator.comparing(
                    part -> ((Cron) part).next(row.at().minusMillis(1)).orElseThrow()));
        }
        List<Schedule> schedules = new ArrayList<>();
        for (Timing part : parts) {
            schedules.add(
                    schedules.isEmpty()
                            ? Schedule.of(name, part, job).group(row.task())
                            : Schedule.of(name + "#" + (schedules.size() + 1), part, job)
                                    .group(row.task())
                                    .start(row.at().plusMillis(1)));
        }
        return Converted.moved(
                new TaskWriter.Recurring(schedules, row, null),
                detail(
                        row,
                        schedules.stream()
                                .map(schedule -> "schedule " + schedule)
                                .collect(Collectors.joining(", and "))));
    }

    /** A row has no priority, which reads as 0, unless the application has switched them on. */
    private static Job<?> prioritized(Job<?> job, Execution row) {
        return job.priority() != 0 || row.priority() == 0
                ? job
                : job.priority(Math.clamp(row.priority() - MEDIUM_PRIORITY, -100, 100));
    }

    private static String detail(Execution row, String becomes) {
        return "next at " + row.at() + ", as " + becomes + (row.picked() ? "; it was interrupted, and runs again" : "");
    }

    private static IllegalArgumentException noSchedule() {
        return new IllegalArgumentException("Its data holds no schedule");
    }
}
