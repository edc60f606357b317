package dev.tockwork.suite;

import static dev.tockwork.Operations.await;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.PAST;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.failing;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tockwork.Change;
import dev.tockwork.Enqueued;
import dev.tockwork.Job;
import dev.tockwork.JobType;
import dev.tockwork.Limit;
import dev.tockwork.NodeFilter;
import dev.tockwork.Operations;
import dev.tockwork.Outcome;
import dev.tockwork.Reason;
import dev.tockwork.Reason.Kind;
import dev.tockwork.Retry;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import dev.tockwork.Tockwork;
import dev.tockwork.Workflow;
import dev.tockwork.suite.fixture.Caller;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Database;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.StoreTest;
import dev.tockwork.suite.fixture.Waits;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

class ExplainTest {
    @StoreTest(on = Database.Kind.POSTGRES)
    void progressThatMeetsALockIsStoredLater(Cluster cluster) {
        Gate before = cluster.gate();
        Gate after = cluster.gate();
        Operations operations = cluster.node()
                .handle(TEXT, (text, run) -> {
                    before.pass();
                    run.progress(0.5, "once");
                    return after.pass();
                })
                .start()
                .tockwork()
                .operations();
        long id = cluster.enqueue(TEXT.with("").key("k"));
        before.awaitArrivals(1);
        try (Caller caller = cluster.begin()) {
            caller.client().enqueue(TEXT.with("").key("k"));
            before.open();
            Waits.throughout(
                    Duration.ofSeconds(2),
                    () -> assertThat(cluster.job(id).progress()).isNull());
            caller.commit();
        }

        eventually(() -> assertThat(await(operations.job(id)).orElseThrow().progressNote())
                .isEqualTo("once"));
    }

    @StoreTest
    void standbyTheLimitInTheCodeAndAComingExpiryAreNamed(Cluster cluster) {
        Gate gate = cluster.gate();
        JobType<Void> single = JobType.of("single").limit(Limit.none().concurrency(1));
        Tockwork tockwork = cluster.node()
                .handle(single, (none, run) -> gate.pass())
                .start()
                .tockwork();
        Operations operations = tockwork.operations();
        tockwork.enqueue(single.job());
        gate.awaitArrivals(1);
        tockwork.limits().set("single", Limit.none().concurrency(5));
        tockwork.limits().clear("single");
        long held = tockwork.enqueue(single.job()).id();
        only(operations, held, Kind.CONCURRENCY_LIMIT);
        long late = tockwork.enqueue(single.job().at(FUTURE).expiresAt(FUTURE.minus(LONG)))
                .id();
        assertThat(await(operations.explain(late)))
                .extracting(Reason::kind)
                .containsExactly(Kind.EXPIRED, Kind.NOT_YET_DUE);

        tockwork.standby();
        gate.open();
        assertThat(only(operations, held, Kind.NO_HANDLER).text()).contains("standby");
        assertThat(await(operations.nodes(NodeFilter.all().type("single"), null, 1))
                        .items())
                .isEmpty();
        tockwork.start();
        only(operations, held, Kind.FINISHED);
        assertThat(await(operations.nodes(NodeFilter.all().type("single").live(true), null, 1))
                        .items())
                .hasSize(1);
    }

    @StoreTest
    void eachHindranceOfAJobIsNamed(Cluster cluster) {
        Gate gate = cluster.gate();
        JobType<Void> single = JobType.of("single").limit(Limit.none().concurrency(1));
        JobType<Void> hourly = JobType.of("hourly").limit(Limit.none().rate(1, LONG));
        JobType<Void> flaky = JobType.of("flaky").retry(Retry.times(1).backoff(LONG, LONG));
        Tockwork tockwork = cluster.node()
                .named("worker")
                .handle(single, (none, run) -> gate.pass())
                .handle(hourly, succeeding())
                .handle(flaky, failing("try later"))
                .handle(
                        TEXT,
                        (text, run) -> text.equals("bad") ? Outcome.giveUp("No luck\nat all") : Outcome.done(text))
                .start()
                .tockwork();
        Operations operations = tockwork.operations();
        Function<Job<?>, Long> enqueue = job -> tockwork.enqueue(job).id();

        long running = enqueue.apply(single.job().exclusion("x"));
        long done = enqueue.apply(hourly.job());
        gate.awaitArrivals(1);
        cluster.awaitFinished(done);
        long failed = enqueue.apply(TEXT.with("bad"));
        assertThat(only(operations, running, Kind.RUNNING).name()).isEqualTo("worker");
        assertThat(only(operations, done, Kind.FINISHED).text()).endsWith("is 'done'.");
        assertThat(only(operations, failed, Kind.FAILED).text()).endsWith(": No luck");
        assertThat(only(operations, enqueue.apply(single.job()), Kind.CONCURRENCY_LIMIT)
                        .text())
                .isEqualTo("Type 'single' is at its limit of 1 running at once.");
        assertThat(only(operations, enqueue.apply(hourly.job()), Kind.RATE_LIMIT)
                        .at())
                .isAfter(Instant.now().plus(LONG.dividedBy(2)));
        assertThat(only(operations, enqueue.apply(TEXT.with("").exclusion("x")), Kind.WAITING_FOR_KEY))
                .extracting(Reason::name, Reason::jobId)
                .containsExactly("x", running);
        assertThat(only(operations, enqueue.apply(TEXT.with("").at(FUTURE)), Kind.NOT_YET_DUE)
                        .at())
                .isEqualTo(FUTURE);
        assertThat(only(operations, enqueue.apply(NUMBER.with(1)), Kind.NO_HANDLER)
                        .name())
                .isEqualTo("number");
        assertThat(only(operations, enqueue.apply(TEXT.with("").tag("gpu")), Kind.NO_NODE_WITH_TAG)
                        .name())
                .isEqualTo("gpu");
        assertThat(only(operations, enqueue.apply(TEXT.with("").waitFor(failed)), Kind.PARENT_FAILED)
                        .jobId())
                .isEqualTo(failed);
        only(operations, enqueue.apply(TEXT.with("").expiresAt(PAST)), Kind.EXPIRED);
        only(operations, -1, Kind.NOT_FOUND);
        long retrying = enqueue.apply(flaky.job());
        assertThat(only(operations, retrying, Kind.BACKING_OFF).at())
                .isEqualTo(cluster.job(retrying).dueAt());

        Map<String, Enqueued> steps = tockwork.enqueueWorkflow(new Workflow()
                .step("first", TEXT.with("one"))
                .step("join", TEXT.with("").waitFor(running), "first"));
        long join = steps.get("join").id();
        assertThat(only(operations, join, Kind.WAITING_FOR_JOB).text())
                .isEqualTo("It waits for job " + running + " (single) to finish.");
        assertThat(Pages.<Operations.Dependency>all(cursor -> operations.parents(join, cursor, 1)))
                .extracting(Operations.Dependency::id, Operations.Dependency::met, Operations.Dependency::result)
                .containsExactly(
                        tuple(running, false, null), tuple(steps.get("first").id(), true, "\"one\""));

        await(operations.as("alice").pauseType("text"));
        long paused = enqueue.apply(TEXT.with(""));
        assertThat(only(operations, paused, Kind.PAUSED).text()).startsWith("Type 'text' was paused by alice at ");
        await(operations.resumeType("text"));
        only(operations, paused, Kind.FINISHED);
    }

