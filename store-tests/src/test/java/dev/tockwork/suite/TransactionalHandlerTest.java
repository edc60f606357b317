package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.RunInfo.Result.FAILED;
import static dev.tockwork.RunInfo.Result.INTERRUPTED;
import static dev.tockwork.RunInfo.Result.LOST;
import static dev.tockwork.RunInfo.Result.SNOOZED;
import static dev.tockwork.suite.fixture.Database.Kind.H2;
import static dev.tockwork.suite.fixture.Database.Kind.POSTGRES;
import static dev.tockwork.suite.fixture.Database.Kind.SQLITE;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.PAST;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.failing;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.numbers;
import static dev.tockwork.suite.fixture.Samples.promptly;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static dev.tockwork.suite.fixture.Waits.race;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.JobInfo.State;
import dev.tockwork.Outcome;
import dev.tockwork.Retry;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.Pool;
import dev.tockwork.suite.fixture.Pool.StoreSettings;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

class TransactionalHandlerTest {
    @StoreTest(bothStyles = true)
    void writesEnqueuedJobsAndCompletionCommitTogether(Cluster cluster) {
        Gate gate = cluster.gate();
        Recorder<Integer> children = new Recorder<>();
        long id = cluster.enqueue(TEXT.with("parent"));
        cluster.node()
                .handle(NUMBER, children)
                .handleInTransaction(TEXT, (text, run, notes) -> {
                    notes.write(text);
                    run.client().enqueue(NUMBER.with(1));
                    return gate.pass();
                })
                .start();

        gate.awaitArrivals(1);
        assertThat(cluster.notes()).isEmpty();
        assertThat(cluster.database().count("tockwork_jobs")).isEqualTo(1);
        gate.open();

        assertThat(cluster.awaitFinished(id)).containsExactly(DONE);
        assertThat(cluster.notes()).containsExactly("parent");
        assertThat(children.await(1)).hasSize(1);
    }

    @StoreTest(bothStyles = true)
    void onlyDoneCommits(Cluster cluster) {
        AtomicInteger runs = new AtomicInteger();
        cluster.node()
                .handleInTransaction(TEXT.retry(promptly(5)), (text, run, notes) -> {
                    int number = runs.incrementAndGet();
                    notes.write("run " + number);
                    run.client().enqueue(NUMBER.with(number));
                    return switch (number) {
                        case 1 -> throw new IOException("boom");
                        case 2 -> Outcome.snooze(Duration.ZERO);
                        case 3 -> Outcome.giveUp(notes.execute("SELECT * FROM no_such_table"));
                        case 4 -> Outcome.giveUp("no");
                        default -> Outcome.done();
                    };
                })
                .start();

        long id = cluster.enqueue(TEXT.with("a"));
        cluster.awaitState(id, State.FAILED);
        cluster.client().retry(id);

        assertThat(cluster.awaitFinished(id)).containsExactly(FAILED, SNOOZED, FAILED, FAILED, DONE);
        assertThat(cluster.notes()).containsExactly("run 5");
        assertThat(cluster.database().column("SELECT payload FROM tockwork_jobs"))
                .containsExactly("5");
    }

    @StoreTest(bothStyles = true)
    void timeoutRollsBack(Cluster cluster) {
        Gate gate = cluster.gate();
        Node node = cluster.node()
                .handleInTransaction(TEXT.timeout(Duration.ofMillis(500)).retry(Retry.none()), (text, run, notes) -> {
                    notes.write(text);
                    return gate.pass();
                })
                .start();

        cluster.awaitState(cluster.enqueue(TEXT.with("a")), State.FAILED);

        node.close();
        assertThat(cluster.notes()).isEmpty();
        eventually(() -> assertThat(node.pool().borrowed()).isZero());
    }

    @StoreTest
    void handlerThatReturnsDoneWhenItIsStoppedCommitsNothing(Cluster cluster) {
        Node node = cluster.node()
                .handleInTransaction(TEXT.timeout(Duration.ofMillis(500)).retry(Retry.none()), (text, run, notes) -> {
                    notes.write(text);
                    // The interrupt wakes it before its connection can be broken.
                    while (!run.isCancelled()) {
                        LockSupport.park();
                    }
                    return Outcome.done();
                })
                .start();

        cluster.awaitState(cluster.enqueue(TEXT.with("half")), State.FAILED);

        node.close();
        assertThat(cluster.notes()).isEmpty();
    }

