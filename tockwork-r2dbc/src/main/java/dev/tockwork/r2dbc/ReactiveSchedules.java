package dev.tockwork.r2dbc;

import dev.tockwork.Calendar;
import dev.tockwork.Change;
import dev.tockwork.Enqueued;
import dev.tockwork.Preview;
import dev.tockwork.RunInfo;
import dev.tockwork.Schedule;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.Schedules;
import java.time.Instant;
import java.util.List;
import reactor.core.publisher.Mono;

/** {@link Schedules} for Reactor. Each method is described there, and its Mono in {@link ReactiveClient}. */
public final class ReactiveSchedules {
    private final Calls calls;

    ReactiveSchedules(Calls calls) {
        this.calls = calls;
    }

    public Mono<Boolean> create(Schedule schedule) {
        return calls.mono(client -> client.schedules().create(schedule));
    }

    public Mono<Change> put(Schedule schedule) {
        return calls.mono(client -> client.schedules().put(schedule));
    }

    public Mono<Void> putAll(Iterable<Schedule> schedules) {
        return calls.mono(client -> client.schedules().putAll(schedules));
    }

    public Mono<Change> delete(String name) {
        return calls.mono(client -> client.schedules().delete(name));
    }

    public Mono<Change> pause(String name) {
        return calls.mono(client -> client.schedules().pause(name));
    }

    public Mono<Change> resume(String name) {
        return calls.mono(client -> client.schedules().resume(name));
    }

    public Mono<Integer> pauseGroup(String group) {
        return calls.mono(client -> client.schedules().pauseGroup(group));
    }

    public Mono<Integer> resumeGroup(String group) {
        return calls.mono(client -> client.schedules().resumeGroup(group));
    }

    public Mono<Enqueued> runNow(String name) {
        return calls.mono(client -> client.schedules().runNow(name));
    }

    public Mono<Enqueued> runNow(String name, Object payload) {
        return calls.mono(client -> client.schedules().runNow(name, payload));
    }

    public Mono<List<Enqueued>> backfill(String name, Instant from, Instant to) {
        return calls.mono(client -> client.schedules().backfill(name, from, to));
    }

    public Mono<Preview> preview(String name, int count) {
        return calls.mono(client -> client.schedules().preview(name, count));
    }

    public Mono<Preview> preview(Schedule schedule, int count) {
        return calls.mono(client -> client.schedules().preview(schedule, count));
    }

    /** Empty if there is none. */
    public Mono<ScheduleInfo> find(String name) {
        return calls.mono(client -> client.schedules().find(name)).flatMap(Mono::justOrEmpty);
    }

    public Mono<List<ScheduleInfo>> list(String afterName, int limit) {
        return calls.mono(client -> client.schedules().list(afterName, limit));
    }

    public Mono<List<RunInfo>> history(String name, int limit) {
        return calls.mono(client -> client.schedules().history(name, limit));
    }

    public Mono<Void> putCalendar(String name, Calendar calendar) {
        return calls.mono(client -> client.schedules().putCalendar(name, calendar));
    }

    /** Empty if there is none. */
    public Mono<Calendar> findCalendar(String name) {
        return calls.mono(client -> client.schedules().findCalendar(name)).flatMap(Mono::justOrEmpty);
    }

    public Mono<Change> deleteCalendar(String name) {
        return calls.mono(client -> client.schedules().deleteCalendar(name));
    }
}
