package dev.tockwork.engine.rules;

import org.jspecify.annotations.Nullable;

/** One claim of one job, by which its node may act on the job. */
public interface Ticket {
    long jobId();

    long token();

    @Nullable
    String schedule();

    /** What an adapter prepared when it admitted the job. */
    default @Nullable Object prepared() {
        return null;
    }
}
