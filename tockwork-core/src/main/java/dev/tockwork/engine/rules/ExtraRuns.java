package dev.tockwork.engine.rules;

import dev.tockwork.Change;
import dev.tockwork.Enqueued;
import dev.tockwork.Firing;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.NewJob;
import dev.tockwork.spi.Stages;
import dev.tockwork.time.Anchors;
import dev.tockwork.time.Timetable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs of a schedule on top of its regular firings. */
public final class ExtraRuns {
    private static final int MAX_BACKFILL = 10_000;

    private ExtraRuns() {}

    public static CompletableFuture<Enqueued> runNow(Edit edit, String name, @Nullable String payload) {
        return add(edit, name, plan -> List.of(extra(edit, plan, edit.now(), null, payload)))
                .thenApply(results -> results.get(0));
    }

    public static CompletableFuture<List<Enqueued>> backfill(Edit edit, String name, long from, long to) {
        return add(edit, name, plan -> {
            if (plan.followsCompletion()) {
                throw new IllegalArgumentException(
                        "Schedule '" + name + "' has a fixed delay, so no times to backfill");
            }
            Timetable timetable = plan.timetable(backfillStart(plan, from));
            Instant end = Micros.instant(Math.min(to, edit.now() + 1));
            List<Enqueues.Request> runs = new ArrayList<>();
            Optional<Instant> next = timetable.next(Micros.instant(from - 1));
            for (; next.isPresent() && next.get().isBefore(end); next = timetable.next(next.get())) {
                if (runs.size() == MAX_BACKFILL) {
                    throw new IllegalArgumentException(
                            "The range holds more than " + MAX_BACKFILL + " firings of schedule '" + name + "'");
                }
                runs.add(
                        extra(edit, plan, Micros.of(next.get()), "tockwork:backfill:" + name + "@" + next.get(), null));
            }
            return runs;
        });
    }

    /** Firings from before the schedule was stored are wanted too, unless it names a start or counts from one. */
    private static long backfillStart(Plan plan, long from) {
        long start = plan.row.startsAt;
        if (plan.definition().times().start() != null || from >= start) {
            return start;
        }
        return Micros.of(Anchors.extendBack(plan.timing(), Micros.instant(start), Micros.instant(from)));
    }

    /** Due at its scheduled time, so that a backfill runs in order. */
    private static Enqueues.Request extra(
            Edit edit, Plan plan, long at, @Nullable String key, @Nullable String payload) {
        NewJob job = plan.job(plan.note(at, FiringNote.Role.EXTRA), key, Math.min(at, edit.now()), null, payload);
        return new Enqueues.Request(job, false, null, List.of(), false);
    }

    private static CompletableFuture<List<Enqueued>> add(
            Edit edit, String name, Function<Plan, List<Enqueues.Request>> runs) {
        List<Enqueues.Request> requests = new ArrayList<>();
        return ScheduleEdits.forEach(edit, List.of(name), plan -> {
                    takeTurns(edit, plan);
                    requests.addAll(runs.apply(plan));
                    return Change.APPLIED;
                })
                .thenCompose(change -> {
                    if (change == Change.NOT_FOUND) {
                        throw Previews.noSuchSchedule(name);
                    }
                    return Enqueues.enqueue(edit, requests);
                });
    }

    /** Lets a failed firing that is retried take turns with its schedule's other runs. */
    static CompletableFuture<Void> join(Edit edit, JobRow job) {
        Plan plan = edit.plan(job.schedule);
        if (plan == null || plan.row.deleted || job.createdAt < plan.row.createdAt) {
            // Its schedule has gone, so it runs as a job of its own.
            if (job.firing != null) {
                String time = Micros.instant(FiringNote.of(job).at()).toString();
                job.context = JobContext.write(Map.of(Firing.FORMER_TIME, time));
            }
            job.schedule = null;
            job.firing = null;
            return Stages.done();
        }
        return edit.loadJobs(Stream.ofNullable(plan.row.jobId).toList(), Lock.WAIT)
                .thenRun(() -> {
                    takeTurns(edit, plan);
                    job.exclusion = plan.exclusion();
                });
    }

    /** From now on the schedule can have several jobs, so they need an exclusion; the live one too. */
    private static void takeTurns(Edit edit, Plan plan) {
        plan.row.takesTurns = true;
        edit.save(plan);
        JobRow live = edit.job(plan.row.jobId);
        if (live != null
                && live.exclusion == null
                && plan.definition().exclusion() == null
                && plan.exclusion() != null) {
            live.exclusion = plan.exclusion();
            live.holdsExclusion = live.owner != null;
            edit.save(live);
        }
    }
}
