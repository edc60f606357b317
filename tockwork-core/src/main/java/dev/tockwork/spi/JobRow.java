package dev.tockwork.spi;

import dev.tockwork.JobInfo;
import org.jspecify.annotations.Nullable;

/** A job's row, which the transaction that locked it edits in place. docs/storage.md describes the columns. */
public final class JobRow {
    public final long id;
    public final String type;
    public final @Nullable String key;
    /** Never {@code CLAIMED}: that is a ready job with an owner. */
    public JobInfo.State state = JobInfo.State.READY;

    public int priority;
    public long dueAt;
    /** Null when it was not read, and then an update leaves it alone. */
    public @Nullable String payload;

    public @Nullable String context;
    public @Nullable String exclusion;
    public boolean holdsExclusion;

    /** Which of its exclusion's places it holds. */
    public int slot;

    /** Empty if any node may run it. */
    public String tag = "";

    /** Whether it has, or has had, a parent or a dependant. */
    public boolean linked;

    /** Whether it is an {@link Adapter}'s. Then its payload is always read. */
    public boolean managed;

    public @Nullable String progress;
    public @Nullable Long owner;
    public long token;
    public long claimedAt;
    public @Nullable Long lease;
    public boolean atMostOnce;
    public int failures;
    public @Nullable String error;
    public @Nullable String suspicion;
    public boolean cancelled;
    public @Nullable String followUp;
    public @Nullable String schedule;
    public @Nullable String firing;
    public @Nullable Long expiresAt;
    public long createdAt;

    public JobRow(long id, String type, @Nullable String key) {
        this.id = id;
        this.type = type;
        this.key = key;
    }

    /** Whether this claim is still the current one. */
    public boolean ownedBy(long node, long token) {
        return owner != null && owner == node && this.token == token;
    }
}
