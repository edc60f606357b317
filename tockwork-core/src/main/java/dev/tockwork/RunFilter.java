package dev.tockwork;

import dev.tockwork.engine.Checks;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Which entries of the history to list. An immutable value: each option returns a narrower copy, and null matches anything. */
public record RunFilter(
        @Nullable String type,
        RunInfo.@Nullable Result result,
        @Nullable Long jobId,
        @Nullable String key,
        @Nullable String schedule,
        @Nullable Instant from,
        @Nullable Instant to) {
    public RunFilter {
        Checks.optionalName("type", type);
        Checks.optionalName("key", key);
        Checks.optionalName("schedule", schedule);
        if (from != null) {
            Checks.time("from", from);
        }
        if (to != null) {
            Checks.time("to", to);
        }
    }

    public static RunFilter all() {
        return new RunFilter(null, null, null, null, null, null, null);
    }

    public RunFilter type(@Nullable String type) {
        return new RunFilter(type, result, jobId, key, schedule, from, to);
    }

    public RunFilter result(RunInfo.@Nullable Result result) {
        return new RunFilter(type, result, jobId, key, schedule, from, to);
    }

    public RunFilter jobId(@Nullable Long jobId) {
        return new RunFilter(type, result, jobId, key, schedule, from, to);
    }

    public RunFilter key(@Nullable String key) {
        return new RunFilter(type, result, jobId, key, schedule, from, to);
    }

    public RunFilter schedule(@Nullable String schedule) {
        return new RunFilter(type, result, jobId, key, schedule, from, to);
    }

    /** Runs that ended at this time or later. */
    public RunFilter from(@Nullable Instant from) {
        return new RunFilter(type, result, jobId, key, schedule, from, to);
    }

    /** Runs that ended before this time. */
    public RunFilter to(@Nullable Instant to) {
        return new RunFilter(type, result, jobId, key, schedule, from, to);
    }
}
