package dev.tockwork.spi;

import org.jspecify.annotations.Nullable;

/** A schedule's row, which the transaction that locked it edits in place. docs/storage.md describes the columns. */
public final class ScheduleRow {
    public final String name;
    public @Nullable String group;
    public String definition = "";
    /** Null when it was not read, and then an update leaves both it and the definition alone. */
    public @Nullable String payload;
    /** The names of the definition's calendars, as a JSON array. */
    public @Nullable String calendars;

    public long revision;
    public long createdAt;
    public long startsAt;
    public boolean paused;
    public @Nullable String pausedBy;
    public boolean orphaned;
    public boolean deleted;
    public boolean takesTurns;
    public @Nullable String declared;
    public @Nullable String formerlyDeclared;
    public @Nullable Long jobId;
    public @Nullable Long nextAt;
    public long decidedThrough;
    public @Nullable Long lastAt;
    public long firings;
    public int failures;
    public @Nullable Long failedJobId;
    public @Nullable Long lastSuccessAt;
    public @Nullable String savedState;

    public ScheduleRow(String name) {
        this.name = name;
    }
}
