package dev.tockwork.suite;

import static dev.tockwork.suite.fixture.Database.Kind.POSTGRES;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.failing;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Change;
import dev.tockwork.Client;
import dev.tockwork.Enqueued;
import dev.tockwork.JobFilter;
import dev.tockwork.JobInfo;
import dev.tockwork.JobType;
import dev.tockwork.Operations;
import dev.tockwork.Outcome;
import dev.tockwork.Retry;
import dev.tockwork.RunFilter;
import dev.tockwork.RunInfo;
import dev.tockwork.suite.fixture.Caller;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Database;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** PostgreSQL's own counters show how many rows the store's statements have read. */
class PlanTest {
    private static final int ROWS = 60_000;

    @StoreTest(on = POSTGRES)
    void plansMadeOnEmptyTablesWalkNoLargeOne(Cluster cluster) {
        Database database = cluster.database();
        Node node = cluster.node()
                .pool(3, true)
                .handle(NUMBER, succeeding())
                .handle(TEXT.retry(Retry.none()), failing("boom"))
                .handleInTransaction(JobType.of("transactional"), (none, run, notes) -> Outcome.done())
                .start();
        for (String table : List.of("tockwork_jobs", "tockwork_runs")) {
            database.execute("ALTER TABLE " + table + " SET (autovacuum_enabled = off)");
            database.execute("VACUUM ANALYZE " + table);
        }
        // The driver prepares a statement on its fifth use, and the server settles on a plan five uses later.
        for (int i = 0; i < 12; i++) {
            useEveryPath(node);
        }

        // Stops the node's polls short of the rows below, which they would wade through until those commit.
        node.client().enqueue(NUMBER.with(0).at(FUTURE));
        database.execute("""
                INSERT INTO tockwork_jobs (type, key, state, exclusion, due_at, created_at, payload)
                SELECT CASE WHEN n %% 3 = 0 THEN 'unhandled' ELSE 'number' END, 'old' || n, 'ready', 'x',
                       CASE WHEN n %% 3 = 0 THEN 1 ELSE 9e15 END, 1, '0'
                FROM generate_series(1, %1$d) n;
                INSERT INTO tockwork_runs (job_id, type, attempt, result, due_at, ended_at)
                SELECT -n, 'number', 1, 'done', 1, 9e15 FROM generate_series(1, %1$d) n
                """.formatted(ROWS));
        useEveryPath(node);
        node.close();
        node.pool().close();

        // A connection reports its counters when it ends.
        eventually(() -> assertThat(database.count(
                        "pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'"))
                .isEqualTo(1));
        eventually(() -> assertThat(database.number(
                        "SELECT n_tup_ins - n_tup_del FROM pg_stat_user_tables WHERE relname = 'tockwork_jobs'"))
                .isEqualTo(ROWS + 1));
        assertThat(database.column("""
                SELECT scan || ' read ' || rows FROM (
                  SELECT relname, relname AS scan, seq_tup_read AS rows FROM pg_stat_user_tables
                  UNION ALL SELECT relname, indexrelname, idx_tup_read FROM pg_stat_user_indexes) counters
                WHERE rows >= %d
                """.formatted(ROWS / 3))).isEmpty();
    }

    @StoreTest(on = POSTGRES)
    void claimsTouchNoIndexAndTheirRecordsDoNotPileUp(Cluster cluster) {
        Database database = cluster.database();
        Node node = cluster.node().handle(NUMBER, succeeding()).start();

        node.client().enqueueAll(jobs(2_000, i -> NUMBER.with(i).key("k" + i)));

        cluster.awaitNoJobs();
        eventually(() -> assertThat(database.count("tockwork_claims")).isZero());
        node.close();
        node.pool().close();
        String counters = " FROM pg_stat_user_tables WHERE relname = 'tockwork_jobs'";
        eventually(
                () -> assertThat(database.number("SELECT n_tup_upd" + counters)).isGreaterThanOrEqualTo(2_000));
        // A job that was handed back is updated again, and may then find its page full.
        assertThat(database.number("SELECT n_tup_hot_upd" + counters)).isGreaterThan(1_500);
    }

    private static void useEveryPath(Node node) {
        Client client = node.client();
        List<Enqueued> work = new ArrayList<>(
                client.enqueueAll(jobs(3, i -> NUMBER.with(i).key("k" + i).exclusion("x"))));
        work.add(client.enqueue(NUMBER.with(1)));
        work.add(client.enqueue(JobType.of("transactional").job()));
        long failing = client.enqueue(TEXT.with("fails")).id();
        edit(client);
        inspect(node.tockwork().operations(), failing);
        try (Caller caller = node.begin()) {
            edit(caller.client());
            caller.commit();
        }
        eventually(() -> assertThat(client.failed(0, 10)).hasSize(1));
        assertThat(client.discard(failing)).isEqualTo(Change.APPLIED);
        eventually(() -> assertThat(work).allMatch(job -> client.find(job.id()).isEmpty()));
    }

    private static void inspect(Operations operations, long id) {
        JobFilter numbers = JobFilter.all().type("number");
        for (JobInfo.State state : List.of(JobInfo.State.CLAIMED, JobInfo.State.WAITING, JobInfo.State.FAILED)) {
            Operations.await(operations.jobs(JobFilter.all().state(state), null, 10));
            Operations.await(operations.jobs(numbers.state(state), null, 10));
        }
        for (JobFilter filter : List.of(JobFilter.all(), numbers, numbers.key("old1"), numbers.schedule("none"))) {
            Operations.await(operations.jobs(filter, null, 10));
        }
        RunFilter runs = RunFilter.all();
        for (RunFilter filter :
                List.of(runs, runs.jobId(id), runs.schedule("none"), runs.result(RunInfo.Result.LOST))) {
            Operations.await(operations.runs(filter, null, 10));
        }
        Operations.await(operations.explain(id));
        Operations.await(operations.nodes(null, 10));
        Operations.await(operations.failures());
        Operations.await(operations.activity(Duration.ofHours(1), 60));
    }

    private static void edit(Client client) {
        client.enqueue(NUMBER.with(1).key("edited").at(FUTURE));
        long id = client.enqueue(NUMBER.with(2).replacing("edited").at(FUTURE)).id();
        assertThat(client.reschedule(id, FUTURE.plusSeconds(1))).isEqualTo(Change.APPLIED);
        assertThat(client.find(NUMBER, "edited")).isPresent();
        assertThat(client.cancel(NUMBER, "edited")).isEqualTo(Change.APPLIED);
        assertThat(client.history(id)).isNotEmpty();
    }
}