    @StoreTest
    void aScheduleSaysWhoPausedItAndWhatHoldsItsFiring(Cluster cluster) {
        Tockwork tockwork = cluster.node().build().tockwork();
        Operations operations = tockwork.operations();
        Function<String, List<Reason>> explain = name -> await(operations.explainSchedule(name));
        Schedule schedule = Schedule.of("s", Timing.every(LONG), NUMBER.with(1)).start(FUTURE);
        tockwork.schedules().put(schedule);
        assertThat(explain.apply("s")).extracting(Reason::kind).containsExactly(Kind.NO_HANDLER, Kind.NOT_YET_DUE);

        await(operations.as("alice").pauseSchedule("s"));
        await(operations.as("bob").pauseSchedule("s"));
        tockwork.schedules().put(schedule.group("edited"));
        assertThat(explain.apply("s"))
                .containsExactly(new Reason(Kind.PAUSED, "The schedule was paused by alice.", "alice", null, null));
        await(operations.resumeSchedule("s"));
        tockwork.schedules().pause("s");
        tockwork.schedules().put(schedule.enabled(false));
        assertThat(explain.apply("s"))
                .extracting(Reason::kind, Reason::name)
                .containsExactly(tuple(Kind.DISABLED, null), tuple(Kind.PAUSED, null));

        tockwork.schedules()
                .put(Schedule.of("over", Timing.every(LONG), NUMBER.with(1)).end(PAST));
        assertThat(explain.apply("over")).extracting(Reason::kind).containsExactly(Kind.FINISHED);
        cluster.database().execute("UPDATE tockwork_schedules SET orphaned = TRUE WHERE name = 'over'");
        assertThat(explain.apply("over")).extracting(Reason::kind).containsExactly(Kind.ORPHANED);
        assertThat(explain.apply("none")).extracting(Reason::kind).containsExactly(Kind.NOT_FOUND);
        assertThat(await(operations.pauseSchedule("none"))).isEqualTo(Change.NOT_FOUND);
        assertThat(Pages.<Operations.Action>all(cursor -> operations.actions(cursor, 2)))
                .extracting(Operations.Action::who, Operations.Action::action, Operations.Action::target)
                .containsExactly(
                        tuple("application", "resume", "schedule s"),
                        tuple("bob", "pause", "schedule s"),
                        tuple("alice", "pause", "schedule s"));
    }

    @StoreTest
    void aJobOnASilentNodeSaysWhenItCanBeTakenBack(Cluster cluster) {
        Gate gate = cluster.gate();
        Node node = cluster.node()
                .named("worker")
                .concurrency(1)
                .unreliable()
                .handle(TEXT, (text, run) -> gate.passIgnoringInterrupts())
                .start();
        Operations operations = cluster.node().build().tockwork().operations();
        long id = cluster.enqueue(TEXT.with("first"));
        gate.awaitArrivals(1);
        only(operations, cluster.enqueue(TEXT.with("second")), Kind.QUEUED);
        node.disconnect();
        await(operations.cancel(List.of(id)));

        eventually(() -> assertThat(await(operations.explain(id)))
                .extracting(Reason::kind, Reason::name)
                .containsExactly(tuple(Kind.CANCELLING, "worker"), tuple(Kind.NODE_SILENT, "worker")));
    }

    /** Waits until this is the job's one reason. */
    private static Reason only(Operations operations, long id, Kind kind) {
        List<Reason> reasons = new ArrayList<>();
        eventually(() -> {
            reasons.clear();
            reasons.addAll(await(operations.explain(id)));
            assertThat(reasons).extracting(Reason::kind).containsExactly(kind);
        });
        return reasons.get(0);
    }
}
