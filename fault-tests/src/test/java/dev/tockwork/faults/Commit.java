package dev.tockwork.faults;

import java.util.Collections;
import java.util.List;

/** The commits whose replies get lost. Each is known by what the server sent, which shows that it carried real work. */
enum Commit {
    ENQUEUE,
    /** Of an at-most-once job, which must still run since it never started. */
    CLAIM,
    COMPLETION,
    HANDLER_TRANSACTION,
    EXCLUSION_TAKEN,
    /** Ends a firing and writes its successor. */
    FIRING_ENDED,
    /** Writes an overlapping firing's successor as it starts. */
    FIRING_STARTED;

    boolean matches(List<String> tags, String rows) {
        boolean inserts = changesRows("INSERT 0", tags);
        boolean deletes = changesRows("DELETE", tags);
        boolean updates = changesRows("UPDATE", tags);
        return switch (this) {
            case ENQUEUE -> inserts;
            case CLAIM -> rows.contains("\"AT_MOST_ONCE-");
            // It returns the jobs that it could not complete.
            case COMPLETION -> tags.equals(List.of("BEGIN", "SET", "SELECT 1", "SELECT 0", "COMMIT"));
            // The second SET bounds a handler's idle time.
            case HANDLER_TRANSACTION -> inserts && Collections.frequency(tags, "SET") == 2;
            case EXCLUSION_TAKEN -> rows.contains("exclusion-") && updates && !inserts;
            case FIRING_ENDED -> rows.contains("RATE_QUEUED") && inserts && deletes;
            case FIRING_STARTED -> rows.contains("RATE_OVERLAPPING") && inserts && updates && !deletes;
        };
    }

    private static boolean changesRows(String command, List<String> tags) {
        return tags.stream().anyMatch(tag -> tag.matches(command + " [1-9][0-9]*"));
    }
}