    @StoreTest
    void hungHandlerLosesItsTransactionAndItsLocks(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.database().execute("CREATE UNIQUE INDEX one_note ON notes (note)");
        long id = cluster.enqueue(TEXT.with("a"));
        Node node = cluster.node()
                .handleInTransaction(TEXT.timeout(Duration.ofSeconds(2)).retry(promptly(5)), (text, run, notes) -> {
                    notes.write(text);
                    return run.attempt() == 1 ? gate.passIgnoringInterrupts() : Outcome.done();
                })
                .start();

        assertThat(cluster.awaitFinished(id)).startsWith(FAILED).endsWith(DONE);

        gate.open();
        eventually(() -> assertThat(node.status().hung()).isZero());
        assertThat(cluster.notes()).containsExactly("a");
    }

    @StoreTest(bothStyles = true)
    void eachWriteTakesEffectOnceOnTwoNodes(Cluster cluster) {
        race(
                2,
                i -> cluster.node()
                        .handleInTransaction(NUMBER.retry(promptly(1)), (n, run, notes) -> {
                            notes.write(n.toString());
                            return n % 5 == 0 && run.attempt() == 1
                                    ? failing("boom").handle(n, run)
                                    : Outcome.done();
                        })
                        .start());

        cluster.client().enqueueAll(jobs(50, NUMBER::with));

        cluster.awaitNoJobs();
        assertThat(cluster.notes()).map(Integer::valueOf).containsExactlyInAnyOrderElementsOf(numbers(50));
    }

    @StoreTest
    void handlerMayReplaceItsOwnKey(Cluster cluster) {
        cluster.node()
                .handleInTransaction(NUMBER, (n, run, notes) -> {
                    notes.write(n.toString());
                    if (n < 3) {
                        run.client().enqueue(NUMBER.with(n + 1).replacing("k").exclusion("x"));
                    }
                    return Outcome.done();
                })
                .start();

        cluster.enqueue(NUMBER.with(1).key("k").exclusion("x"));

        cluster.awaitNoJobs();
        assertThat(cluster.notes()).containsExactly("1", "2", "3");
    }

    @StoreTest(on = POSTGRES)
    void commitThatTheDatabaseRefusesIsAFailedRun(Cluster cluster) {
        cluster.database()
                .execute("ALTER TABLE notes ADD CONSTRAINT one_note UNIQUE (note) DEFERRABLE INITIALLY DEFERRED");
        cluster.node()
                .handleInTransaction(TEXT.retry(promptly(1)), (text, run, notes) -> {
                    notes.write(text);
                    notes.write(text);
                    return Outcome.done();
                })
                .start();

        long id = cluster.enqueue(TEXT.with("a"));

        assertThat(cluster.awaitState(id, State.FAILED).error()).contains("one_note");
        assertThat(cluster.results(id)).containsExactly(FAILED, FAILED);
    }

    @StoreTest(on = POSTGRES)
    void doneAfterASwallowedSqlErrorIsAFailedRun(Cluster cluster) {
        cluster.node()
                .handleInTransaction(TEXT.retry(Retry.none()), (text, run, notes) -> {
                    notes.write(text);
                    assertThatThrownBy(() -> notes.execute("SELECT 1 / 0")).hasMessageContaining("zero");
                    return Outcome.done();
                })
                .start();

        cluster.awaitState(cluster.enqueue(TEXT.with("a")), State.FAILED);

        assertThat(cluster.notes()).isEmpty();
    }

    @StoreTest(except = SQLITE, bothStyles = true)
    void writesRollBackIfTheClaimIsNoLongerCurrent(Cluster cluster) {
        Gate gate = cluster.gate();
        Node node = cluster.node()
                .handleInTransaction(TEXT, (text, run, notes) -> {
                    notes.write("token " + run.token());
                    return gate.pass();
                })
                .start();
        long id = cluster.enqueue(TEXT.with("a"));
        gate.awaitArrivals(1);

        // What the node would find had another claimed and released the job behind its back.
        cluster.database().execute("UPDATE tockwork_jobs SET owner = NULL, token = 100, due_at = due_at * 2");
        gate.open();

        eventually(() -> assertThat(node.status().running()).isZero());
        cluster.client().reschedule(id, PAST);
        assertThat(cluster.awaitFinished(id)).containsExactly(DONE);
        assertThat(cluster.notes()).singleElement().isNotEqualTo("token 1");
    }

    @StoreTest(except = {SQLITE, H2})
    void writesOfANodeThatWasCutOffRollBackWhenItReturns(Cluster cluster) {
        Gate gate = cluster.gate();
        Node former = cluster.node()
                .unreliable()
                .handleInTransaction(TEXT, (text, run, notes) -> {
                    notes.write("former");
                    return gate.passIgnoringInterrupts();
                })
                .start();
        long id = cluster.enqueue(TEXT.with("a"));
        gate.awaitArrivals(1);

        former.proxy().blackhole();
        Gate second = cluster.gate();
        cluster.node()
                .handleInTransaction(TEXT, (text, run, notes) -> {
                    notes.write("heir");
                    return second.pass();
                })
                .start();
        second.awaitArrivals(1);
        former.reconnect();
        gate.open();
        former.close();
        second.open();

        assertThat(cluster.awaitFinished(id)).containsExactly(LOST, DONE);
        assertThat(cluster.notes()).containsExactly("heir");
    }

