package dev.tockwork.engine.rules;

import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.NewJob;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The job that takes over a claimed job's row when that has ended. */
record FollowUp(
        long dueAt,
        int priority,
        @Nullable String payload,
        @Nullable String context,
        @Nullable String exclusion,
        String tag,
        @Nullable Long expiresAt) {
    static FollowUp of(NewJob job, long now) {
        return new FollowUp(
                Objects.requireNonNullElse(job.dueAt(), now + job.delay()),
                job.priority(),
                job.payload(),
                job.context(),
                job.exclusion(),
                job.tag(),
                job.expiresAt());
    }

    FollowUp at(long time) {
        return new FollowUp(time, priority, payload, context, exclusion, tag, expiresAt);
    }

    /** Makes an unclaimed row this job. The id stays, and so the token goes on rising. */
    void takeOver(Edit edit, JobRow job) {
        edit.vacate(job);
        job.dueAt = dueAt;
        job.priority = priority;
        job.payload = payload;
        job.context = context;
        job.exclusion = exclusion;
        job.tag = tag;
        job.expiresAt = expiresAt;
        job.followUp = null;
        job.cancelled = false;
        edit.restart(job);
    }
}
