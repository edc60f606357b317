package dev.tockwork;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** {@link Schedules} without blocking. Each method is described there; its exceptions fail the stage. */
public interface AsyncSchedules {
    CompletionStage<Boolean> create(Schedule schedule);

    CompletionStage<Change> put(Schedule schedule);

    CompletionStage<Void> putAll(Iterable<Schedule> schedules);

    CompletionStage<Change> delete(String name);

    CompletionStage<Change> pause(String name);

    CompletionStage<Change> resume(String name);

    CompletionStage<Integer> pauseGroup(String group);

    CompletionStage<Integer> resumeGroup(String group);

    CompletionStage<Enqueued> runNow(String name);

    CompletionStage<Enqueued> runNow(String name, Object payload);

    CompletionStage<List<Enqueued>> backfill(String name, Instant from, Instant to);

    CompletionStage<Preview> preview(String name, int count);

    CompletionStage<Preview> preview(Schedule schedule, int count);

    CompletionStage<Optional<ScheduleInfo>> find(String name);

    CompletionStage<List<ScheduleInfo>> list(String afterName, int limit);

    CompletionStage<List<RunInfo>> history(String name, int limit);

    CompletionStage<Void> putCalendar(String name, Calendar calendar);

    CompletionStage<Optional<Calendar>> findCalendar(String name);

    CompletionStage<Change> deleteCalendar(String name);
}
