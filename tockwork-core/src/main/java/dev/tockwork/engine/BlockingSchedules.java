package dev.tockwork.engine;

import static dev.tockwork.spi.Stages.await;

import dev.tockwork.AsyncSchedules;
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
import java.util.Optional;

/** Waits for an {@link AsyncSchedules}. */
final class BlockingSchedules implements Schedules {
    private final AsyncSchedules async;

    BlockingSchedules(AsyncSchedules async) {
        this.async = async;
    }

    @Override
    public boolean create(Schedule schedule) {
        return await(async.create(schedule));
    }

    @Override
    public Change put(Schedule schedule) {
        return await(async.put(schedule));
    }

    @Override
    public void putAll(Iterable<Schedule> schedules) {
        await(async.putAll(schedules));
    }

    @Override
    public Change delete(String name) {
        return await(async.delete(name));
    }

    @Override
    public Change pause(String name) {
        return await(async.pause(name));
    }

    @Override
    public Change resume(String name) {
        return await(async.resume(name));
    }

    @Override
    public int pauseGroup(String group) {
        return await(async.pauseGroup(group));
    }

    @Override
    public int resumeGroup(String group) {
        return await(async.resumeGroup(group));
    }

    @Override
    public Enqueued runNow(String name) {
        return await(async.runNow(name));
    }

    @Override
    public Enqueued runNow(String name, Object payload) {
        return await(async.runNow(name, payload));
    }

    @Override
    public List<Enqueued> backfill(String name, Instant from, Instant to) {
        return await(async.backfill(name, from, to));
    }

    @Override
    public Preview preview(String name, int count) {
        return await(async.preview(name, count));
    }

    @Override
    public Preview preview(Schedule schedule, int count) {
        return await(async.preview(schedule, count));
    }

    @Override
    public Optional<ScheduleInfo> find(String name) {
        return await(async.find(name));
    }

    @Override
    public List<ScheduleInfo> list(String afterName, int limit) {
        return await(async.list(afterName, limit));
    }

    @Override
    public List<RunInfo> history(String name, int limit) {
        return await(async.history(name, limit));
    }

    @Override
    public void putCalendar(String name, Calendar calendar) {
        await(async.putCalendar(name, calendar));
    }

    @Override
    public Optional<Calendar> findCalendar(String name) {
        return await(async.findCalendar(name));
    }

    @Override
    public Change deleteCalendar(String name) {
        return await(async.deleteCalendar(name));
    }
}
