package dev.tockwork.suite;

import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Limit;
import dev.tockwork.Outcome;
import dev.tockwork.Run;
import dev.tockwork.RunInfo.Result;
import dev.tockwork.Tockwork;
import dev.tockwork.spi.Adapter;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Ledger;
import dev.tockwork.spi.Stages;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.StoreTest;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;

class AdapterTest {
    /** Starts every job, and notes what it is told. */
    private static final class Noting implements Adapter<String> {
        final List<String> events = new CopyOnWriteArrayList<>();
        volatile Runnable whileAdmitting = () -> {};
        Ledger.Access access;

        long add(long dueAt) {
            return Stages.await(
                            access.edit(null, ledger -> ledger.add(List.of(new Ledger.Pending("k", dueAt, "1", null)))))
                    .get(0);
        }

        @Override
        public String type() {
            return "adapted";
        }

        @Override
        public void attach(Ledger.Access access) {
            this.access = access;
        }

        @Override
        public boolean serves(String tag) {
            return false;
        }

        @Override
        public boolean repeatable(String payload) {
            return false;
        }

        @Override
        public CompletableFuture<List<Decision<String>>> admit(Ledger ledger, List<JobRow> jobs) {
            jobs.forEach(job -> events.add(job.cancelled ? "admit cancelled" : "admit"));
            return CompletableFuture.runAsync(whileAdmitting, task -> new Thread(task).start())
                    .thenApply(_ -> jobs.stream()
                            .<Decision<String>>map(job -> new Decision.Start<>(job.payload))
                            .toList());
        }

        @Override
        public CompletionStage<Outcome> run(String prepared, Run run) {
            events.add("run " + prepared);
            return Stages.of(Outcome.done());
        }

        @Override
        public CompletableFuture<Set<Long>> end(Ledger ledger, List<Ended<String>> jobs) {
            jobs.forEach(job -> events.add(job.finished() ? "finished" : "back"));
            return Stages.of(Set.of());
        }
    }

    @StoreTest
    void jobThatIsRecalledDuringItsAdmissionIsReportedAndSpendsNoPermit(Cluster cluster) {
        Noting adapter = new Noting();
        Tockwork node =
                cluster.node().with(builder -> builder.adapter(adapter)).build().tockwork();
        node.limits().set("adapted", Limit.none().rate(1, LONG));
        node.start();
        adapter.whileAdmitting = node::standby;
        long id = adapter.add(0);
        eventually(() -> assertThat(adapter.events).startsWith("admit").contains("back"));

        adapter.whileAdmitting = () -> {};
        node.start();

        assertThat(cluster.awaitFinished(id)).containsExactly(Result.DONE);
        assertThat(adapter.events).containsOnlyOnce("run 1").endsWith("finished");
    }

    @StoreTest
    void cancelledJobIsShownToItsAdapterAndNotRun(Cluster cluster) {
        Noting adapter = new Noting();
        cluster.node().with(builder -> builder.adapter(adapter)).start();
        long id = adapter.add(Long.MAX_VALUE / 2000);

        cluster.client().cancel(id);

        assertThat(cluster.awaitFinished(id)).containsExactly(Result.CANCELLED);
        assertThat(adapter.events).containsOnly("admit cancelled");
    }
}
