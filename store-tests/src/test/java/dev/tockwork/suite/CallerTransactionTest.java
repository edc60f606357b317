package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.suite.fixture.Database.Kind.H2;
import static dev.tockwork.suite.fixture.Database.Kind.POSTGRES;
import static dev.tockwork.suite.fixture.Database.Kind.SQLITE;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.PAST;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static dev.tockwork.suite.fixture.Waits.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.Change;
import dev.tockwork.Enqueued;
import dev.tockwork.Enqueued.Status;
import dev.tockwork.JobInfo;
import dev.tockwork.JobInfo.State;
import dev.tockwork.Outcome;
import dev.tockwork.Retry;
import dev.tockwork.StoreException;
import dev.tockwork.suite.fixture.Caller;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.util.List;
import java.util.concurrent.Future;

class CallerTransactionTest {
    @StoreTest(bothStyles = true)
    void jobsCommitWithTheCallersWrites(Cluster cluster) {
        Recorder<Integer> recorder = new Recorder<>();
        cluster.node().handle(NUMBER, recorder).start();
        Caller caller = cluster.begin();

        caller.write("order");
        long id = caller.client().enqueue(NUMBER.with(3)).id();
        caller.client().enqueueAll(jobs(3, NUMBER::with));

        assertThat(caller.client().find(id)).isPresent();
        assertThat(cluster.client().find(id)).isEmpty();
        assertThat(cluster.notes()).isEmpty();
        caller.commit();
        cluster.awaitNoJobs();
        assertThat(recorder.payloads()).containsExactlyInAnyOrder(0, 1, 2, 3);
        assertThat(cluster.notes()).containsExactly("order");
    }

    @StoreTest(bothStyles = true)
    void rollbackUndoesEveryChange(Cluster cluster) {
        List<JobInfo> before = cluster
                .client()
                .enqueueAll(jobs(3, i -> NUMBER.with(i).key("k" + i)))
                .stream()
                .map(result -> cluster.job(result.id()))
                .toList();
        Caller caller = cluster.begin();

        caller.write("order");
        caller.client().enqueue(TEXT.with("new"));
        assertThat(caller.client().cancel(NUMBER, "k0")).isEqualTo(Change.APPLIED);
        assertThat(caller.client().reschedule(NUMBER, "k1", FUTURE)).isEqualTo(Change.APPLIED);
        assertThat(caller.client().enqueue(NUMBER.with(9).replacing("k2")).status())
                .isEqualTo(Status.REPLACED);
        caller.rollback();

        assertThat(before).allSatisfy(job -> assertThat(cluster.job(job.id())).isEqualTo(job));
        assertThat(cluster.database().count("tockwork_jobs")).isEqualTo(3);
        assertThat(cluster.database().count("tockwork_runs")).isZero();
        assertThat(cluster.notes()).isEmpty();
    }

    @StoreTest(bothStyles = true)
    void neitherATakenKeyNorRefusedInputAbortsTheTransaction(Cluster cluster) {
        long holder = cluster.enqueue(TEXT.with("first").key("k"));
        Caller caller = cluster.begin();

        caller.write("before");
        assertThat(caller.client().enqueue(TEXT.with("second").key("k"))).isEqualTo(new Enqueued(holder, Status.KEPT));
        assertThatIllegalArgumentException().isThrownBy(() -> caller.client().enqueue(TEXT.with("x".repeat(2 << 20))));
        caller.write("after");
        caller.commit();

        assertThat(cluster.notes()).containsExactly("before", "after");
    }

    @StoreTest(except = SQLITE)
    void lateCommitIsFoundAfterLaterJobsHaveRun(Cluster cluster) {
        cluster.node().handle(NUMBER, succeeding()).start();
        Caller caller = cluster.begin();
        long late = caller.client().enqueue(NUMBER.with(-1)).id();
        cluster.client().enqueueAll(jobs(50, NUMBER::with));
        cluster.awaitNoJobs();

        caller.commit();

        assertThat(cluster.awaitFinished(late)).containsExactly(DONE);
    }

