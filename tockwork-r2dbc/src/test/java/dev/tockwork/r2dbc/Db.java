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
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import reactor.core.publisher.Flux;

/** A test's own database. Afterwards it closes the instances, and checks that they gave back every connection. */
final class Db implements AfterEachCallback {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    final String jdbcUrl = Postgres.shared().newDatabase();
    private final Deque<ConnectionPool> pools = new ArrayDeque<>();
    private final Deque<Tockwork> instances = new ArrayDeque<>();
    private final Deque<Connection> transactions = new ArrayDeque<>();
    final ConnectionPool pool = pool(jdbcUrl, 8);

    static ConnectionFactory unpooled(String jdbcUrl) {
        return ConnectionFactories.get(Postgres.r2dbcUrl(jdbcUrl));
    }

    static ConditionFactory await() {
        return Awaitility.await()
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(20));
    }

    /** The first column of each row, as text. */
    static Flux<String> sql(Connection connection, String sql) {
        return Flux.defer(() -> connection.createStatement(sql).execute())
                .concatMap(result -> result.map(row -> String.valueOf(row.get(0))));
    }

    ConnectionPool pool(String jdbcUrl, int size) {
        pools.push(new ConnectionPool(ConnectionPoolConfiguration.builder(unpooled(jdbcUrl))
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

    /** The process ids of this database's other sessions that meet a condition on pg_stat_activity. */
    List<String> sessions(String condition) {
        return query(
                "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND "
                        + condition);
    }

    /** A connection in a transaction, until the test ends. */
    Connection begin() {
        transactions.push(pool.create().delayUntil(Connection::beginTransaction).block(PATIENCE));
        return transactions.peek();
    }

    static int borrowed(ConnectionPool pool) {
        return pool.getMetrics().orElseThrow().acquiredSize();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Flux.fromIterable(transactions).flatMap(Connection::close).blockLast(PATIENCE);
        instances.forEach(Tockwork::close);
        for (ConnectionPool each : pools) {
            await().untilAsserted(() ->
                    assertThat(borrowed(each)).as("borrowed connections").isZero());
            each.dispose();
        }
    }
}
