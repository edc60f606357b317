package dev.tockwork;

import dev.tockwork.engine.EngineBuilder;
import dev.tockwork.spi.Adapter;
import dev.tockwork.spi.Platform;
import dev.tockwork.spi.Store;
import java.time.Duration;
import java.util.function.Supplier;

/** A {@link Client} that, once started, is also a node of the cluster and runs jobs. */
public interface Tockwork extends Client, AutoCloseable {
    /** Begins to configure an instance on a store, such as {@code JdbcStore.of(dataSource)}. */
    static <C> Builder<C> builder(Store<C> store) {
        return new EngineBuilder<>(store);
    }

    /**
     * Joins the cluster, registers the declared schedules and starts to run jobs. The node keeps two connections until
     * it is closed. Calling it again only ends a {@link #standby()}.
     *
     * @throws IllegalStateException if the pool cannot give three connections at once, or the instance is closed
     */
    void start();

    /**
     * A client that works inside the caller's transaction, so that its changes commit or roll back with the caller's
     * own. It never commits, rolls back, retries or closes.
     */
    Client within(Transaction transaction);

    NodeStatus status();

    /** Pauses and limits, for the whole cluster. */
    Limits limits();

    /** Lists, explanations and bulk changes, for dashboards and other tools. */
    Operations operations();

    /** Claims no more, and hands back what has not started, until {@link #start()}. Running handlers carry on. */
    void standby();

    /**
     * Stops claiming, hands back what has not started, and waits for running handlers for up to the shutdown grace.
     * Those that remain are cancelled, and their jobs released to other nodes. The instance is still a client, and can
     * be started again.
     */
    void stop();

    /** Does what {@link #stop()} does, and ends the client too. The pool is left open. */
    @Override
    void close();

    /**
     * The settings of an instance. {@link #build()} refuses a wrong one with an {@link IllegalArgumentException} that
     * names it.
     *
     * @param <C> the store's kind of connection
     */
    interface Builder<C> {
        /** Runs this type's jobs, on virtual threads. A node claims only types that it handles. */
        <T> Builder<C> handle(JobType<T> type, Handler<T> handler);

        <T> Builder<C> handleAsync(JobType<T> type, Handler.Async<T> handler);

        <T> Builder<C> handleInTransaction(JobType<T> type, Handler.Transactional<T, C> handler);

        <T> Builder<C> handleAsyncInTransaction(JobType<T> type, Handler.AsyncTransactional<T, C> handler);

        /**
         * Declares a schedule, which {@link Tockwork#start()} stores if it is new or changed. When no live node declares
         * it any more, it is orphaned.
         */
        Builder<C> schedule(Schedule schedule);

        /** Declares a calendar, which {@link Tockwork#start()} stores if it is new or changed. */
        Builder<C> calendar(String name, Calendar calendar);

        /** The name in logs and history. It need not be unique. By default, the host's name and the process id. */
        Builder<C> nodeName(String name);

        /** Lets this node run the jobs that have one of these as their {@link Job#tag(String)}, as well as those with none. */
        Builder<C> tags(String... tags);

        /** How many handlers may run at once on this node. The default is 32. */
        Builder<C> concurrency(int handlers);

        /** How many of them may be transactional, each holding a connection. The default is 4; on SQLite it is 1. */
        Builder<C> transactionalConcurrency(int handlers);

        /** How often to look for jobs that no wake-up announced. By default 1 s on PostgreSQL, 100 ms on SQLite, else 200 ms. */
        Builder<C> pollInterval(Duration interval);

        /** How long {@link Tockwork#close()} waits for running handlers. The default is 20 seconds. */
        Builder<C> shutdownGrace(Duration grace);

        /** The largest payload, in bytes of JSON. The default is 1 MiB, and the most is 64 MiB. */
        Builder<C> maxPayloadBytes(int bytes);

        /** Prunes history that is older or further back than this. The default is 7 days and 1,000,000 entries. */
        Builder<C> keepHistory(Duration maxAge, long maxEntries);

        /** Leaves successful runs out of the history. All else is still recorded. */
        Builder<C> recordSuccesses(boolean record);

        /** Only checks the schema, for an application that has no right to create tables. */
        Builder<C> verifySchemaOnly();

        Builder<C> codec(PayloadCodec codec);

        Builder<C> interceptor(Interceptor interceptor);

        Builder<C> listener(Listener listener);

        /** Runs the jobs of another scheduler's API, as tockwork-quartz does. An instance can have one. */
        Builder<C> adapter(Adapter<?> adapter);

        /** Replaces the node's clock and threads, as virtual time does. */
        Builder<C> platform(Supplier<Platform> platform);

        /**
         * Creates or migrates the tables, and returns a client.
         *
         * @throws IllegalStateException if the database is not supported, or its schema is newer than this code or,
         *     with {@link #verifySchemaOnly()}, missing or older
         */
        Tockwork build();
    }
}