    @StoreTest(except = {SQLITE, H2})
    void serverEndsATransactionThatStaysIdle(Cluster cluster) {
        Gate gate = cluster.gate();
        AtomicInteger runs = new AtomicInteger();
        cluster.database().execute("INSERT INTO notes VALUES ('to be locked')");
        cluster.node()
                .store(new StoreSettings(null, null, Duration.ofSeconds(2)))
                .handleInTransaction(TEXT.retry(promptly(5)), (text, run, notes) -> {
                    notes.execute("UPDATE notes SET note = 'locked'");
                    notes.write("run " + runs.incrementAndGet());
                    return gate.pass();
                })
                .start();
        long id = cluster.enqueue(TEXT.with("a"));
        gate.awaitArrivals(1);

        cluster.database().execute("DELETE FROM notes");
        assertThat(cluster.notes()).as("read once the lock is gone").isEmpty();
        gate.open();

        assertThat(cluster.awaitFinished(id)).startsWith(INTERRUPTED).endsWith(DONE);
        assertThat(cluster.notes()).singleElement().isNotEqualTo("run 1");
    }

    @StoreTest(except = SQLITE)
    void jobsAreClaimedOnlyAgainstFreeConnections(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.client().enqueueAll(jobs(10, NUMBER::with));
        cluster.node()
                .with(b -> b.transactionalConcurrency(2))
                .handleInTransaction(NUMBER, (n, run, notes) -> gate.pass())
                .handle(TEXT, succeeding())
                .start();
        gate.awaitArrivals(2);

        cluster.awaitFinished(cluster.enqueue(TEXT.with("plain jobs go on")));

        assertThat(gate.arrivals()).isEqualTo(2);
        assertThat(cluster.database().count("tockwork_jobs WHERE owner IS NOT NULL"))
                .isEqualTo(2);
    }

    @StoreTest(
            except = {SQLITE, H2},
            bothStyles = true)
    void brokenConnectionCostsNoRetry(Cluster cluster) {
        AtomicInteger runs = new AtomicInteger();
        AtomicReference<Node> node = new AtomicReference<>();
        node.set(cluster.node()
                .unreliable()
                .handleInTransaction(TEXT.retry(Retry.none()).lease(LONG), (text, run, notes) -> {
                    int number = runs.incrementAndGet();
                    notes.write("run " + number);
                    if (number <= 2) {
                        node.get().proxy().cut();
                    }
                    // The first run meets the break itself, and the second leaves that to the commit.
                    if (number == 1) {
                        notes.write("never");
                    }
                    return Outcome.done();
                })
                .start());

        long id = cluster.enqueue(TEXT.with("a"));

        assertThat(cluster.awaitFinished(id)).containsExactly(INTERRUPTED, INTERRUPTED, DONE);
        assertThat(cluster.notes()).containsExactly("run 3");
    }

    @StoreTest(on = POSTGRES)
    void jobThatAlwaysBreaksItsConnectionFailsInTheEnd(Cluster cluster) {
        cluster.node()
                .handleInTransaction(
                        TEXT.retry(Retry.none()),
                        (text, run, notes) ->
                                Outcome.done(notes.execute("SELECT pg_terminate_backend(pg_backend_pid())")))
                .start();

        long id = cluster.enqueue(TEXT.with("a"));

        cluster.awaitState(id, State.FAILED);
        assertThat(cluster.results(id)).containsExactly(INTERRUPTED, INTERRUPTED, INTERRUPTED, FAILED);
    }

    @StoreTest(on = POSTGRES)
    void connectionThatHasBecomeReadOnlyIsDroppedBeforeAHandlerGetsIt(Cluster cluster) {
        Node node = cluster.node()
                .pool(3, true)
                .handleInTransaction(TEXT.retry(Retry.none()), (text, run, notes) -> {
                    notes.write(text);
                    return Outcome.done();
                })
                .start();
        try (Pool.Session spare = node.pool().begin()) {
            spare.execute("SET default_transaction_read_only = on");
            spare.commit();
        }

        long id = cluster.enqueue(TEXT.with("a"));

        assertThat(cluster.awaitFinished(id)).containsExactly(DONE);
    }
}
