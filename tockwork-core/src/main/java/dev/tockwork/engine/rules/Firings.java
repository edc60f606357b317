package dev.tockwork.engine.rules;

import dev.tockwork.Missed;
import dev.tockwork.Overlap;
import dev.tockwork.RunInfo;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.ScheduleRow;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Moves a schedule from one firing to the next. The schedule's row names its one live job, and only a transaction that
 * finds that job named there, under the row's lock, writes a successor.
 */
final class Firings {
    private static final long STALL_RETRY = 60_000_000;

    private Firings() {}

    /** Why a schedule no longer wants this job, if it does not. */
    static @Nullable String withdrawn(Edit edit, JobRow job) {
        if (job.schedule == null) {
            return null;
        }
        Plan plan = edit.plan(job.schedule);
        if (plan == null || plan.row.deleted || (predates(job, plan) && !isLive(job, plan))) {
            return "Its schedule was deleted";
        }
        boolean wanted = plan.fires() || FiringNote.of(job).role() == FiringNote.Role.EXTRA;
        return wanted ? null : "Its schedule was " + plan.state().name().toLowerCase(Locale.ROOT);
    }

    /** Keeps the schedule's account of how its runs went. */
    static void noteRun(Edit edit, JobRow job, Ending ending) {
        Plan plan = edit.plan(job.schedule);
        if (plan == null || predates(job, plan) || ending.span() == null) {
            return;
        }
        if (ending.kind() == Ending.Kind.DONE) {
            plan.row.lastSuccessAt = ending.span().endedAt();
            plan.row.failures = 0;
            plan.row.savedState = ending.state() != null ? ending.state() : plan.row.savedState;
        } else if (ending.kind() == Ending.Kind.FAILED) {
            plan.row.failures++;
        }
        edit.save(plan);
    }

    /** The job is about to start, or to wait for {@code holder}. Returns a fresh view of its schedule. */
    static @Nullable FiringNote starting(Edit edit, JobRow job, @Nullable JobRow holder) {
        Plan plan = edit.plan(job.schedule);
        if (plan == null) {
            return null;
        }
        FiringNote note = FiringNote.of(job);
        if (note.role() == FiringNote.Role.OVERLAPPING && isLive(job, plan)) {
            edit.save(job);
            advance(edit, plan, job, note, new Ending.Span(edit.now(), edit.now()));
            if (plan.definition().overlap() == Overlap.REPLACE) {
                if (holder != null && plan.row.name.equals(holder.schedule)) {
                    holder.cancelled = true;
                    edit.save(holder);
                }
                // Should it still be waiting when the next firing is due, that one replaces it too.
                job.expiresAt = plan.row.nextAt == null ? null : plan.row.nextAt + plan.jitter();
            }
        }
        return plan.note(note.at(), note.role());
    }

    /** The job has ended for good, in whatever way. */
    static void ended(Edit edit, JobRow job, Ending ending) {
        Plan plan = edit.plan(job.schedule);
        if (plan != null && isLive(job, plan)) {
            advance(edit, plan, job, FiringNote.of(job), ending.span());
        } else if (plan != null && plan.row.deleted) {
            // Its row may have been kept for this job alone.
            edit.save(plan);
        }
    }

    /** A failed firing stays for an operator to retry, but only the latest, or a broken schedule would pile them up. */
    static void keepFailed(Edit edit, JobRow job) {
        Plan plan = edit.plan(job.schedule);
        if (plan == null || FiringNote.of(job).role() == FiringNote.Role.EXTRA) {
            return;
        }
        job.firing = FiringNote.of(job).asStarted(FiringNote.Role.EXTRA).json();
        job.expiresAt = null;
        if (plan.row.failedJobId != null) {
            edit.discardIfFailed(plan.row.failedJobId);
        }
        plan.row.failedJobId = job.id;
        edit.save(plan);
    }

    /** Whether the job may run again at {@code dueAt}. A firing's retries stop when the next firing is due. */
    static boolean mayRunAgain(Edit edit, JobRow job, Ending ending, long dueAt) {
        Plan plan = edit.plan(job.schedule);
        if (plan == null || ending.span() == null) {
            return true;
        }
        FiringNote note = FiringNote.of(job);
        job.firing = note.asStarted(note.role()).json();
        job.expiresAt = null;
        boolean last = plan.allowance() <= (isLive(job, plan) ? 1 : 0);
        if (ending.kind() != Ending.Kind.FAILED || note.role() == FiringNote.Role.EXTRA || last) {
            return true;
        }
        try {
            boolean fixedDelay = plan.followsCompletion();
            Long next = fixedDelay ? plan.after(edit.now()) : following(edit, plan, job, note.at(), ending.span());
            if (next == null) {
                return true;
            }
            job.expiresAt = fixedDelay ? null : next + plan.jitter();
            return dueAt < next + plan.jitter();
        } catch (RuntimeException | Error unreadable) {
            // Reported by advance, when the firing ends.
            return true;
        }
    }

    /** The firing that will really come next, which is none of those that this run's lateness or length rules out. */
    private static @Nullable Long following(Edit edit, Plan plan, JobRow job, long at, Ending.Span run) {
        if (isLive(job, plan)) {
            return nextAfterSkips(edit, plan, at, run);
        }
        return plan.row.lastAt != null && plan.row.lastAt == at ? plan.row.nextAt : plan.after(at);
    }

