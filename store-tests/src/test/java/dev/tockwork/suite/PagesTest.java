package dev.tockwork.suite;

import static dev.tockwork.Operations.await;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.PAST;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tockwork.Activity;
import dev.tockwork.Calendar;
import dev.tockwork.Cron;
import dev.tockwork.Enqueued;
import dev.tockwork.JobFilter;
import dev.tockwork.JobInfo.State;
import dev.tockwork.JobSummary;
import dev.tockwork.JobType;
import dev.tockwork.Missed;
import dev.tockwork.NodeInfo;
import dev.tockwork.Operations;
import dev.tockwork.Outcome;
import dev.tockwork.Overlap;
import dev.tockwork.Page;
import dev.tockwork.RunFilter;
import dev.tockwork.RunInfo;
import dev.tockwork.RunInfo.Result;
import dev.tockwork.Schedule;
import dev.tockwork.ScheduleFilter;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.Schedules;
import dev.tockwork.StoredSchedule;
import dev.tockwork.Timing;
import dev.tockwork.Tockwork;
import dev.tockwork.spi.Micros;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

class PagesTest {
    private static final JobFilter JOBS = JobFilter.all();
    private static final RunFilter RUNS = RunFilter.all();

    @StoreTest
    void everyFilterFindsExactlyItsJobs(Cluster cluster) {
        Gate gate = cluster.gate();
        Tockwork tockwork = cluster.node()
                .named("worker")
                .handle(TEXT, (text, run) -> {
                    run.progress(0.5, "half way");
                    return text.startsWith("fail") ? Outcome.giveUp("No luck with " + text) : gate.pass();
                })
                .start()
                .tockwork();
        Operations operations = tockwork.operations();
        long failed = cluster.awaitState(
                        tockwork.enqueue(TEXT.with("fail").key("k")).id(), State.FAILED)
                .id();
        long running = tockwork.enqueue(TEXT.with("run").exclusion("x")).id();
        gate.awaitArrivals(1);
        List<Long> waiting =
                ids(tockwork.enqueueAll(jobs(3, i -> TEXT.with("wait").exclusion("x"))));
        waiting.forEach(id -> cluster.awaitState(id, State.WAITING));
        List<Long> blocked =
                ids(tockwork.enqueueAll(jobs(5, i -> (i < 3 ? NUMBER.with(i) : TEXT.with("child")).waitFor(running))));
        long keyed = tockwork.enqueue(
                        TEXT.with("Grüße 100%_ " + "x".repeat(2000)).key("k").at(FUTURE))
                .id();
        List<Long> queue = ids(tockwork.enqueueAll(List.of(
                NUMBER.with(0).at(FUTURE).priority(-1),
                NUMBER.with(1).at(PAST),
                NUMBER.with(2).at(FUTURE),
                NUMBER.with(3).at(FUTURE),
                NUMBER.with(4).at(PAST).priority(5),
                NUMBER.with(5).tag("gpu"))));
        tockwork.schedules()
                .put(Schedule.of("later", Timing.every(LONG), JobType.of("tick").job())
                        .start(FUTURE));
        long firing = tockwork.schedules().find("later").orElseThrow().jobId();

        assertThat(Pages.ids(operations, JOBS)).hasSize(18).isSortedAccordingTo(Comparator.reverseOrder());
        assertThat(Pages.ids(operations, JOBS.state(State.CLAIMED))).containsExactly(running);
        assertThat(Pages.ids(operations, JOBS.state(State.FAILED))).containsExactly(failed);
        assertThat(Pages.ids(operations, JOBS.state(State.WAITING))).containsExactlyInAnyOrderElementsOf(waiting);
        assertThat(Pages.ids(operations, JOBS.state(State.BLOCKED))).containsExactlyInAnyOrderElementsOf(blocked);
        assertThat(Pages.ids(operations, JOBS.state(State.READY))).hasSize(8).doesNotContain(running);
        assertThat(Pages.ids(operations, JOBS.state(State.READY).type("number")))
                .isEqualTo(queue);
        assertThat(Pages.ids(operations, JOBS.type("number")))
                .hasSize(9)
                .containsAll(queue)
                .containsAll(blocked.subList(0, 3));
        assertThat(Pages.ids(operations, JOBS.type("text"))).hasSize(8).doesNotHaveDuplicates();
        assertThat(Pages.ids(operations, JOBS.type("text").key("k"))).containsExactly(keyed, failed);
        assertThat(Pages.ids(operations, JOBS.key("k"))).containsExactly(keyed, failed);
        assertThat(Pages.ids(operations, JOBS.type("text").key("K"))).isEmpty();
        assertThat(Pages.ids(operations, JOBS.schedule("later"))).containsExactly(firing);
        assertThat(Pages.ids(operations, JOBS.search("GRÜßE 100%_"))).containsExactly(keyed);
        assertThat(Pages.ids(operations, JOBS.search("no luck"))).containsExactly(failed);
        assertThat(Pages.ids(operations, JOBS.search("%'%"))).isEmpty();

        assertThat(await(operations.job(keyed)).orElseThrow().payload())
                .hasSize(1000)
                .startsWith("\"Grüße");
        eventually(() -> assertThat(await(operations.job(running)).orElseThrow())
                .extracting(JobSummary::node, JobSummary::progress, JobSummary::progressNote)
                .containsExactly("worker", 0.5, "half way"));
        assertThat(Pages.<NodeInfo>all(cursor -> operations.nodes(cursor, 1)))
                .extracting(NodeInfo::name, NodeInfo::types, NodeInfo::jobs)
                .containsExactly(tuple("worker", List.of("text"), 1L));
        assertThat(Pages.<Operations.Dependency>all(cursor -> operations.dependants(running, cursor, 2)))
                .extracting(edge -> edge.job().id())
                .isEqualTo(blocked);

        for (String cursor : List.of("", "not a cursor", "bnVsbA", "eyJsZWciOjl9", "x".repeat(100_000))) {
            assertThatThrownBy(() -> await(operations.jobs(JOBS, cursor, 1)))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("cursor");
        }
        assertThatThrownBy(() -> await(operations.jobs(JOBS, null, 1001)))
                .hasMessageContaining("limit must be from 1 to 1000");
    }

