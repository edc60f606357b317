package dev.tockwork;

import java.util.concurrent.CompletionStage;

/** Runs jobs of one type, and may block. To stop it, the node interrupts its thread. */
@FunctionalInterface
public interface Handler<T> {
    /** Does the work. Any exception fails the run, which is retried as the job's type says. */
    Outcome handle(T payload, Run run) throws Exception;

    /**
     * A handler that holds no thread while it waits. To stop it, the node calls the actions given to {@link
     * Run#onCancel} and cancels the stage.
     */
    @FunctionalInterface
    interface Async<T> {
        CompletionStage<Outcome> handle(T payload, Run run) throws Exception;
    }

    /**
     * A handler whose writes on {@code connection} commit together with the job's completion, and so take effect
     * exactly once. They roll back unless it returns {@link Outcome#done()} while its node still owns the job. It must
     * not commit, roll back or close the connection.
     */
    @FunctionalInterface
    interface Transactional<T, C> {
        Outcome handle(T payload, Run run, C connection) throws Exception;
    }

    /** Both {@link Async} and {@link Transactional}. */
    @FunctionalInterface
    interface AsyncTransactional<T, C> {
        CompletionStage<Outcome> handle(T payload, Run run, C connection) throws Exception;
    }
}
