package dev.tockwork;

import dev.tockwork.engine.Checks;
import org.jspecify.annotations.Nullable;

/** Which schedules to list. An immutable value: each option returns a narrower copy, and null matches anything. */
public record ScheduleFilter(
        ScheduleInfo.@Nullable State state,
        @Nullable String type,
        @Nullable String group,
        @Nullable String search) {
    public ScheduleFilter {
        Checks.optionalName("type", type);
        Checks.optionalName("group", group);
        Checks.optionalName("search", search);
    }

    public static ScheduleFilter all() {
        return new ScheduleFilter(null, null, null, null);
    }

    public ScheduleFilter state(ScheduleInfo.@Nullable State state) {
        return new ScheduleFilter(state, type, group, search);
    }

    public ScheduleFilter type(@Nullable String type) {
        return new ScheduleFilter(state, type, group, search);
    }

    public ScheduleFilter group(@Nullable String group) {
        return new ScheduleFilter(state, type, group, search);
    }

    /** Text, in any case, in the name, group or type. */
    public ScheduleFilter search(@Nullable String search) {
        return new ScheduleFilter(state, type, group, search);
    }
}