    @StoreTest
    void aLongHistoryIsReadInBoundedStepsAndByTime(Cluster cluster) {
        Operations operations = cluster.node().build().tockwork().operations();
        Instant start = Instant.now().minusSeconds(1100).truncatedTo(ChronoUnit.SECONDS);
        // Ten runs a second for 1,000 seconds, each a second late. One in 2,500 failed.
        cluster.database().execute("""
                INSERT INTO tockwork_runs (job_id, type, attempt, result, due_at, started_at, ended_at, schedule)
                SELECT n, CASE WHEN n = 3 THEN 'rare' ELSE 'usual' END, 1,
                       CASE WHEN n %% 2500 = 7 THEN 'failed' ELSE 'done' END,
                       %2$d - 1000000 + n * 100000, %2$d + n * 100000, %2$d + n * 100000, CASE WHEN n %% 4000 = 0 THEN 's' END
                FROM (SELECT n - 1 AS n FROM %1$s) numbers ORDER BY n
                """.formatted(cluster.database().series(10_000), Micros.of(start)));

        Page<RunInfo> first = await(operations.runs(RUNS.type("rare"), null, 10));
        assertThat(first.items()).isEmpty();
        assertThat(await(operations.runs(RUNS.type("rare"), first.next(), 10)).items())
                .extracting(RunInfo::jobId)
                .containsExactly(3L);
        assertThat(jobsOf(operations, RUNS.result(Result.FAILED))).containsExactly(7507L, 5007L, 2507L, 7L);
        assertThat(jobsOf(operations, RUNS.schedule("s"))).containsExactly(8000L, 4000L, 0L);
        assertThat(jobsOf(operations, RUNS.jobId(42L))).containsExactly(42L);
        assertThat(jobsOf(operations, RUNS.from(start.plusSeconds(300)).to(start.plusMillis(300_300))))
                .containsExactly(3002L, 3001L, 3000L);
        assertThat(await(operations.runs(RUNS.to(start.plusSeconds(1)), null, 1))
                        .items())
                .extracting(RunInfo::jobId)
                .containsExactly(9L);

        // The first entry that a bisection looks at was written late.
        cluster.database().execute("UPDATE tockwork_runs SET ended_at = 0 WHERE job_id IN (4999, 5000, 5001)");
        assertThat(jobsOf(operations, RUNS.from(start.plusSeconds(40)).to(start.plusMillis(40_100))))
                .containsExactly(400L);

        Activity all = await(operations.activity(Duration.ofHours(1), 36));
        assertThat(all.sampled()).isTrue();
        assertThat(all.buckets()).hasSize(36);
        assertThat(all.buckets().stream().mapToLong(Activity.Bucket::done).sum())
                .isBetween(9_900L, 10_100L);
        Activity recent = await(operations.activity(Duration.ofSeconds(500), 50));
        assertThat(recent.sampled()).isFalse();
        assertThat(recent.buckets().get(0))
                .extracting(Activity.Bucket::medianLateness, bucket -> bucket.done() + bucket.failed())
                .containsExactly(Duration.ofSeconds(1), 100L);
    }

