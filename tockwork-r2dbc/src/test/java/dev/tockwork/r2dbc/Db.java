package dev.tockwork.r2dbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Tockwork;
import dev.tockwork.testing.Postgres;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A test's own database. Afterwards it closes the instances, and checks that they gave back every connection. */
final class Db implements AfterEachCallback {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    final String jdbcUrl = Postgres.shared().newDatabase();
    private final Deque<ConnectionPool> pools = new ArrayDeque<>();
    private final Deque<Tockwork> instances = new ArrayDeque<>();
    final ConnectionPool pool = pool(unpooled(jdbcUrl), 8);

    static ConnectionFactory unpooled(String jdbcUrl) {
        return ConnectionFactories.get(r2dbcUrl(jdbcUrl));
    }

    static String r2dbcUrl(String jdbcUrl) {
        return jdbcUrl.replace("jdbc:postgresql://", "r2dbc:postgresql://postgres@")
                .replace("?user=postgres", "");
    }

    static ConditionFactory await() {
        return Awaitility.await().atMost(PATIENCE).pollInterval(Duration.ofMillis(10));
    }

    /** The first column of each row, as text. */
    static Flux<String> sql(Connection connection, String sql) {
        return Flux.defer(() -> connection.createStatement(sql).execute())
                .concatMap(result -> result.map(row -> String.valueOf(row.get(0))));
    }

    ConnectionPool pool(ConnectionFactory factory, int size) {
        pools.push(new ConnectionPool(ConnectionPoolConfiguration.builder(factory)
                .initialSize(0)
                .maxSize(size)
                .build()));
        return pools.peek();
    }

    Tockwork.Builder<Connection> builder() {
        return Tockwork.builder(R2dbcStore.of(pool));
    }

    Tockwork build(Tockwork.Builder<?> builder) {
        instances.push(builder.shutdownGrace(Duration.ZERO).build());
        return instances.peek();
    }

    Tockwork start(Tockwork.Builder<?> builder) {
        Tockwork node = build(builder);
        node.start();
        return node;
    }

    List<String> query(String sql) {
        return Flux.usingWhen(pool.create(), connection -> sql(connection, sql), Connection::close)
                .collectList()
                .block(PATIENCE);
    }

    /** Commits if the work completes, and otherwise rolls back, as Spring does. */
    <T> Mono<T> inTransaction(Function<Connection, Mono<T>> work) {
        return Mono.usingWhen(
                pool.create(),
                connection -> Mono.from(connection.beginTransaction())
                        .then(Mono.defer(() -> work.apply(connection)))
                        .flatMap(value ->
                                Mono.from(connection.commitTransaction()).thenReturn(value))
                        .switchIfEmpty(Mono.defer(
                                () -> Mono.from(connection.commitTransaction()).then(Mono.empty()))),
                Connection::close);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        instances.forEach(Tockwork::close);
        for (ConnectionPool each : pools) {
            await().untilAsserted(
                            () -> assertThat(each.getMetrics().orElseThrow().acquiredSize())
                                    .as("connections still taken from the pool")
                                    .isZero());
            each.dispose();
        }
    }
}
