package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.suite.fixture.Database.Kind.MARIADB;
import static dev.tockwork.suite.fixture.Database.Kind.MYSQL;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.numbers;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static dev.tockwork.suite.fixture.Waits.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tockwork.Client;
import dev.tockwork.Enqueued;
import dev.tockwork.Enqueued.Status;
import dev.tockwork.Job;
import dev.tockwork.JobFilter;
import dev.tockwork.JobInfo;
import dev.tockwork.JobInfo.State;
import dev.tockwork.Operations;
import dev.tockwork.Outcome;
import dev.tockwork.Page;
import dev.tockwork.Retry;
import dev.tockwork.RunFilter;
import dev.tockwork.RunInfo;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.Stages;
import dev.tockwork.suite.fixture.Caller;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Database;
import dev.tockwork.suite.fixture.Database.Kind;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.Pool;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** What MySQL and MariaDB do differently. */
class MysqlTest {
    private static final int ROWS = 10_000;

    @StoreTest(on = {MYSQL, MARIADB})
    void zonesOfTheSessionsShiftNoTime(Cluster cluster) {
        Instant before = Instant.now().minusSeconds(1);
        Client west = cluster.node().session("SET time_zone = '-11:00'").build().client();
        cluster.node()
                .session("SET time_zone = '+13:00'")
                .handle(TEXT, succeeding())
                .start();

        long later = west.enqueue(TEXT.with("later").after(LONG)).id();
        long now = west.enqueue(TEXT.with("now")).id();

        cluster.awaitFinished(now);
        assertThat(west.history(now).get(0).endedAt())
                .isBetween(before, Instant.now().plusSeconds(1));
        assertThat(cluster.job(later).dueAt().minus(LONG)).isBetween(before, Instant.now());
    }

    @StoreTest(on = {MYSQL, MARIADB})
    void claimLocksNoJobOfTheNextQueue(Cluster cluster) {
        Database database = cluster.database();
        long number = cluster.enqueue(NUMBER.with(1));
        cluster.enqueue(TEXT.with("next in the index"));
        Caller blocker = cluster.begin();
        blocker.execute("SELECT get_lock(database(), 0)");
        database.execute("CREATE TRIGGER hold BEFORE UPDATE ON tockwork_jobs FOR EACH ROW"
                + " SET @held = get_lock(database(), 30) + release_lock(database())");

        cluster.node().handle(NUMBER, succeeding()).start();
        eventually(() -> assertThat(
                        database.count("information_schema.processlist WHERE db = database() AND state = 'User lock'"))
                .isPositive());

        assertThat(database.count("tockwork_jobs FORCE INDEX (tockwork_jobs_queue)"
                        + " WHERE owner IS NULL AND state = 'ready' AND type = 'text' FOR UPDATE SKIP LOCKED"))
                .isOne();
        blocker.execute("SELECT release_lock(database())");
        cluster.awaitFinished(number);
    }

    @StoreTest(on = {MYSQL, MARIADB})
    void sessionsWithOtherModesCollationsAndStepsBetweenIdsWork(Cluster cluster) {
        Client client = cluster.node()
                .session("SET sql_mode = 'ANSI', collation_connection = utf8mb4_bin, auto_increment_increment = 3")
                .handle(NUMBER, succeeding())
                .start()
                .client();

        client.schedules()
                .put(Schedule.of("s", Timing.every(LONG), TEXT.with("é")).start(FUTURE));
        List<Enqueued> stored =
                client.enqueueAll(jobs(5, i -> NUMBER.with(i).key("k" + i).exclusion("x")));

        assertThat(stored)
                .allSatisfy(job -> assertThat(cluster.awaitFinished(job.id())).containsExactly(DONE));
        assertThat(cluster.job(client.schedules().find("s").orElseThrow().jobId())
                        .payload())
                .isEqualTo("\"é\"");
    }

    @StoreTest(on = {MYSQL, MARIADB})
    void statementsThatTheServerPreparesKeepLongPayloadsWhole(Cluster cluster) {
        Client client = cluster.node()
                .serverPrepared()
                .handle(NUMBER, succeeding())
                .start()
                .client();
        String large = "é".repeat(400_000);
        List<Enqueued> stored = client.enqueueAll(jobs(2, i -> TEXT.with("old").key("k" + i)));

        client.enqueueAll(jobs(2, i -> TEXT.with(i == 0 ? "" : large).replacing("k" + i)));

        assertThat(cluster.job(stored.get(1).id()).payload().length()).isEqualTo(large.length() + 2);
        assertThat(cluster.awaitFinished(
                        client.enqueue(NUMBER.with(1).exclusion("x")).id()))
                .containsExactly(DONE);
    }

    @StoreTest(on = {MYSQL, MARIADB})
    void theOtherServersDriverWorksToo(Cluster cluster) {
        Client client =
                cluster.node().otherDriver().handle(TEXT, succeeding()).start().client();

        assertThat(cluster.awaitFinished(client.enqueue(TEXT.with("a").key("k")).id()))
                .containsExactly(DONE);
    }