    private static @Nullable Long nextAfterSkips(Edit edit, Plan plan, long firedAt, Ending.@Nullable Span run) {
        Long next = plan.upcoming(edit.now());
        if (next == null || next > edit.now() - plan.jitter() || plan.followsCompletion()) {
            return next;
        }
        skipLate(edit, plan, firedAt, run);
        return plan.upcoming(edit.now());
    }

    private static void advance(Edit edit, Plan plan, JobRow job, FiringNote note, Ending.@Nullable Span run) {
        ScheduleRow row = plan.row;
        row.jobId = null;
        row.nextAt = null;
        row.revision++;
        row.decidedThrough = Math.max(row.decidedThrough, note.at());
        if ((run != null || note.started()) && !predates(job, plan)) {
            row.firings++;
        }
        edit.save(plan);
        if (row.deleted) {
            return;
        }
        try {
            if (plan.followsCompletion()) {
                // The node's reckoning of when the run ended errs early, which would cut the delay short.
                row.lastAt = edit.now();
            } else {
                row.lastAt = note.at();
            }
            // A schedule that was created during its predecessor's run waits for that, and skips nothing because of it.
            arm(edit, plan, nextAfterSkips(edit, plan, note.at(), predates(job, plan) ? null : run));
        } catch (RuntimeException | Error unreadable) {
            stall(edit, plan, note.at(), unreadable);
        }
    }

    /** Applies the policies to firings that are already due. Its cost does not depend on how many they are. */
    private static void skipLate(Edit edit, Plan plan, long firedAt, Ending.@Nullable Span run) {
        Definition definition = plan.definition();
        long jitter = plan.jitter();
        long now = edit.now() - jitter;

        if (definition.missed() != Missed.Action.RUN_ONCE) {
            skip(edit, plan, now - definition.missedLimit() - 1, "Missed: too late to start");
        } else if (run != null && run.startedAt() - jitter - firedAt > definition.missedLimit()) {
            skip(edit, plan, run.startedAt() - jitter, "Missed: one late run stood for them all");
        }
        if (run != null && definition.overlap() == Overlap.SKIP) {
            Long next = plan.upcoming(edit.now());
            boolean catchingUp =
                    definition.missed() == Missed.Action.RUN_ALL && next != null && next <= run.startedAt() - jitter;
            if (!catchingUp) {
                skip(edit, plan, run.endedAt() - jitter, "Overlap: the previous run had not ended");
            }
        }
    }

    /** Leaves out the firings up to and including {@code through}, with one entry in the history for them all. */
    static void skip(Edit edit, Plan plan, long through, String reason) {
        Long first = plan.followsCompletion() ? null : plan.upcoming(edit.now());
        if (first != null && first <= through) {
            Long second = plan.after(first);
            boolean several = second != null && second <= through;
            String detail =
                    several ? reason + ". The same goes for all firings up to " + Micros.instant(through) : reason;
            recordSkipped(edit, plan, first, detail);
        }
        plan.row.decidedThrough = Math.max(plan.row.decidedThrough, through);
    }

    /** Makes {@code at} the next firing and, unless the schedule is at rest, writes its job. */
    static void arm(Edit edit, Plan plan, @Nullable Long at) {
        plan.row.nextAt = at;
        edit.save(plan);
        if (at == null || !plan.fires()) {
            return;
        }
        Definition definition = plan.definition();
        Overlap overlap = plan.overlap();
        FiringNote.Role role = overlap == Overlap.ALLOW || overlap == Overlap.REPLACE
                ? FiringNote.Role.OVERLAPPING
                : FiringNote.Role.SERIAL;
        long dueAt = at + plan.jitter();
        Long expiresAt = definition.missed() == Missed.Action.RUN_ONCE ? null : dueAt + definition.missedLimit();
        edit.arm(plan, plan.job(plan.note(at, role), null, dueAt, expiresAt, null));
    }

    /** This node lacks a user's kind, or that threw. A job that has already expired brings us back here later. */
    private static void stall(Edit edit, Plan plan, long at, Throwable cause) {
        recordSkipped(edit, plan, at, "The next firing could not be worked out: " + ErrorText.of(cause));
        if (plan.fires()) {
            plan.row.nextAt = at;
            edit.arm(plan, plan.job(plan.note(at, FiringNote.Role.STALLED), null, edit.now() + STALL_RETRY, 0L, null));
        }
    }

    private static void recordSkipped(Edit edit, Plan plan, long at, String detail) {
        edit.record(new RunInfo(
                null,
                plan.definition().type(),
                null,
                0,
                RunInfo.Result.SKIPPED,
                null,
                Micros.instant(at + plan.jitter()),
                null,
                Micros.instant(edit.now()),
                detail,
                plan.row.name,
                Micros.instant(at)));
    }

    private static boolean isLive(JobRow job, Plan plan) {
        return plan.row.jobId != null && plan.row.jobId == job.id;
    }

    /** Whether the job came from an earlier schedule of the same name. */
    private static boolean predates(JobRow job, Plan plan) {
        return job.createdAt < plan.row.createdAt;
    }
}
