package dev.tockwork;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stored schedule.
 *
 * @param description its times, in plain English
 * @param nextAt the scheduled time of the firing that is pending or running, if the schedule is active
 * @param jobId that firing's job
 * @param firings how many of its firings have run
 * @param failures how many runs have failed since the last success
 * @param declared whether it comes from a node's builder
 */
public record ScheduleInfo(
        String name,
        @Nullable String group,
        String type,
        String description,
        State state,
        @Nullable Instant nextAt,
        @Nullable Long jobId,
        long firings,
        int failures,
        @Nullable Instant lastSuccessAt,
        boolean declared) {
    /** Whether a schedule fires and, if not, why. */
    public enum State {
        ACTIVE,
        PAUSED,
        /** Switched off with {@link Schedule#enabled(boolean)}. */
        DISABLED,
        /** It was declared in code, and no live node declares it any more. */
        ORPHANED,
        /** It has had its last firing. */
        FINISHED
    }
}
