package dev.tockwork.engine.node;

import dev.tockwork.engine.rules.Ending;
import dev.tockwork.engine.rules.Ticket;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A job that the database has down as this node's, until its ending has been written. */
class Held implements Ticket {
    private final long jobId;
    private final long token;
    private final @Nullable String schedule;
    final Holdings.Batch batch;
    /** Set once, before the loop is told. */
    @Nullable
    Ending ending;

    boolean settled;

    Held(long jobId, long token, @Nullable String schedule, Holdings.Batch batch) {
        this.jobId = jobId;
        this.token = token;
        this.schedule = schedule;
        this.batch = batch;
    }

    Ending ending() {
        return Objects.requireNonNull(ending);
    }

    @Override
    public long jobId() {
        return jobId;
    }

    @Override
    public long token() {
        return token;
    }

    @Override
    public @Nullable String schedule() {
        return schedule;
    }
}
