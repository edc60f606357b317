package dev.tockwork.spi;

import dev.tockwork.JobInfo;
import org.jspecify.annotations.Nullable;

/**
 * A job to store.
 *
 * @param dueAt null for {@code delay} from now
 * @param payload null for that of the schedule
 * @param tag empty if any node may run it
 */
public record NewJob(
        String type,
        @Nullable String key,
        int priority,
        @Nullable Long dueAt,
        long delay,
        @Nullable String payload,
        @Nullable String context,
        @Nullable String exclusion,
        @Nullable String schedule,
        @Nullable String firing,
        @Nullable Long expiresAt,
        String tag,
        Standing standing) {

    /** How it starts out. The flags are those of {@link JobRow}. */
    public record Standing(JobInfo.State state, boolean linked, boolean managed) {
        public static final Standing PLAIN = new Standing(JobInfo.State.READY, false, false);
    }

    public NewJob with(Standing standing) {
        return new NewJob(
                type, key, priority, dueAt, delay, payload, context, exclusion, schedule, firing, expiresAt, tag,
                standing);
    }

    public NewJob between(long dueAt, long expiresAt) {
        return new NewJob(
                type, key, priority, dueAt, 0, payload, context, exclusion, schedule, firing, expiresAt, tag, standing);
    }
}
