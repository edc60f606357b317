package dev.tockwork.engine.rules;

import dev.tockwork.Change;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.ScheduleRow;
import dev.tockwork.spi.Stages;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Creates and changes schedules, leaving each with exactly the job that its present state calls for. */
public final class ScheduleEdits {
    private static final int SLICE = 1000;

    private ScheduleEdits() {}

    /** Returns false, having changed nothing, if the schedule exists. */
    public static CompletableFuture<Boolean> create(Edit edit, Draft draft) {
        AtomicBoolean created = new AtomicBoolean();
        return forDrafts(edit, List.of(draft), (plan, same) -> {
                    created.set(plan.row.deleted);
                    return plan.row.deleted ? put(edit, plan, draft) : Change.APPLIED;
                })
                .thenApply(change -> created.get());
    }

    public static CompletableFuture<Change> put(Edit edit, List<Draft> drafts) {
        return forDrafts(edit, drafts, (plan, draft) -> put(edit, plan, draft));
    }

    public static CompletableFuture<Change> delete(Edit edit, String name) {
        return forEach(edit, List.of(name), plan -> {
            skipToNow(edit, plan, "The schedule was deleted");
            plan.row.deleted = true;
            plan.row.declared = null;
            plan.row.calendars = null;
            return rearm(edit, plan, false);
        });
    }

    public static CompletableFuture<Change> pause(Edit edit, List<String> names, boolean paused) {
        return pause(edit, names, paused, null);
    }

    /** A schedule that is already paused keeps the name of whoever paused it. */
    public static CompletableFuture<Change> pause(Edit edit, List<String> names, boolean paused, @Nullable String who) {
        return forEach(edit, names, plan -> {
            if (plan.row.paused && !paused) {
                skipToNow(edit, plan, "The schedule was paused");
            }
            boolean changed = plan.row.paused != paused;
            plan.row.paused = paused;
            if (changed) {
                plan.row.pausedBy = paused ? who : null;
            }
            Change change = rearm(edit, plan, changed && !paused);
            return paused ? change : Change.APPLIED;
        });
    }

    public static CompletableFuture<Integer> pauseGroup(Edit edit, String group, boolean paused) {
        return edit.tables
                .schedules()
                .namesInGroup(group)
                .thenCompose(names -> pause(edit, names, paused).thenApply(change -> names.size()));
    }

    /** Locks the drafts' calendars and rows, reserving rows for new ones. Of two drafts of one name, the last counts. */
    static CompletableFuture<Change> forDrafts(Edit edit, List<Draft> drafts, BiFunction<Plan, Draft, Change> change) {
        Map<String, Draft> byName = new TreeMap<>();
        drafts.forEach(draft -> byName.put(draft.name(), draft));
        Set<String> calendars =
                drafts.stream().flatMap(draft -> draft.calendars().stream()).collect(Collectors.toSet());
        return edit.loadCalendars(calendars, Lock.WAIT)
                .thenRun(() -> calendars.forEach(edit.definitions()::calendar))
                .thenCompose(_ -> inSlices(
                        edit,
                        byName.keySet(),
                        names -> reserve(edit, names),
                        plan -> change.apply(plan, Objects.requireNonNull(byName.get(plan.row.name)))));
    }

    /** Tries again if a row was deleted between reserving and locking. */
    private static CompletableFuture<Void> reserve(Edit edit, List<String> names) {
        return edit.tables
                .schedules()
                .reserve(names)
                .thenCompose(_ -> edit.loadSchedules(names, Lock.WAIT))
                .thenCompose(_ -> {
                    List<String> missing = names.stream()
                            .filter(name -> edit.plan(name) == null)
                            .toList();
                    return missing.isEmpty() ? Stages.done() : reserve(edit, missing);
                });
    }

    /** Changes those of the named schedules that exist. */
    static CompletableFuture<Change> forEach(Edit edit, Collection<String> names, Function<Plan, Change> change) {
        return inSlices(
                edit,
                new TreeSet<>(names),
                slice -> edit.loadSchedules(slice, Lock.WAIT),
                plan -> plan.row.deleted ? Change.NOT_FOUND : change.apply(plan));
    }

