package dev.tockwork.faults;

import dev.tockwork.Job;
import dev.tockwork.JobType;
import dev.tockwork.Retry;
import dev.tockwork.checker.Kind;

/** Every job's payload. */
record Work(String name, int millis, String exclusion) {
    static JobType<Work> typeOf(Kind kind) {
        JobType<Work> type =
                JobType.of(kind.name(), Work.class).retry(Retry.times(5).backoff(Kind.BACKOFF, Kind.BACKOFF));
        return kind == Kind.AT_MOST_ONCE ? type.atMostOnce() : type;
    }

    Job<Work> as(Kind kind) {
        Job<Work> job = typeOf(kind).with(this);
        return exclusion == null ? job : job.exclusion(exclusion);
    }
}
