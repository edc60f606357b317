package dev.tockwork.suite;

import static dev.tockwork.Operations.await;
import static dev.tockwork.suite.fixture.Database.Kind.POSTGRES;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tockwork.Change;
import dev.tockwork.JobFilter;
import dev.tockwork.JobInfo.State;
import dev.tockwork.Operations;
import dev.tockwork.RunInfo.Result;
import dev.tockwork.Schedule;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.Timing;
import dev.tockwork.Tockwork;
import dev.tockwork.suite.fixture.Caller;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.StoreTest;
import dev.tockwork.suite.fixture.Waits;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Function;

class BulkChangeTest {
    private static final JobFilter JOBS = JobFilter.all();

    @StoreTest(on = POSTGRES)
    void aJobThatChangesAfterItWasListedIsSpared(Cluster cluster) throws Exception {
        Operations operations = cluster.node().build().tockwork().operations();
        long id = cluster.enqueue(TEXT.with("customer-7").key("k"));
        try (Caller caller = cluster.begin()) {
            caller.client().enqueue(TEXT.with("customer-8").replacing("k"));
            Future<Operations.Bulk> cancel =
                    Waits.inBackground(() -> await(operations.cancel(JOBS.search("customer-7"))));
            Waits.eventually(() -> assertThat(cluster.database().lockWaits()).isPositive());
            caller.commit();

            assertThat(cancel.get().results()).isEqualTo(Map.of(Change.WRONG_STATE, 1L));
        }
        assertThat(cluster.job(id).payload()).contains("customer-8");
    }

    @StoreTest(on = POSTGRES)
    void cancellingByFilterDropsTheFollowUpOfACancelledJob(Cluster cluster) {
        Gate gate = cluster.gate();
        Tockwork tockwork = cluster.node()
                .handle(TEXT, (text, run) -> gate.passIgnoringInterrupts())
                .start()
                .tockwork();
        long id = tockwork.enqueue(TEXT.with("first").key("k")).id();
        gate.awaitArrivals(1);
        tockwork.cancel(id);
        tockwork.enqueue(TEXT.with("follow-up").key("k"));

        assertThat(await(tockwork.operations().cancel(JOBS.type("text"))).changed())
                .isEqualTo(1);

        gate.open();
        cluster.awaitNoJobs();
        assertThat(gate.arrivals()).isEqualTo(1);
    }

    @StoreTest
    void aGroupOfFailuresIsRetriedOrDiscardedAndWhoDidItIsRecorded(Cluster cluster) {
        Tockwork tockwork = cluster.node().build().tockwork();
        Operations operations = tockwork.operations();
        Function<String, Long> fail = error -> {
            long id = tockwork.enqueue(TEXT.with("").key("k")).id();
            cluster.database()
                    .execute("UPDATE tockwork_jobs SET state = 'failed', error = '" + error + "' WHERE id = " + id);
            return id;
        };
        tockwork.enqueueAll(jobs(510, i -> NUMBER.with(i)));
        cluster.database().execute("UPDATE tockwork_jobs SET state = 'failed', error = 'Timeout after 30s'");
        long older = fail.apply("Order 17 (4f9a0c) is gone\nat Here");
        long newer = fail.apply("Order 2048 (1b) is gone\nat There");
        long other = fail.apply("Disk full");

        List<Operations.FailureGroup> groups = await(operations.failures());
        assertThat(groups)
                .extracting(
                        Operations.FailureGroup::type, Operations.FailureGroup::error, Operations.FailureGroup::count)
                .containsExactly(
                        tuple("number", "Timeout after #s", 510L),
                        tuple("text", "Order # (#) is gone", 2L),
                        tuple("text", "Disk full", 1L));
        assertThat(groups.get(1).newest().id()).isEqualTo(newer);

        assertThat(await(operations.as("alice").retry(groups.get(0).filter())).results())
                .isEqualTo(Map.of(Change.APPLIED, 510L));
        assertThat(await(operations.as("bob").retry(groups.get(1).filter())).results())
                .isEqualTo(Map.of(Change.APPLIED, 1L, Change.KEY_TAKEN, 1L));
        assertThat(await(operations.as("carol").discard(List.of(older, other, other, -1L)))
                        .results())
                .isEqualTo(Map.of(Change.APPLIED, 1L, Change.WRONG_STATE, 1L, Change.NOT_FOUND, 1L));
        assertThat(Pages.ids(operations, JOBS.state(State.FAILED))).containsExactly(newer);
        assertThat(await(operations.discard(JOBS)).changed()).isEqualTo(1);
        assertThat(await(operations.discard(JOBS)).changed()).isZero();
        assertThat(cluster.database().count("tockwork_jobs WHERE state = 'ready'"))
                .isEqualTo(511);
        assertThatThrownBy(() -> await(operations.discard(JOBS.state(State.READY))))
                .hasMessage("Cannot discard jobs that are ready: only failed ones");
        assertThat(await(operations.actions(null, 10)).items())
                .extracting(
                        Operations.Action::who,
                        Operations.Action::action,
                        Operations.Action::target,
                        Operations.Action::count)
                .containsExactly(
                        tuple("application", "discard", "all jobs", 1L),
                        tuple("carol", "discard", "jobs -1, " + older + ", " + other, 1L),
                        tuple("bob", "retry", "jobs with state 'failed', type 'text', error 'Order # (#) is gone'", 1L),
                        tuple(
                                "alice",
                                "retry",
                                "jobs with state 'failed', type 'number', error 'Timeout after #s'",
                                510L));

        cluster.database().execute("DELETE FROM tockwork_settings WHERE name = 'actions'");
        cluster.database().execute("INSERT INTO tockwork_settings (name, value) VALUES ('actions', '10000')");
        await(operations.record("note\0", "x".repeat(100_000)));
        assertThat(await(operations.actions(null, 10)).items())
                .as("the first action has made room")
                .extracting(Operations.Action::who, action -> action.target().length() <= 500)
                .hasSize(4)
                .doesNotContain(tuple("alice", true))
                .startsWith(tuple("application", true));
    }

    @StoreTest
    void cancellingATypeReachesEveryStateAndNodeButNotTheNextFiring(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.node().handle(TEXT, (text, run) -> gate.pass()).start();
        Tockwork tockwork = cluster.node().build().tockwork();
        long running = tockwork.enqueue(TEXT.with("running").exclusion("x")).id();
        gate.awaitArrivals(1);
        tockwork.enqueueAll(jobs(4, i -> TEXT.with("waiting").exclusion("x")));
        tockwork.enqueue(TEXT.with("blocked").waitFor(running));
        tockwork.schedules()
                .put(Schedule.of("s", Timing.every(LONG), TEXT.with("firing")).start(FUTURE));
        long bystander = tockwork.enqueue(NUMBER.with(1)).id();

        assertThat(await(tockwork.operations().cancel(JOBS.type("text"))).changed())
                .isEqualTo(7);

        assertThat(cluster.awaitFinished(running)).containsExactly(Result.CANCELLED);
        ScheduleInfo schedule = tockwork.schedules().find("s").orElseThrow();
        assertThat(schedule.nextAt()).isEqualTo(FUTURE.plus(LONG));
        cluster.awaitJobsLeft(2);
        assertThat(Pages.ids(tockwork.operations(), JOBS)).containsExactly(schedule.jobId(), bystander);
        assertThat(gate.arrivals()).isEqualTo(1);
    }
}
