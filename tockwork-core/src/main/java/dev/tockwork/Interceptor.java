package dev.tockwork;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;

/** Wraps enqueueing and handling, for tracing, security contexts and the like. The first one added is the outermost. */
public interface Interceptor {
    /** Called on the caller's thread before a job is stored, usually to add to its {@link Job#context()}. */
    default <T> Job<T> enqueuing(Job<T> job) {
        return job;
    }

    /**
     * Called on the handler's thread, and inside its transaction if it has one. A blocking handler has finished when
     * {@code handler} returns or throws. Whatever this method returns or throws counts as the handler's own.
     */
    default CompletionStage<Outcome> around(Run run, Callable<CompletionStage<Outcome>> handler) throws Exception {
        return handler.call();
    }
}