    /** Returns the result for the last schedule. */
    private static CompletableFuture<Change> inSlices(
            Edit edit,
            Set<String> sorted,
            Function<List<String>, CompletableFuture<Void>> load,
            Function<Plan, Change> change) {
        AtomicReference<Change> result = new AtomicReference<>(Change.NOT_FOUND);
        return Stages.each(
                        Stages.slices(List.copyOf(sorted), SLICE),
                        names -> load.apply(names).thenCompose(loaded -> {
                            List<Plan> plans = names.stream()
                                    .map(edit::plan)
                                    .filter(Objects::nonNull)
                                    .toList();
                            List<Long> jobs = plans.stream()
                                    .map(plan -> plan.row.jobId)
                                    .filter(Objects::nonNull)
                                    .toList();
                            return edit.loadJobs(jobs, Lock.WAIT)
                                    .thenCompose(_ -> edit.readClock())
                                    .thenCompose(_ -> {
                                        plans.forEach(plan -> result.set(change.apply(plan)));
                                        return edit.write();
                                    });
                        }))
                .thenApply(_ -> Objects.requireNonNull(result.get()));
    }

    static Change put(Edit edit, Plan plan, Draft draft) {
        Definition next = edit.definitions().definition(draft.definition());
        ScheduleRow row = plan.row;
        if (row.orphaned) {
            // Whoever stores it now takes it over from the code.
            row.orphaned = false;
            row.declared = null;
        }
        boolean retimed = true;
        if (row.deleted) {
            reset(row, edit.now());
        } else {
            Definition old = plan.definition();
            retimed = !old.times().equals(next.times()) || (!old.enabled() && next.enabled());
            if (retimed) {
                skipToNow(edit, plan, old.enabled() ? "The schedule was changed" : "The schedule was disabled");
            }
            if (next.times().start() == null) {
                // A start that has been taken away no longer holds the schedule back.
                row.startsAt = Math.min(row.startsAt, edit.now());
            }
            if (!old.times().timing().equals(next.times().timing())) {
                // A new interval counts from the last firing, so that a deploy does not cause a run.
                row.lastAt = row.lastAt == null ? null : Long.valueOf(Math.min(row.lastAt, edit.now()));
                row.startsAt = Objects.requireNonNullElse(row.lastAt, edit.now());
                // Cancelling a future firing of the old timing has no hold on the new one.
                row.decidedThrough = edit.now();
            }
        }
        row.startsAt = Objects.requireNonNullElse(next.times().start(), row.startsAt);
        row.definition = draft.definition();
        row.group = draft.group();
        row.payload = draft.payload();
        row.calendars = draft.calendars().isEmpty() ? null : Json.write(draft.calendars());
        return rearm(edit, plan, retimed);
    }

    /** Starts a new schedule on a row that may still name its predecessor's running job. */
    static void reset(ScheduleRow row, long now) {
        row.createdAt = now;
        row.startsAt = now / 1000 * 1000;
        row.decidedThrough = Math.max(Math.min(row.decidedThrough, now), row.startsAt - 1);
        row.deleted = false;
        row.paused = false;
        row.pausedBy = null;
        row.orphaned = false;
        row.formerlyDeclared = null;
        row.lastAt = null;
        row.firings = 0;
        row.failures = 0;
        row.lastSuccessAt = null;
        row.savedState = null;
    }

    private static void skipToNow(Edit edit, Plan plan, String reason) {
        long through = edit.now() - plan.jitter();
        try {
            Firings.skip(edit, plan, through, reason);
        } catch (RuntimeException | Error unreadable) {
            // A definition that this node cannot read must still be replaceable.
            plan.row.decidedThrough = Math.max(plan.row.decidedThrough, through);
        }
    }

    /**
     * Brings the live job in line with the row, which has just been changed. A job that is claimed or awaits a retry
     * stays, and its successor follows the new state. With {@code retimed}, a firing that is not yet due moves.
     */
    static Change rearm(Edit edit, Plan plan, boolean retimed) {
        ScheduleRow row = plan.row;
        row.revision++;
        edit.save(plan);
        JobRow job = edit.job(row.jobId);
        boolean owed = false;
        if (job != null) {
            if (job.owner != null) {
                return Change.MAY_STILL_RUN;
            }
            FiringNote note = FiringNote.of(job);
            boolean stalled = note.role() == FiringNote.Role.STALLED;
            owed = job.dueAt <= edit.now() && !stalled;
            retimed |= stalled;
            // Such a firing would not be found again, so its end has to be recorded now.
            boolean lastChance = row.deleted || (!plan.fires() && note.at() <= row.decidedThrough);
            if (note.started() || (owed && lastChance)) {
                if (!plan.fires()) {
                    Endings.end(edit, job, Ending.cancelled(Firings.withdrawn(edit, job)));
                }
                return Change.APPLIED;
            }
            edit.delete(job);
        }
        row.jobId = null;
        if (!row.deleted) {
            boolean moves = row.nextAt == null || plan.allowance() <= 0 || (retimed && !owed);
            Firings.arm(edit, plan, moves ? plan.upcoming(edit.now()) : row.nextAt);
        }
        return Change.APPLIED;
    }
}
