package dev.tockwork;

import dev.tockwork.engine.Checks;
import org.jspecify.annotations.Nullable;

/** Which jobs to list or change. An immutable value: each option returns a narrower copy, and null matches anything. */
public record JobFilter(
        JobInfo.@Nullable State state,
        @Nullable String type,
        @Nullable String key,
        @Nullable String schedule,
        @Nullable String error,
        @Nullable String search) {
    public JobFilter {
        Checks.optionalName("type", type);
        Checks.optionalName("key", key);
        Checks.optionalName("schedule", schedule);
        Checks.optionalName("search", search);
    }

    public static JobFilter all() {
        return new JobFilter(null, null, null, null, null, null);
    }

    public JobFilter state(JobInfo.@Nullable State state) {
        return new JobFilter(state, type, key, schedule, error, search);
    }

    public JobFilter type(@Nullable String type) {
        return new JobFilter(state, type, key, schedule, error, search);
    }

    /** The whole key. Together with a type, it is looked up directly. */
    public JobFilter key(@Nullable String key) {
        return new JobFilter(state, type, key, schedule, error, search);
    }

    public JobFilter schedule(@Nullable String schedule) {
        return new JobFilter(state, type, key, schedule, error, search);
    }

    /** The {@link Operations.FailureGroup#error()} that the job's last failure belongs to. */
    public JobFilter error(@Nullable String error) {
        return new JobFilter(state, type, key, schedule, error, search);
    }

    /** Text, in any case, in the type, key, schedule, exclusion or the first 1,000 characters of the payload or error; or the id. */
    public JobFilter search(@Nullable String search) {
        return new JobFilter(state, type, key, schedule, error, search);
    }
}
