package dev.tockwork.r2dbc;

import static dev.tockwork.r2dbc.Db.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.Tockwork;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.testing.ChildJvm;
import dev.tockwork.testing.Postgres;
import io.r2dbc.proxy.ProxyConnectionFactory;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.ConnectionFactoryMetadata;
import java.io.File;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.postgresql.ds.PGSimpleDataSource;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class R2dbcStoreTest {
    private static final JobType<Integer> JOB = JobType.of("job", Integer.class);
    /** So that only a wake-up can start a job in time. */
    private static final Duration NEVER = Duration.ofHours(1);

    @RegisterExtension
    final Db db = new Db();

    @Test
    void jdbcAndR2dbcNodesWakeEachOtherAndShareTheWork() {
        JobType<Integer> forJdbc = JobType.of("for-jdbc", Integer.class);
        JobType<Integer> forR2dbc = JobType.of("for-r2dbc", Integer.class);
        Queue<Integer> ran = new ConcurrentLinkedQueue<>();
        Map<String, Boolean> busy = new ConcurrentHashMap<>();
        Sinks.Empty<Void> bothBusy = Sinks.empty();
        List<Tockwork> nodes = new ArrayList<>();
        PGSimpleDataSource dataSource = new PGSimpleDataSource();
        dataSource.setUrl(db.jdbcUrl);
        Map<JobType<Integer>, Tockwork.Builder<?>> builders =
                Map.of(forJdbc, Tockwork.builder(JdbcStore.of(dataSource)), forR2dbc, db.builder());
        for (JobType<Integer> own : List.of(forJdbc, forR2dbc)) {
            nodes.add(db.start(builders.get(own)
                    .pollInterval(NEVER)
                    .handle(own, (n, run) -> Outcome.done())
                    .handleAsync(JOB, Reactive.handler((n, run) -> {
                        if (busy.put(own.name(), true) == null && busy.size() == 2) {
                            bothBusy.tryEmitEmpty();
                        }
                        return bothBusy.asMono().doOnSuccess(_ -> ran.add(n));
                    }))));
        }

        // The first of each might be found by the look that a node takes when it starts.
        for (int round = 0; round < 3; round++) {
            nodes.get(0).enqueue(forR2dbc.with(round));
            nodes.get(1).enqueue(forJdbc.with(round));
            awaitNoJobs();
        }
        nodes.get(0).enqueueAll(IntStream.range(0, 500).mapToObj(JOB::with).toList());

        awaitNoJobs();
        assertThat(ran).hasSize(500).doesNotHaveDuplicates();
    }

    @Test
    void itWorksThroughAProxyAroundThePoolAndWithNoPoolAtAll() {
        Tockwork unpooled = db.build(Tockwork.builder(R2dbcStore.of(Db.unpooled(db.jdbcUrl))));
        db.start(Tockwork.builder(
                        R2dbcStore.of(ProxyConnectionFactory.builder(db.pool).build()))
                .pollInterval(NEVER)
                .handleAsyncInTransaction(
                        JOB,
                        Reactive.transactional((n, run, connection) -> n == 0
                                ? Mono.empty()
                                : ReactiveClient.of(run.client()).enqueue(JOB.with(n - 1)))));

        for (int round = 0; round < 2; round++) {
            unpooled.enqueue(JOB.with(1));
            awaitNoJobs();
        }

        assertThat(db.query("SELECT result FROM tockwork_runs")).hasSize(4).containsOnly("done");
    }

    @Test
    void aWrapperThatHidesTheDriverIsRefusedByName() {
        ConnectionFactory hiding = factory(() -> db.pool.create().map(connection -> (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Connection.class},
                (proxy, method, arguments) -> method.invoke(connection, arguments))));

        assertThatIllegalStateException()
                .isThrownBy(Tockwork.builder(R2dbcStore.of(hiding))::build)
                .withMessageContaining("must implement io.r2dbc.spi.Wrapped");
    }

    @Test
    void aConnectionThatArrivesForAHandlerAfterTheNodeHasStoppedGoesBack() {
        Sinks.Empty<Void> arrival = Sinks.empty();
        AtomicInteger held = new AtomicInteger();
        AtomicInteger calls = new AtomicInteger();
        // Holds up only the connection that is asked for on behalf of a handler.
        ConnectionFactory slow = factory(() -> StackWalker.getInstance()
                        .walk(frames ->
                                frames.anyMatch(frame -> frame.getMethodName().equals("inTransaction")
                                        && frame.getClassName().endsWith("Runner")))
                ? db.pool
                        .create()
                        .doOnNext(connection -> held.incrementAndGet())
                        .delayUntil(c -> arrival.asMono())
                : db.pool.create());
        Tockwork node = db.start(Tockwork.builder(R2dbcStore.of(slow))
                .handleAsyncInTransaction(
                        JOB,
                        Reactive.transactional((n, run, connection) -> Mono.fromRunnable(calls::incrementAndGet))));
        node.enqueue(JOB.with(1));
        await().until(() -> held.get() == 1);

        node.close();
        arrival.tryEmitEmpty().orThrow();

        await().until(() -> Db.borrowed(db.pool) == 0);
        assertThat(calls).hasValue(0);
    }

    @Test
    void everythingWorksWithNoJdbcDriver() throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.matches(".*([/\\\\]postgresql-[\\d.]+\\.jar|tockwork-jdbc.*)")) {
                classPath.add(new File(entry).toURI().toURL());
            }
        }
        // It stays open, since Netty's threads outlive the test.
        URLClassLoader loader = new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        assertThat(loader.getResource("META-INF/services/java.sql.Driver")).isNull();
        assertThat(loader.getResource("org/postgresql/Driver.class")).isNull();

        loader.loadClass(Tour.class.getName())
                .getMethod("take", String.class)
                .invoke(null, Postgres.r2dbcUrl(db.jdbcUrl));

        assertThat(db.query("SELECT DISTINCT result FROM tockwork_runs")).containsAll(Tour.RESULTS);
    }

    @Test
    void nothingBlocksAnEventLoop() {
        List<String> options = new ArrayList<>(ChildJvm.LIGHT);
        options.addAll(List.of(
                "-XX:+AllowRedefinitionToAddDeleteMethods",
                "-Djdk.attach.allowAttachSelf",
                "-Dorg.slf4j.simpleLogger.logFile=target/blockhound.log"));
        try (ChildJvm child = ChildJvm.start(options, WatchedTour.class, Postgres.r2dbcUrl(db.jdbcUrl))) {
            assertThat(child.awaitLine("On the tour:"))
                    .as(() -> String.join("\n", child.output()))
                    .endsWith(" 0 blocking calls");
            assertThat(child.awaitLine("In a careless handler:")).endsWith(" 1 blocking calls");
        }
        assertThat(db.query("SELECT DISTINCT result FROM tockwork_runs")).containsAll(Tour.RESULTS);
    }

    private void awaitNoJobs() {
        await().until(() -> db.query("SELECT id FROM tockwork_jobs LIMIT 1").isEmpty());
    }

    private ConnectionFactory factory(Supplier<Mono<Connection>> connections) {
        return new ConnectionFactory() {
            @Override
            public Publisher<? extends Connection> create() {
                return connections.get();
            }

            @Override
            public ConnectionFactoryMetadata getMetadata() {
                return db.pool.getMetadata();
            }
        };
    }
}
