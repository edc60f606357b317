package dev.tockwork.engine.node;

import dev.tockwork.Handler;
import dev.tockwork.JobType;
import dev.tockwork.spi.Adapter;

/** A job type with its handler, in the one shape that the node runs. */
public sealed interface Binding<T, C> {
    JobType<T> type();

    /** A handler that needs no transaction. */
    record Plain<T, C>(JobType<T> type, Handler.Async<T> handler) implements Binding<T, C> {}

    /** A handler that works in the job's transaction. */
    record Transactional<T, C>(JobType<T> type, Handler.AsyncTransactional<T, C> handler) implements Binding<T, C> {}

    /** An adapter in place of a handler. */
    record Adapted<T, C>(JobType<T> type, Adapter<?> adapter) implements Binding<T, C> {}
}
