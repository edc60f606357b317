package dev.tockwork.engine;

import dev.tockwork.AsyncSchedules;
import dev.tockwork.Calendar;
import dev.tockwork.Change;
import dev.tockwork.Enqueued;
import dev.tockwork.Preview;
import dev.tockwork.RunInfo;
import dev.tockwork.Schedule;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.engine.rules.CalendarEdits;
import dev.tockwork.engine.rules.Draft;
import dev.tockwork.engine.rules.ExtraRuns;
import dev.tockwork.engine.rules.Previews;
import dev.tockwork.engine.rules.ScheduleEdits;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.Stages;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The operations on schedules and calendars. */
final class ScheduleClient implements AsyncSchedules {
    private final Scope scope;
    private final Payloads payloads;

    ScheduleClient(Scope scope, Payloads payloads) {
        this.scope = scope;
        this.payloads = payloads;
    }

    @Override
    public CompletionStage<Boolean> create(Schedule schedule) {
        return scope.edit(edit -> ScheduleEdits.create(edit, payloads.draft(schedule)));
    }

    @Override
    public CompletionStage<Change> put(Schedule schedule) {
        return store(List.of(schedule));
    }

    @Override
    public CompletionStage<Void> putAll(Iterable<Schedule> schedules) {
        return store(schedules).thenRun(() -> {});
    }

    private CompletableFuture<Change> store(Iterable<Schedule> schedules) {
        return Stages.attempt(() -> {
            List<Draft> drafts = new ArrayList<>();
            schedules.forEach(schedule -> drafts.add(payloads.draft(schedule)));
            return scope.edit(edit -> ScheduleEdits.put(edit, drafts));
        });
    }

    @Override
    public CompletionStage<Change> delete(String name) {
        return scope.edit(edit -> ScheduleEdits.delete(edit, checked(name)));
    }

    @Override
    public CompletionStage<Change> pause(String name) {
        return scope.edit(edit -> ScheduleEdits.pause(edit, List.of(checked(name)), true));
    }

    @Override
    public CompletionStage<Change> resume(String name) {
        return scope.edit(edit -> ScheduleEdits.pause(edit, List.of(checked(name)), false));
    }

    @Override
    public CompletionStage<Integer> pauseGroup(String group) {
        return scope.edit(edit -> ScheduleEdits.pauseGroup(edit, Checks.name("group", group), true));
    }

    @Override
    public CompletionStage<Integer> resumeGroup(String group) {
        return scope.edit(edit -> ScheduleEdits.pauseGroup(edit, Checks.name("group", group), false));
    }

    @Override
    public CompletionStage<Enqueued> runNow(String name) {
        return scope.edit(edit -> ExtraRuns.runNow(edit, checked(name), null));
    }

    @Override
    public CompletionStage<Enqueued> runNow(String name, Object payload) {
        return scope.edit(edit -> ExtraRuns.runNow(edit, checked(name), payloads.encode(payload, payload.getClass())));
    }

    @Override
    public CompletionStage<List<Enqueued>> backfill(String name, Instant from, Instant to) {
        return scope.edit(edit -> {
            if (Checks.time("to", to).isBefore(Checks.time("from", from))) {
                throw new IllegalArgumentException("The range to backfill ends before it starts");
            }
            return ExtraRuns.backfill(edit, checked(name), Micros.of(from), Micros.of(to));
        });
    }

    @Override
    public CompletionStage<Preview> preview(String name, int count) {
        return scope.view(edit -> Previews.stored(edit, checked(name), Checks.page("count", count)));
    }

    @Override
    public CompletionStage<Preview> preview(Schedule schedule, int count) {
        return scope.view(edit -> Previews.draft(edit, payloads.draft(schedule), Checks.page("count", count)));
    }

    @Override
    public CompletionStage<Optional<ScheduleInfo>> find(String name) {
        return scope.read(tables -> tables.schedules().get(List.of(checked(name)), Lock.NONE))
                .thenApply(rows -> Previews.describe(rows).stream().findFirst());
    }

    @Override
    public CompletionStage<List<ScheduleInfo>> list(String afterName, int limit) {
        return scope.read(tables -> tables.schedules().page(afterName, Checks.page("limit", limit)))
                .thenApply(Previews::describe);
    }

    @Override
    public CompletionStage<List<RunInfo>> history(String name, int limit) {
        return scope.read(tables -> tables.runs().ofSchedule(checked(name), Checks.page("limit", limit)));
    }

    @Override
    public CompletionStage<Void> putCalendar(String name, Calendar calendar) {
        return scope.edit(edit -> CalendarEdits.put(edit, checkedCalendar(name), calendar))
                .thenRun(() -> {});
    }

    @Override
    public CompletionStage<Optional<Calendar>> findCalendar(String name) {
        return scope.read(tables -> CalendarEdits.find(tables, checkedCalendar(name)));
    }

    @Override
    public CompletionStage<Change> deleteCalendar(String name) {
        return scope.edit(edit -> CalendarEdits.delete(edit, checkedCalendar(name)));
    }

    private static String checked(String name) {
        return Checks.name("schedule name", name);
    }

    private static String checkedCalendar(String name) {
        return Checks.name("calendar name", name);
    }
}
