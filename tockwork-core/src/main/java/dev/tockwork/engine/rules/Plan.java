package dev.tockwork.engine.rules;

import dev.tockwork.Overlap;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.Timing;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.NewJob;
import dev.tockwork.spi.ScheduleRow;
import dev.tockwork.time.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A schedule's row, read together with its definition and calendars. Times are scheduled times, without jitter. */
final class Plan {
    final ScheduleRow row;
    private final Definitions definitions;

    Plan(ScheduleRow row, Definitions definitions) {
        this.row = row;
        this.definitions = definitions;
    }

    Definition definition() {
        return definitions.definition(row.definition);
    }

    Timing timing() {
        return definitions.timing(row.definition);
    }

    /** Why it makes no jobs at present, or {@code ACTIVE}. */
    ScheduleInfo.State state() {
        if (row.orphaned) {
            return ScheduleInfo.State.ORPHANED;
        }
        if (!definition().enabled()) {
            return ScheduleInfo.State.DISABLED;
        }
        return row.paused ? ScheduleInfo.State.PAUSED : ScheduleInfo.State.ACTIVE;
    }

    boolean fires() {
        return !row.deleted && state() == ScheduleInfo.State.ACTIVE;
    }

    long jitter() {
        long max = definition().times().jitter();
        return max == 0 ? 0 : Micros.of(Timetable.jitter(row.name, Duration.of(max, ChronoUnit.MICROS)));
    }

    boolean followsCompletion() {
        return timetable(row.startsAt).followsCompletion();
    }

    Overlap overlap() {
        return followsCompletion() ? Overlap.SKIP : definition().overlap();
    }

    /** How many more firings may run. */
    long allowance() {
        return Objects.requireNonNullElse(definition().times().maxFirings(), Long.MAX_VALUE) - row.firings;
    }

    /** The exclusion that its jobs carry. Most schedules need none, having only one job at a time. */
    @Nullable
    String exclusion() {
        if (definition().exclusion() != null) {
            return definition().exclusion();
        }
        Overlap overlap = overlap();
        boolean needed = overlap == Overlap.REPLACE || (row.takesTurns && overlap != Overlap.ALLOW);
        return needed ? turn(row) : null;
    }

    static String turn(ScheduleRow row) {
        return "tockwork:schedule:" + row.name;
    }

    @Nullable
    Long after(long time) {
        return micros(timetable(row.startsAt).next(Micros.instant(time)));
    }

    /** The first firing that has been neither made a job nor skipped. */
    @Nullable
    Long upcoming(long now) {
        if (allowance() <= 0) {
            return null;
        }
        if (!followsCompletion()) {
            return after(
                    row.jobId != null && row.nextAt != null
                            ? Math.max(row.decidedThrough, row.nextAt)
                            : row.decidedThrough);
        }
        Long earliest = row.lastAt == null ? Long.valueOf(now) : after(row.lastAt);
        return earliest == null
                ? null
                : micros(timetable(Math.max(row.startsAt, Math.max(now, earliest)))
                        .first());
    }

    Timetable timetable(long start) {
        Definition.Times times = definition().times();
        Instant end = Micros.nullableInstant(times.end());
        return new Timetable(
                timing(),
                Micros.instant(start),
                end,
                times.calendars().stream().map(definitions::calendar).toList(),
                times.moveExcluded());
    }

    FiringNote note(long at, FiringNote.Role role) {
        return new FiringNote(at, role, false, row.lastSuccessAt, row.savedState);
    }

    /** A job of this schedule. A null payload stands for the schedule's own. */
    NewJob job(FiringNote note, @Nullable String key, long dueAt, @Nullable Long expiresAt, @Nullable String payload) {
        boolean stalled = note.role() == FiringNote.Role.STALLED;
        return new NewJob(
                definition().type(),
                key,
                definition().priority(),
                dueAt,
                0,
                payload != null ? payload : row.payload,
                null,
                stalled ? null : exclusion(),
                row.name,
                note.json(),
                expiresAt,
                Objects.requireNonNullElse(definition().tag(), ""),
                NewJob.Standing.PLAIN);
    }

    String describe() {
        Definition.Times times = definition().times();
        StringBuilder text = new StringBuilder(timing().describe());
        if (times.start() != null) {
            text.append(", from ").append(Micros.instant(times.start()));
        }
        if (times.end() != null) {
            text.append(", until ").append(Micros.instant(times.end()));
        }
        if (times.maxFirings() != null) {
            text.append(times.maxFirings() == 1 ? ", once" : ", " + times.maxFirings() + " times at most");
        }
        if (!times.calendars().isEmpty()) {
            text.append(times.moveExcluded() ? ", moved to the next allowed day by " : ", except as excluded by ")
                    .append(String.join(" and ", times.calendars()));
        }
        if (jitter() > 0) {
            text.append(", delayed by ").append(jitter() / 1e6).append(" s of jitter");
        }
        return text.toString();
    }

    private static @Nullable Long micros(Optional<Instant> time) {
        return time.map(Micros::of).orElse(null);
    }
}