    @StoreTest(on = {MYSQL, MARIADB, Kind.H2})
    void doneAfterTheTransactionWasRolledBackIsAFailedRun(Cluster cluster) {
        cluster.node()
                .handleInTransaction(TEXT.retry(Retry.none()), (text, run, notes) -> {
                    notes.write(text);
                    // What the server does to the victim of a deadlock, whose handler may swallow the error.
                    notes.execute("ROLLBACK");
                    return Outcome.done();
                })
                .start();

        cluster.awaitState(cluster.enqueue(TEXT.with("a")), State.FAILED);

        assertThat(cluster.notes()).isEmpty();
    }

    @StoreTest(on = Kind.H2)
    void handlerThatSwallowsADeadlockOnH2HasFailed(Cluster cluster) {
        cluster.database().execute("INSERT INTO notes VALUES ('a'), ('b')");
        Caller rival = cluster.begin();
        rival.execute("DELETE FROM notes WHERE note = 'a'");
        AtomicReference<Throwable> swallowed = new AtomicReference<>();
        cluster.node()
                .handleInTransaction(TEXT.retry(Retry.none()), (text, run, notes) -> {
                    notes.execute("DELETE FROM notes WHERE note = 'b'");
                    inBackground(() -> rival.execute("DELETE FROM notes WHERE note = 'b'"));
                    eventually(() -> assertThat(cluster.database()
                                    .count("information_schema.sessions WHERE blocker_id IS NOT NULL AND rand() >= 0"))
                            .isOne());
                    swallowed.set(catchThrowable(() -> notes.execute("DELETE FROM notes WHERE note = 'a'")));
                    return Outcome.done();
                })
                .start();

        JobInfo job = cluster.awaitState(cluster.enqueue(TEXT.with("a")), State.FAILED);

        assertThat(swallowed.get()).hasMessageContaining("Deadlock");
        assertThat(job.error()).contains("transaction has ended under it");
    }

    @StoreTest(on = {MYSQL, MARIADB})
    void lockOfAClaimHoldsOffAChangeOfEpochButNoRenewal(Cluster cluster) {
        Database database = cluster.database();
        cluster.node().handle(TEXT, succeeding()).start();
        long node = database.number("SELECT id FROM tockwork_nodes");
        Caller claim = cluster.begin();
        claim.execute("SELECT epoch FROM tockwork_nodes FORCE INDEX (tockwork_nodes_epoch) WHERE id = " + node
                + " LOCK IN SHARE MODE");
        String renewal = "SELECT renewed_at FROM tockwork_nodes";
        long renewed = database.number(renewal);

        eventually(() -> assertThat(database.number(renewal)).isGreaterThan(renewed));
        Caller change = cluster.begin();
        Future<?> raised = inBackground(() -> change.execute("UPDATE tockwork_nodes SET epoch = epoch + 1"));
        eventually(() -> assertThat(database.lockWaits()).isPositive());
        assertThat(raised).isNotDone();

        claim.rollback();
        eventually(() -> assertThat(raised).isDone());
    }

    @StoreTest(on = {MYSQL, MARIADB})
    void keyOfAJobThatWasDeletedByHandIsFree(Cluster cluster) {
        Client client = cluster.client();
        Job<?> invoice = TEXT.with("a").key("k");
        client.enqueue(invoice);

        cluster.database().execute("DELETE FROM tockwork_jobs");
        long next = client.enqueue(invoice).id();
        assertThat(client.enqueue(invoice)).isEqualTo(new Enqueued(next, Status.KEPT));
        client.cancel(next);
        assertThat(cluster.database().count("tockwork_keys")).isZero();
    }

    @StoreTest(on = {MYSQL, MARIADB})
    void sweepPassesALockedKeyAndGoesThroughAllItsNotes(Cluster cluster) {
        long held = cluster.enqueue(TEXT.with("a").key("held"));
        Caller rival = cluster.begin();
        rival.execute("SELECT job_id FROM tockwork_keys WHERE type = 'text' AND `key` = 'held' FOR UPDATE");
        cluster.client().cancel(held);
        // In two pieces, or the fixture would quote the reserved word.
        cluster.database()
                .execute("INSERT INTO tockwork_settings (name, value) VALUES "
                        + String.join(
                                ", ",
                                numbers(1500).stream()
                                        .map(n -> "('left-ke' 'y:9" + n + ":k', 'text')")
                                        .toList()));

        cluster.node().handle(NUMBER, succeeding()).start();

        eventually(() -> assertThat(
                        cluster.database().column("SELECT name FROM tockwork_settings WHERE name LIKE 'left-%'"))
                .containsExactly("left-key:" + held + ":held"));
    }

