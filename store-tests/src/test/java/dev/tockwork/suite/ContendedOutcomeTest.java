package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.suite.fixture.Database.Kind.H2;
import static dev.tockwork.suite.fixture.Database.Kind.POSTGRES;
import static dev.tockwork.suite.fixture.Database.Kind.SQLITE;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static dev.tockwork.suite.fixture.Waits.inBackground;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Database;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Short locks that leave no gap between them must not keep an outcome from being written. */
class ContendedOutcomeTest {
    @StoreTest(except = {SQLITE, H2})
    void outcomeGetsItsTurnAtItsJobsRow(Cluster cluster) throws Exception {
        cluster.enqueue(NUMBER.with(1));

        finishWhileOthersTakeTurnsAt("tockwork_jobs", cluster);
    }

    @StoreTest(except = {SQLITE, H2})
    void firingsOutcomeGetsItsTurnAtItsSchedulesRow(Cluster cluster) throws Exception {
        fire(cluster);

        finishWhileOthersTakeTurnsAt("tockwork_schedules", cluster);
    }

    @StoreTest(except = {SQLITE, H2})
    void firingsOutcomeGetsItsTurnAtItsJobsRow(Cluster cluster) throws Exception {
        fire(cluster);

        finishWhileOthersTakeTurnsAt("tockwork_jobs", cluster);
    }

    @StoreTest(on = POSTGRES)
    void waitThatRunsOutKeepsItsConnection(Cluster cluster) throws Exception {
        Gate gate = cluster.gate();
        Recorder<Integer> recorder = new Recorder<>((n, run) -> gate.pass());
        cluster.enqueue(NUMBER.with(1));
        cluster.node().handle(NUMBER, recorder).start();
        long id = recorder.await(1).get(0).run().jobId();
        Database database = cluster.database();
        String waiters =
                "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
        List<String> first = new ArrayList<>();

        try (Connection rival = DriverManager.getConnection(database.url());
                Statement statement = rival.createStatement()) {
            rival.setAutoCommit(false);
            statement.execute("SELECT 1 FROM tockwork_jobs FOR UPDATE");
            gate.open();
            eventually(() -> assertThat(first.addAll(database.column(waiters))).isTrue());
            eventually(() -> assertThat(database.lockWaits()).isZero());
            eventually(() -> assertThat(database.lockWaits()).isPositive());

            assertThat(database.column("SELECT pid FROM pg_stat_activity")).containsAll(first);
        }
        assertThat(cluster.awaitFinished(id)).containsExactly(DONE);
    }

    private static void fire(Cluster cluster) {
        cluster.client()
                .schedules()
                .put(Schedule.of("daily", Timing.every(Duration.ofDays(1)), NUMBER.with(1))
                        .start(Instant.now().plusSeconds(3600)));
        cluster.client().schedules().runNow("daily");
    }

    private static void finishWhileOthersTakeTurnsAt(String table, Cluster cluster) throws Exception {
        Gate gate = cluster.gate();
        Recorder<Integer> recorder = new Recorder<>((n, run) -> gate.pass());
        cluster.node().handle(NUMBER, recorder).start();
        long id = recorder.await(1).get(0).run().jobId();
        String lock = "SELECT 1 FROM " + table
                + (table.endsWith("jobs") ? " WHERE id = " + id : " WHERE name = 'daily'") + " FOR UPDATE";
        CountDownLatch turns = new CountDownLatch(4);
        AtomicBoolean over = new AtomicBoolean();
        List<Future<Boolean>> rivals = Stream.generate(() -> inBackground(() -> takeTurns(cluster, lock, turns, over)))
                .limit(2)
                .toList();
        try {
            turns.await();

            gate.open();

            assertThat(cluster.awaitFinished(id)).containsExactly(DONE);
        } finally {
            over.set(true);
        }
        for (Future<Boolean> rival : rivals) {
            rival.get();
        }
        assertThat(recorder.calls()).hasSize(1);
    }

    private static boolean takeTurns(Cluster cluster, String lock, CountDownLatch turns, AtomicBoolean over)
            throws SQLException, InterruptedException {
        try (Connection connection =
                        DriverManager.getConnection(cluster.database().url());
                Statement statement = connection.createStatement()) {
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            connection.setAutoCommit(false);
            while (!over.get()) {
                statement.execute(lock);
                turns.countDown();
                Thread.sleep(300);
                connection.rollback();
            }
        }
        return true;
    }
}