    @StoreTest(except = SQLITE)
    void enqueueOfAKeyInAnOpenTransactionIsDecidedByItsEnd(Cluster cluster) throws Exception {
        Caller caller = cluster.begin();
        caller.client().enqueue(TEXT.with("rolled back").key("k"));
        Future<Enqueued> rival =
                inBackground(() -> cluster.client().enqueue(TEXT.with("rival").key("k")));
        awaitLockWait(cluster);

        caller.rollback();

        assertThat(rival.get().status()).isEqualTo(Status.CREATED);
    }

    @StoreTest(except = SQLITE)
    void lockedRowHoldsUpNoClaim(Cluster cluster) {
        long locked = cluster.enqueue(NUMBER.with(-1).at(PAST));
        cluster.client().enqueueAll(jobs(100, NUMBER::with));
        Caller caller = cluster.begin();
        caller.client().reschedule(locked, FUTURE);

        cluster.node().handle(NUMBER, succeeding()).start();

        cluster.awaitJobsLeft(1);
        caller.rollback();
        assertThat(cluster.awaitFinished(locked)).containsExactly(DONE);
    }

    @StoreTest(except = SQLITE)
    void lockedRowHoldsUpNoOutcomesAndKeepsItsOwn(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.node()
                .handle(NUMBER.retry(Retry.none()), (n, run) -> {
                    gate.pass();
                    return n == 1 ? Outcome.giveUp("no") : Outcome.done();
                })
                .start();
        List<Enqueued> all = cluster.client().enqueueAll(jobs(20, NUMBER::with));
        gate.awaitArrivals(20);
        Caller caller = cluster.begin();
        caller.client().reschedule(all.get(0).id(), FUTURE);
        caller.client().reschedule(all.get(1).id(), FUTURE);

        gate.open();

        cluster.awaitJobsLeft(2);
        cluster.awaitFinished(cluster.enqueue(NUMBER.with(20)));
        caller.rollback();
        assertThat(cluster.awaitFinished(all.get(0).id())).containsExactly(DONE);
        cluster.awaitState(all.get(1).id(), State.FAILED);
        assertThat(gate.arrivals()).isEqualTo(21);
    }

    @StoreTest(on = POSTGRES)
    void serializationFailureGoesToTheCaller(Cluster cluster) {
        long id = cluster.enqueue(TEXT.with("a"));
        Caller caller = cluster.begin();
        caller.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        caller.write("takes the snapshot");
        cluster.client().reschedule(id, FUTURE);

        assertThatExceptionOfType(StoreException.class)
                .isThrownBy(() -> caller.client().cancel(id))
                .satisfies(e -> assertThat(e.kind()).isEqualTo(StoreException.Kind.CONFLICT));

        assertThatThrownBy(() -> caller.write("not rolled back for the caller")).hasMessageContaining("aborted");
    }

    @StoreTest(except = {SQLITE, H2})
    void ownTransactionIsRetriedAfterADeadlock(Cluster cluster) throws Exception {
        Caller caller = cluster.begin();
        // The engine's transaction must be the victim: on PostgreSQL the one that notices, on InnoDB the smaller one.
        caller.execute(
                cluster.database().isPostgres()
                        ? "SET LOCAL deadlock_timeout = '1h'"
                        : "INSERT INTO notes VALUES ('a')" + ", ('a')".repeat(100));
        caller.client().enqueue(TEXT.with("caller").key("b"));
        Future<List<Enqueued>> bulk = inBackground(() -> cluster.client()
                .enqueueAll(
                        List.of(TEXT.with("bulk").key("a"), TEXT.with("bulk").key("b"))));
        awaitLockWait(cluster);

        caller.client().enqueue(TEXT.with("caller").key("a"));
        caller.commit();

        assertThat(bulk.get()).extracting(Enqueued::status).containsExactly(Status.KEPT, Status.KEPT);
    }

    private static void awaitLockWait(Cluster cluster) {
        eventually(() -> assertThat(cluster.database().lockWaits()).isPositive());
    }
}
