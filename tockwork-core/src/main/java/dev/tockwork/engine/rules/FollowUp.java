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
        @Nullable String exclusion) {
    static FollowUp of(NewJob job, long now) {
        return new FollowUp(
                Objects.requireNonNullElse(job.dueAt(), now + job.delay()),
                job.priority(),
                job.payload(),
                job.context(),
                job.exclusion());
    }

    /** Makes an unclaimed row this job. The id stays, and so the token goes on rising. */
    void takeOver(Edit edit, JobRow job) {
        edit.vacate(job);
        job.dueAt = dueAt;
        job.priority = priority;
        job.payload = payload;
        job.context = context;
        job.exclusion = exclusion;
        job.followUp = null;
        job.cancelled = false;
        edit.restart(job);
    }
}
