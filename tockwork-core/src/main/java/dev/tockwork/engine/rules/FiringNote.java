package dev.tockwork.engine.rules;

import dev.tockwork.spi.JobRow;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a schedule's job carries, so that running it needs no look at the schedule.
 *
 * @param at the scheduled time, without jitter
 * @param started whether a handler has been called for it before
 */
public record FiringNote(
        long at,
        Role role,
        boolean started,
        @Nullable Long lastSuccessAt,
        @Nullable String state) {
    /** How the job relates to its schedule. */
    public enum Role {
        /** Its successor is written when it ends. */
        SERIAL,
        /** Its successor is written before it starts. */
        OVERLAPPING,
        /** It was asked for on top of the regular firings, and has no successor. */
        EXTRA,
        /** It never runs: it holds the schedule's place until a node can work out the next firing. */
        STALLED
    }

    public FiringNote {
        Objects.requireNonNull(role);
    }

    /** A firing whose note cannot be read counts as a plain one for its due time. */
    public static FiringNote read(@Nullable String json, long dueAt) {
        return Json.readIfSound(json, FiringNote.class)
                .orElseGet(() -> new FiringNote(dueAt, Role.SERIAL, false, null, null));
    }

    public static FiringNote of(JobRow job) {
        return read(job.firing, job.dueAt);
    }

    String json() {
        return Json.write(this);
    }

    FiringNote asStarted(Role role) {
        return new FiringNote(at, role, true, lastSuccessAt, state);
    }
}
