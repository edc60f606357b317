package dev.tockwork.bench.contestants;

import dev.tockwork.r2dbc.R2dbcStore;
import dev.tockwork.r2dbc.Reactive;
import dev.tockwork.testing.Postgres;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import io.r2dbc.spi.ConnectionFactories;
import reactor.core.publisher.Mono;

/** Tockwork over R2DBC with Reactor handlers. The driver and the pool, which has 10 connections, are on their defaults. */
final class R2dbcContestant extends TockworkContestant {
    R2dbcContestant(Setup setup) {
        this(
                setup,
                new ConnectionPool(
                        ConnectionPoolConfiguration.builder(ConnectionFactories.get(Postgres.r2dbcUrl(setup.url())))
                                .build()));
    }

    private R2dbcContestant(Setup setup, ConnectionPool pool) {
        super(
                setup,
                R2dbcStore.of(pool),
                pool::dispose,
                (builder, type) -> builder.handleAsync(
                        type,
                        Reactive.handler((payload, run) ->
                                Mono.fromRunnable(() -> setup.handler().accept(payload)))));
    }
}