    @StoreTest(on = {MYSQL, MARIADB})
    void keyThatWasLockedWhenItsJobEndedIsSweptUp(Cluster cluster) {
        long swept = cluster.enqueue(TEXT.with("a").key("a:b"));
        long passed = cluster.enqueue(TEXT.with("a").key("passed on"));
        Caller rival = cluster.begin();
        rival.execute("SELECT job_id FROM tockwork_keys FOR UPDATE");

        cluster.client().cancel(swept);
        cluster.client().cancel(passed);
        rival.rollback();
        assertThat(cluster.database().column("SELECT name FROM tockwork_settings"))
                .contains("left-key:" + swept + ":a:b");
        cluster.enqueue(TEXT.with("heir").key("passed on"));
        cluster.node().handle(NUMBER, succeeding()).start();

        eventually(() -> assertThat(cluster.database().count("tockwork_settings WHERE name LIKE 'left-%'"))
                .isZero());
        assertThat(cluster.database().column("SELECT `key` FROM tockwork_keys")).containsExactly("passed on");
    }

    /** The store is called directly, since only a node that has got up to speed has batches as long as this. */
    @StoreTest(on = {MYSQL, MARIADB})
    void stretchOfJobsIsCompletedWithoutWaitingForTheRowAfterIt(Cluster cluster) {
        List<Enqueued> stored =
                cluster.client().enqueueAll(jobs(303, i -> NUMBER.with(i).key("k" + i)));
        cluster.database().execute("UPDATE tockwork_jobs SET owner = 7, token = 1");
        List<Long> locked = List.of(stored.get(150).id(), stored.get(301).id());
        Caller caller = cluster.begin();
        locked.forEach(id -> caller.execute("SELECT token FROM tockwork_jobs WHERE id = " + id + " FOR UPDATE"));
        List<JobTable.Completion> done = stored.stream()
                .map(job -> new JobTable.Completion(job.id(), 1, "", 2, 3))
                .toList();
        var store =
                Stages.await(cluster.pool().store(Pool.StoreSettings.DEFAULT).open(false));
        cluster.own(store::close);

        var left = store.once(tables -> tables.jobs().complete(7, "node", done, true));

        eventually(() -> assertThat(left).isDone());
        assertThat(left.join()).containsExactlyInAnyOrderElementsOf(locked);
        assertThat(Stream.of("tockwork_jobs", "tockwork_keys", "tockwork_runs").map(cluster.database()::count))
                .containsExactly(2L, 2L, 301L);
    }

    @StoreTest(on = {MYSQL, MARIADB})
    void noStatementWalksALargeTable(Cluster cluster) {
        Database database = cluster.database();
        cluster.client();
        database.execute("""
                INSERT INTO tockwork_jobs (type, state, exclusion, due_at)
                SELECT IF(n %% 4 = 0, 'unhandled', 'number'), IF(n %% 4 = 1, 'failed', 'ready'), 'x', IF(n %% 4 = 0, 1, 9e15)
                FROM %1$s;
                INSERT INTO tockwork_runs (job_id, type, attempt, result, due_at, ended_at)
                SELECT -n, 'number', 1, 'done', 1, 9e15 FROM %1$s
                """.formatted(database.series(4 * ROWS)));
        // Without polls, what is read does not grow with the time that the test takes.
        Node node = cluster.node()
                .pool(3, true)
                .with(b -> b.pollInterval(LONG))
                .handle(NUMBER, succeeding())
                .start();

        List<Enqueued> work = node.client()
                .enqueueAll(jobs(5, i -> NUMBER.with(i).key("k" + i).exclusion("y")));
        long child =
                node.client().enqueue(NUMBER.with(1).waitFor(work.get(4).id())).id();
        cluster.awaitFinished(child);
        assertThat(node.client().history(child)).hasSize(1);
        assertThat(node.client().failed(ROWS, 10)).hasSize(10);
        Operations operations = node.tockwork().operations();
        for (JobFilter filter : List.of(
                JobFilter.all(),
                JobFilter.all().state(State.FAILED),
                JobFilter.all().state(State.FAILED).type("number"),
                JobFilter.all().state(State.READY).type("number"))) {
            String next = Operations.await(operations.jobs(filter, null, 10)).next();
            assertThat(Operations.await(operations.jobs(filter, next, 10)).items())
                    .hasSize(10);
        }
        assertThat(Operations.await(
                        operations.jobs(JobFilter.all().type("number").key("absent"), null, 10)))
                .isEqualTo(new Page<>(List.of(), null));
        assertThat(Operations.await(operations.runs(RunFilter.all().result(RunInfo.Result.FAILED), null, 10))
                        .items())
                .isEmpty();
        node.close();

        String status = (database.kind() == MYSQL ? "performance_schema" : "information_schema") + ".session_status";
        long read = 0;
        for (int i = 0; i < 3; i++) {
            read += Long.parseLong(cluster.own(node.pool().begin())
                    .execute("SELECT CAST(sum(variable_value) AS SIGNED) FROM " + status + " WHERE variable_name IN"
                            + " ('Handler_read_next', 'Handler_read_prev', 'Handler_read_rnd_next')"));
        }
        assertThat(read).isBetween(1L, ROWS - 1L);
    }
}
