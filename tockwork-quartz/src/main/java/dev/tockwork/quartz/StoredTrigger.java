package dev.tockwork.quartz;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;
import org.quartz.JobKey;
import org.quartz.Trigger.TriggerState;
import org.quartz.TriggerKey;

/**
 * A trigger's entry: Quartz's trigger, and where it stands.
 *
 * @param state never {@code BLOCKED}, which follows from the job's run
 * @param pending the id of the one job that may fire it. It has one exactly while it {@link #waits()}.
 * @param firedBy the id of the job that fired it last, which tells it from a later trigger of the same key
 * @param resumed whether someone has chosen that it runs even if its group is paused
 */
record StoredTrigger(
        Spec trigger,
        TriggerState state,
        @Nullable Long pending,
        @Nullable Long firedBy,
        boolean resumed) {
    StoredTrigger {
        requireNonNull(trigger, "trigger");
        requireNonNull(state, "state");
    }

    /** All that Quartz's trigger holds. Times are milliseconds since 1970. */
    record Spec(
            StoredKey key,
            StoredKey job,
            @Nullable String description,
            @Nullable String calendar,
            int priority,
            int misfire,
            @Nullable Long start,
            @Nullable Long end,
            @Nullable Long previous,
            @Nullable Long next,
            StoredSchedule schedule,
            @Nullable ObjectNode data) {
        Spec {
            requireNonNull(key, "key");
            requireNonNull(job, "job");
        }
    }

    static StoredTrigger of(Spec trigger, TriggerState state) {
        return new StoredTrigger(trigger, state, null, null, false);
    }

    TriggerKey key() {
        return trigger.key.trigger();
    }

    JobKey job() {
        return trigger.job.job();
    }

    boolean waits() {
        return state == TriggerState.NORMAL && trigger.next != null;
    }

    /** Whether its last firing has been made. That may yet be taken back, so a pause is noted even now. */
    boolean spent() {
        return firedBy != null && trigger.next == null;
    }

    /** As the API tells it. */
    TriggerState shown() {
        return spent() && state == TriggerState.PAUSED ? TriggerState.COMPLETE : state;
    }

    boolean awaits(long job) {
        return pending != null && pending == job;
    }

    boolean wasFiredBy(long job) {
        return firedBy != null && firedBy == job;
    }

    /** Gives up its pending job, and gets a new one if it waits. */
    StoredTrigger in(TriggerState newState) {
        return new StoredTrigger(trigger, newState, null, firedBy, resumed);
    }

    /** With the times that Quartz's arithmetic has given it. */
    StoredTrigger moved(Spec spec) {
        return new StoredTrigger(spec, spec.next == null ? TriggerState.COMPLETE : state, null, firedBy, resumed);
    }

    StoredTrigger fired(long job) {
        return new StoredTrigger(trigger, state, null, job, resumed);
    }

    StoredTrigger awaiting(long job) {
        return new StoredTrigger(trigger, state, job, firedBy, resumed);
    }

    StoredTrigger resume() {
        return new StoredTrigger(trigger, TriggerState.NORMAL, null, firedBy, true);
    }
}
