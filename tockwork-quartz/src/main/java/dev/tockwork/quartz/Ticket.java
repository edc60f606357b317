package dev.tockwork.quartz;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.quartz.JobPersistenceException;

/**
 * The payload of the job that stands for one firing.
 *
 * @param at when it is scheduled, in milliseconds since 1970
 * @param recover whether the job requests recovery
 * @param fired set once the trigger has moved on
 * @param owed set if the trigger has moved on for good, but the run never began
 */
record Ticket(
        StoredKey job,
        StoredKey trigger,
        long at,
        boolean recover,
        @Nullable Fired fired,
        @Nullable Owed owed) {
    /** The year 9999, past which a due time is not safe in every database. */
    private static final long LATEST = 253_402_214_400_000L;

    private static final int EXACT_PRIORITIES = 400;

    /** Which claim fired it, and what recovery needs to know. */
    record Fired(long token, long at, String instance, int priority) {}

    /** All that the run needs, as the trigger and even its job may be gone. */
    record Owed(
            StoredJob job,
            StoredTrigger.Spec trigger,
            @Nullable Long previous) {}

    Ticket {
        requireNonNull(job, "job");
        requireNonNull(trigger, "trigger");
    }

    static Ticket read(String payload) throws JobPersistenceException {
        return Json.read("The firing", payload, Ticket.class);
    }

    /** Spares the engine's loop the parsing. A quote within a name is escaped, so this text can only be the field. */
    static boolean recovers(String payload) {
        return payload.contains(",\"recover\":true");
    }

    /** Quartz counts milliseconds, which leaves the microseconds to put higher priorities first. */
    static long dueAt(long millis, int priority) {
        long size = Math.abs((long) priority);
        long rank = size <= EXACT_PRIORITIES
                ? size
                : EXACT_PRIORITIES + 1 + (long) (4.5 * Math.log((double) (size - EXACT_PRIORITIES)));
        return Math.clamp(millis, 0, LATEST) * 1000 + 500 - Long.signum(priority) * rank;
    }

    Ticket with(@Nullable Fired newFired, @Nullable Owed newOwed) {
        return new Ticket(job, trigger, at, recover, newFired, newOwed);
    }
}
