package dev.tockwork;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Manages schedules and calendars at run time, from any node or client. Atomicity and errors are as in {@link Client}. */
public interface Schedules {
    /** Stores the schedule unless one has its name, and says whether it did. */
    boolean create(Schedule schedule);

    /**
     * Creates the schedule or updates the one that has its name. An update keeps a pause, the saved state and a firing
     * that is already due. It keeps the next firing too, unless the times have changed.
     */
    Change put(Schedule schedule);

    /** Like {@link #put}, for many at once. */
    void putAll(Iterable<Schedule> schedules);

    /** Removes the schedule and its pending firings. A run in progress is left to end. */
    Change delete(String name);

    /** Stops the schedule from firing until it is resumed, across restarts and deploys. */
    Change pause(String name);

    /** Carries on with the first firing from now. Those that fell in the pause are skipped. */
    Change resume(String name);

    /** Pauses the schedules that are in the group now, and returns how many it has. */
    int pauseGroup(String group);

    /** Resumes the group's schedules, and returns how many it has. */
    int resumeGroup(String group);

    /**
     * Adds one run now, even while paused, and leaves the next firing as it is. Unless the schedule allows overlap, the
     * run takes turns with its other runs.
     *
     * @throws IllegalArgumentException if there is no such schedule
     */
    Enqueued runNow(String name);

    /** Like {@link #runNow(String)}, with this payload in place of the schedule's. */
    Enqueued runNow(String name, Object payload);

    /**
     * Adds a run, as {@link #runNow(String)} does, for each firing from {@code from} up to but not including {@code
     * to}: at most 10,000, and none in the future. A firing whose earlier backfill is still pending is not added again.
     */
    List<Enqueued> backfill(String name, Instant from, Instant to);

    /** The next {@code count} (at most 1,000) firings of a stored schedule, as if it were active. */
    Preview preview(String name, int count);

    /** The firings that this schedule would have if it were created now. */
    Preview preview(Schedule schedule, int count);

    Optional<ScheduleInfo> find(String name);

    /** Up to {@code limit} (at most 1,000) schedules, by name. Start with an {@code afterName} of "". */
    List<ScheduleInfo> list(String afterName, int limit);

    /** The schedule's latest {@code limit} (at most 1,000) runs and skipped firings, oldest first. */
    List<RunInfo> history(String name, int limit);

    /** Creates or replaces a calendar, and moves the firings that it affects. */
    void putCalendar(String name, Calendar calendar);

    Optional<Calendar> findCalendar(String name);

    /**
     * Removes a calendar.
     *
     * @throws IllegalStateException if a schedule uses it
     */
    Change deleteCalendar(String name);
}