    @StoreTest
    void schedulesAreListedAndReadBackWhole(Cluster cluster) {
        Tockwork tockwork = cluster.node().build().tockwork();
        Operations operations = tockwork.operations();
        Schedules schedules = tockwork.schedules();
        schedules.putCalendar("never", Calendar.dates(ZoneOffset.UTC, List.of(LocalDate.of(2001, 1, 1))));
        schedules.put(Schedule.of(
                        "a",
                        Cron.unix("30 2 * * *", ZoneId.of("Europe/Berlin")),
                        TEXT.with("hi").priority(3).tag("gpu"))
                .group("Reports")
                .start(FUTURE)
                .maxFirings(9)
                .excluding("never")
                .missed(Missed.skip())
                .overlap(Overlap.QUEUE));
        Stream.of("b", "c", "d").forEach(name -> schedules.put(Schedule.of(name, Timing.every(LONG), NUMBER.with(1))));
        schedules.pause("c");
        schedules.delete("d");
        tockwork.cancel(schedules.find("b").orElseThrow().jobId());

        Function<ScheduleFilter, Stream<String>> names =
                filter -> Pages.<ScheduleInfo>all(cursor -> operations.schedules(filter, cursor, 1)).stream()
                        .map(ScheduleInfo::name);
        assertThat(names.apply(ScheduleFilter.all())).containsExactly("a", "b", "c");
        assertThat(names.apply(ScheduleFilter.all().type("number").state(ScheduleInfo.State.ACTIVE)))
                .containsExactly("b");
        assertThat(names.apply(ScheduleFilter.all().group("Reports"))).containsExactly("a");
        assertThat(names.apply(ScheduleFilter.all().search("rePORT"))).containsExactly("a");
        assertThat(Pages.<String>all(cursor -> operations.calendars(cursor, 1))).containsExactly("never");
        assertThat(await(operations.schedule("a")))
                .contains(new StoredSchedule(
                        schedules.find("a").orElseThrow(),
                        Map.of("kind", "cron", "dialect", "unix", "expression", "30 2 * * *", "zone", "Europe/Berlin"),
                        "\"hi\"",
                        3,
                        null,
                        "gpu",
                        FUTURE,
                        null,
                        9L,
                        Duration.ZERO,
                        List.of("never"),
                        false,
                        Missed.skip(),
                        Overlap.QUEUE,
                        true,
                        null));
        assertThat(await(operations.schedule("d"))).isEmpty();
        assertThat(await(operations.outlooks(List.of("b", "c", "d"), 5, 2)))
                .extracting(
                        Operations.Outlook::schedule,
                        outlook -> outlook.recent().size(),
                        Operations.Outlook::coming)
                .containsExactly(tuple("b", 1, schedules.preview("b", 2).firings()), tuple("c", 0, List.of()));
    }

    private static List<Long> jobsOf(Operations operations, RunFilter filter) {
        return Pages.<RunInfo>all(cursor -> operations.runs(filter, cursor, 2)).stream()
                .map(RunInfo::jobId)
                .toList();
    }

    private static List<Long> ids(List<Enqueued> jobs) {
        return jobs.stream().map(Enqueued::id).toList();
    }
}
