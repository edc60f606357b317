package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.RunInfo.Result.FAILED;
import static dev.tockwork.suite.fixture.Database.Kind.H2;
import static dev.tockwork.suite.fixture.Database.Kind.SQLITE;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.failing;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.promptly;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static dev.tockwork.suite.fixture.Waits.race;
import static dev.tockwork.suite.fixture.Waits.throughout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.tockwork.Change;
import dev.tockwork.Client;
import dev.tockwork.Enqueued.Status;
import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.suite.fixture.Caller;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Database;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.NodeBuilder;
import dev.tockwork.suite.fixture.Pool;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;

class PoolTest {
    @StoreTest(bothStyles = true)
    void poolWithAutocommitOffWorks(Cluster cluster) {
        Node node = assertMixedWorkCompletes(cluster, cluster.node().pool(6, false));

        node.close();
        assertThat(node.pool().borrowed()).isZero();
    }

    @StoreTest(bothStyles = true)
    void poolOfThreeWorks(Cluster cluster) {
        assertMixedWorkCompletes(cluster, cluster.node().pool(3, true));
    }

    @StoreTest(except = SQLITE)
    void serverWhoseDefaultIsSerializableWorks(Cluster cluster) {
        String serializable = cluster.database().isMysql()
                ? "SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE"
                : "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE";
        cluster.node().session(serializable).handle(NUMBER, succeeding()).start();

        Client client = assertMixedWorkCompletes(cluster, cluster.node().session(serializable))
                .client();

        assertThat(race(6, i -> client.enqueue(TEXT.with("a").replacing("k").at(FUTURE))))
                .filteredOn(result -> result.status() == Status.CREATED)
                .hasSize(1);
    }

    @StoreTest
    void poolOfTwoIsRefusedForANodeButServesAClient(Cluster cluster) {
        Node node = cluster.node().pool(2, true).handle(TEXT, succeeding()).build();

        assertThatIllegalStateException().isThrownBy(node.tockwork()::start).withMessageContaining("pool");

        eventually(() -> assertThat(node.pool().borrowed()).isZero());
        assertThat(cluster.database().count("tockwork_nodes")).isZero();
        assertThat(cluster.node()
                        .pool(1, true)
                        .build()
                        .client()
                        .enqueue(TEXT.with("a"))
                        .status())
                .isEqualTo(Status.CREATED);
    }

    @StoreTest
    void handlersThatExhaustThePoolStarveNeitherRenewalNorCompletion(Cluster cluster) {
        Gate gate = cluster.gate();
        AtomicReference<Pool> pool = new AtomicReference<>();
        Node node = cluster.node()
                .pool(4, true)
                .handle(NUMBER, succeeding())
                .handle(TEXT, (text, run) -> {
                    try (Pool.Session session = pool.get().begin()) {
                        session.execute("SELECT 1");
                        return gate.pass();
                    }
                })
                .start();
        pool.set(node.pool());
        cluster.client().enqueueAll(jobs(6, i -> TEXT.with("hog")));
        gate.awaitArrivals(2);

        cluster.client().enqueueAll(jobs(20, i -> i < 3 ? NUMBER.with(i).exclusion("x") : NUMBER.with(i)));

        cluster.awaitJobsLeft(6);
        throughout(Duration.ofSeconds(6), () -> assertThat(gate.interrupts()).isZero());
        gate.open();
        cluster.awaitNoJobs();
        assertThat(cluster.database().count("tockwork_runs")).isEqualTo(26);
    }

    @StoreTest(except = {SQLITE, H2})
    void noSessionStateIsLeftOnThePoolsConnections(Cluster cluster) {
        String isolation = cluster.database().kind() == Database.Kind.MYSQL ? "transaction_isolation" : "tx_isolation";
        String state = cluster.database().isMysql() ? """
                SELECT concat_ws(' | ', @@wait_timeout, @@net_write_timeout, @@innodb_lock_wait_timeout, @@%s, @@time_zone, @@autocommit,
                  @tockwork.idle IS NULL, @tockwork.patience IS NULL, is_used_lock(concat('tockwork ', database())))
                """.formatted(isolation) : """
                SELECT concat_ws(' | ',
                  (SELECT string_agg(name || '=' || setting, ',' ORDER BY name) FROM pg_settings
                   WHERE source = 'session' AND name <> 'transaction_isolation'),
                  (SELECT string_agg(channel, ',') FROM pg_listening_channels() AS channel),
                  (SELECT string_agg(locktype, ',') FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()))
                """;
        String untouched = cluster.own(cluster.pool().begin()).execute(state);
        Node node = assertMixedWorkCompletes(cluster, cluster.node().pool(4, true));
        Caller caller = node.begin();
        caller.client().enqueue(TEXT.with("a").replacing("k").at(FUTURE));
        assertThat(caller.execute(state)).as("in the caller's transaction").isEqualTo(untouched);
        caller.close();

        node.close();

        for (int i = 0; i < 4; i++) {
            assertThat(cluster.own(node.pool().begin()).execute(state)).isEqualTo(untouched);
        }
    }

    /** Plain, exclusive, failing and transactional jobs, some of which enqueue others. */
    private static Node assertMixedWorkCompletes(Cluster cluster, NodeBuilder builder) {
        JobType<Integer> transactional =
                JobType.of("transactional", Integer.class).retry(promptly(20));
        Node node = builder.handle(NUMBER, succeeding())
                .handle(TEXT.retry(promptly(1)), (text, run) -> {
                    run.client().enqueue(NUMBER.with(-1));
                    return run.attempt() == 1 ? failing("boom").handle(text, run) : Outcome.done();
                })
                .handleInTransaction(transactional, (n, run, notes) -> {
                    notes.write(n.toString());
                    run.client().enqueue(NUMBER.with(n));
                    return Outcome.done();
                })
                .start();

        node.client()
                .enqueueAll(jobs(
                        100,
                        i -> i < 5
                                ? NUMBER.with(i).exclusion("x")
                                : NUMBER.with(i).key("k" + i)));
        node.client().enqueueAll(jobs(10, transactional::with));
        long retried = node.client().enqueue(TEXT.with("a")).id();
        assertThat(node.client()
                        .cancel(node.client().enqueue(TEXT.with("b").at(FUTURE)).id()))
                .isEqualTo(Change.APPLIED);

        cluster.awaitNoJobs();
        assertThat(cluster.results(retried)).containsExactly(FAILED, DONE);
        assertThat(cluster.notes()).hasSize(10).doesNotHaveDuplicates();
        assertThat(cluster.database().count("tockwork_runs WHERE type = 'number'"))
                .isEqualTo(112);
        return node;
    }
}
