package dev.tockwork.importing;

import dev.tockwork.Change;
import dev.tockwork.Client;
import dev.tockwork.Enqueued;
import dev.tockwork.Job;
import dev.tockwork.JobInfo;
import dev.tockwork.Schedule;
import dev.tockwork.Tockwork;
import dev.tockwork.importing.TaskTable.Execution;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.ScheduleRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes converted tasks into the store, and takes them out again. */
final class TaskWriter {
    private static final String JOB = "job ";
    /** No name in the store has this character. */
    private static final String SEPARATOR = "\0";

    private final Client client;
    private final Target target;

    TaskWriter(Tockwork tockwork, Target target) {
        this.client = tockwork.within(target.transaction());
        this.target = target;
    }

    /** What a row becomes. */
    sealed interface Task {}

    record OneTime(Job<?> job) implements Task {}

    /**
     * A recurring task.
     *
     * @param schedules the first takes the row's next execution
     * @param state JSON
     */
    record Recurring(
            List<Schedule> schedules,
            Execution execution,
            @Nullable String state) implements Task {}

    /** Returns a note on each, for {@link #takeBack}. */
    List<String> write(List<Task> tasks) {
        List<Job<?>> jobs = new ArrayList<>();
        List<Recurring> recurring = new ArrayList<>();
        for (Task task : tasks) {
            if (task instanceof OneTime once) {
                jobs.add(once.job);
            } else {
                recurring.add((Recurring) task);
            }
        }
        if (!recurring.isEmpty()) {
            create(recurring);
        }
        var results = client.enqueueAll(jobs).iterator();
        return tasks.stream()
                .map(task -> task instanceof Recurring repeated
                        ? repeated.schedules.stream()
                                .map(schedule -> SEPARATOR + schedule.name())
                                .collect(Collectors.joining())
                        : note(((OneTime) task).job, results.next()))
                .toList();
    }

    /** Removes what a row became, and returns when that was next due: empty if it has finished or was deleted. */
    Optional<Instant> takeBack(String note) {
        if (note.startsWith(JOB)) {
            Optional<JobInfo> job = client.find(Long.parseLong(note.substring(JOB.length())))
                    .filter(found -> found.state() != JobInfo.State.FAILED);
            job.ifPresent(found -> requireApplied(client.cancel(found.id()), "Job " + found.id()));
            return job.map(JobInfo::dueAt);
        }
        List<Instant> times = new ArrayList<>();
        for (String name : note.substring(1).split(SEPARATOR, -1)) {
            client.schedules().find(name).ifPresent(schedule -> {
                times.add(Objects.requireNonNullElse(
                        schedule.nextAt(), com.github.kagkarlsson.scheduler.task.schedule.Schedule.NEVER));
                requireApplied(client.schedules().delete(name), "Schedule " + name);
            });
        }
        return times.stream().min(Comparator.naturalOrder());
    }

    private static void requireApplied(Change change, String what) {
        if (change == Change.MAY_STILL_RUN) {
            throw new ImportException(what + " is running. Stop Tockwork's nodes before going back.");
        }
    }

    private String note(Job<?> job, Enqueued result) {
        if (result.status() != Enqueued.Status.CREATED) {
            throw new IllegalArgumentException("Job " + result.id() + " already has its key");
        }
        job.payload().ifPresent(payload -> PayloadCheck.requireKept(payload, () -> client.find(result.id())));
        return JOB + result.id();
    }

    /** The API starts a schedule afresh. So its row is then given the old position, and storing it again moves its job there. */
    private void create(List<Recurring> tasks) {
        List<Schedule> schedules =
                tasks.stream().flatMap(task -> task.schedules.stream()).toList();
        Set<String> names = new TreeSet<>();
        for (Schedule schedule : schedules) {
            if (!names.add(schedule.name())) {
                throw new IllegalArgumentException("Two rows are mapped to schedule '" + schedule.name() + "'");
            }
        }
        for (ScheduleRow row : rows(names)) {
            if (!row.deleted) {
                throw new IllegalArgumentException("Schedule '" + row.name + "' already exists");
            }
        }
        client.schedules().putAll(schedules);
        Map<String, ScheduleRow> rows = rows(names).stream().collect(Collectors.toMap(row -> row.name, row -> row));
        for (Recurring task : tasks) {
            ScheduleRow row =
                    Objects.requireNonNull(rows.get(task.schedules.get(0).name()));
            Instant lastSuccess = task.execution.lastSuccess();
            long next = Micros.of(task.execution.at());
            row.nextAt = next;
            row.startsAt = Math.min(row.startsAt, next);
            row.decidedThrough = Math.min(row.decidedThrough, next - 1);
            row.lastSuccessAt = lastSuccess == null ? null : Micros.of(lastSuccess);
            row.failures = task.execution.failures();
            row.savedState = task.state;
            task.schedules
                    .get(0)
                    .job()
                    .payload()
                    .ifPresent(payload -> PayloadCheck.requireKept(
                            payload, () -> Optional.ofNullable(row.jobId).flatMap(client::find)));
        }
        target.run(tables -> tables.schedules().update(rows.values()));
        client.schedules().putAll(schedules);
    }

    private List<ScheduleRow> rows(Set<String> names) {
        return target.run(tables -> tables.schedules().get(names, Lock.WAIT));
    }
}
