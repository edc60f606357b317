package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.suite.fixture.Database.Kind.SQLITE;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.taking;
import static dev.tockwork.suite.fixture.Waits.race;
import static dev.tockwork.suite.fixture.Waits.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Outcome;
import dev.tockwork.Retry;
import dev.tockwork.suite.fixture.Caller;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;

class SqliteTest {
    @StoreTest(on = SQLITE)
    void fileIsInWalModeWithDurableCommits(Cluster cluster) {
        cluster.node()
                .handleInTransaction(TEXT, (text, run, notes) -> {
                    notes.write(notes.execute("PRAGMA journal_mode") + ", synchronous "
                            + notes.execute("PRAGMA synchronous"));
                    return Outcome.done();
                })
                .start();

        cluster.awaitFinished(cluster.enqueue(TEXT.with("a")));

        assertThat(cluster.notes()).containsExactly("wal, synchronous 2");
    }

    @StoreTest(on = SQLITE)
    void writerThatHoldsTheFileForLongerThanALeaseCostsNoJobItsRun(Cluster cluster) {
        Gate gate = cluster.gate();
        race(2, i -> cluster.node().handle(TEXT, (text, run) -> gate.pass()).start());
        long id = cluster.enqueue(TEXT.with("a"));
        gate.awaitArrivals(1);
        Caller caller = cluster.begin();

        caller.write("takes the write lock");
        throughout(Duration.ofSeconds(8), () -> assertThat(gate.interrupts()).isZero());
        caller.commit();

        throughout(Duration.ofSeconds(2), () -> assertThat(gate.arrivals()).isEqualTo(1));
        gate.open();
        assertThat(cluster.awaitFinished(id)).containsExactly(DONE);
    }

    @StoreTest(on = SQLITE)
    void transactionalHandlerThatOutlastsALeaseCommits(Cluster cluster) {
        cluster.node()
                .handleInTransaction(TEXT, (text, run, notes) -> {
                    notes.write(text);
                    return taking(7_000).handle(text, run);
                })
                .start();

        assertThat(cluster.awaitFinished(cluster.enqueue(TEXT.with("a")))).containsExactly(DONE);
    }

    @StoreTest(on = SQLITE)
    void transactionalHandlerThatReadsBeforeItWritesIsNotOvertaken(Cluster cluster) {
        cluster.node()
                .handleInTransaction(TEXT.retry(Retry.none()), (text, run, notes) -> {
                    String count = notes.execute("SELECT count(*) FROM notes");
                    // Long enough for a renewal, which would make a deferred transaction's snapshot stale.
                    Thread.sleep(1_500);
                    notes.write(count);
                    return Outcome.done();
                })
                .start();

        assertThat(cluster.awaitFinished(cluster.enqueue(TEXT.with("a")))).containsExactly(DONE);
    }
}
