package dev.tockwork.suite;

import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.NUMBER;
import static dev.tockwork.suite.fixture.Samples.PAST;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.promptly;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.Progress;
import dev.tockwork.RawJson;
import dev.tockwork.RunInfo.Result;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

class JobOptionsTest {
    @StoreTest
    void taggedJobsRunOnlyOnNodesWithTheTag(Cluster cluster) {
        Recorder<String> plain = new Recorder<>();
        Recorder<String> gpu = new Recorder<>();
        cluster.node().handle(TEXT, plain).start();
        long tagged = cluster.enqueue(TEXT.with("tagged").tag("gpu 😀"));
        long other = cluster.enqueue(TEXT.with("other").tag("GPU 😀"));
        cluster.awaitFinished(cluster.enqueue(TEXT.with("untagged")));
        assertThat(cluster.client().statistics().types().get(0).due()).isEqualTo(2);

        cluster.node().with(node -> node.tags("eu", "gpu 😀")).handle(TEXT, gpu).start();
        cluster.client()
                .schedules()
                .put(Schedule.of("s", Timing.every(LONG), TEXT.with("firing").tag("eu")));

        cluster.awaitFinished(tagged);
        gpu.await(2);
        assertThat(plain.payloads()).containsExactly("untagged");
        assertThat(gpu.payloads()).containsExactlyInAnyOrder("tagged", "firing");
        assertThat(cluster.job(other).tag()).isEqualTo("GPU 😀");
    }

    @StoreTest
    void onlyTheLastOfADebouncedBurstRunsAndEachPushesItBack(Cluster cluster) {
        long id = cluster.enqueue(NUMBER.with(1).debounce("k", LONG));
        Instant first = cluster.job(id).dueAt();
        cluster.enqueue(NUMBER.with(2).debounce("k", LONG));
        assertThat(cluster.job(id).dueAt()).isAfter(first);
        Recorder<Integer> runs = new Recorder<>();
        cluster.node().handle(NUMBER, runs).start();

        cluster.enqueue(NUMBER.with(3).debounce("k", Duration.ofMillis(50)));

        cluster.awaitNoJobs();
        assertThat(runs.payloads()).containsExactly(3);
    }

    @StoreTest
    void expiredJobIsRecordedAndNeverStarted(Cluster cluster) {
        long late = cluster.enqueue(NUMBER.with(1).expiresAt(PAST));
        long stale = cluster.enqueue(NUMBER.with(2).at(PAST).expiresAfter(LONG));
        long fresh = cluster.enqueue(NUMBER.with(3).expiresAfter(LONG));
        assertThat(cluster.job(fresh).expiresAt())
                .isEqualTo(cluster.job(fresh).dueAt().plus(LONG));
        Recorder<Integer> runs = new Recorder<>();

        cluster.node().handle(NUMBER, runs).start();

        assertThat(cluster.awaitFinished(late)).containsExactly(Result.EXPIRED);
        assertThat(cluster.awaitFinished(stale)).containsExactly(Result.EXPIRED);
        assertThat(cluster.awaitFinished(fresh)).containsExactly(Result.DONE);
        assertThat(runs.payloads()).containsExactly(3);
    }

    @StoreTest
    void reschedulingKeepsTheExpiry(Cluster cluster) {
        long id = cluster.enqueue(NUMBER.with(1).at(FUTURE).expiresAt(PAST));
        cluster.node().handle(NUMBER, succeeding()).start();

        cluster.client().reschedule(id, PAST);

        assertThat(cluster.awaitFinished(id)).containsExactly(Result.EXPIRED);
    }

    @StoreTest(bothStyles = true)
    void progressIsVisibleWhileTheJobRuns(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.node()
                .handle(NUMBER, (n, run) -> {
                    run.progress(0.1, "first");
                    run.progress(0.5, "half\0way");
                    return gate.pass();
                })
                .start();

        long id = cluster.enqueue(NUMBER.with(1));

        eventually(() -> assertThat(cluster.job(id).progress()).isEqualTo(new Progress(0.5, "half\uFFFDway")));
        gate.open();
        assertThat(cluster.awaitFinished(id)).containsExactly(Result.DONE);
    }

    @StoreTest
    void failingWithADelaySpendsARetryAndWaitsThatLong(Cluster cluster) {
        cluster.node()
                .handle(NUMBER.retry(promptly(3)), (n, run) -> Outcome.fail("busy", LONG))
                .start();

        long id = cluster.enqueue(NUMBER.with(1));

        eventually(() -> assertThat(cluster.job(id).failures()).isEqualTo(1));
        assertThat(cluster.job(id).error()).isEqualTo("busy");
        assertThat(cluster.job(id).dueAt()).isAfter(Instant.now().plus(LONG.dividedBy(2)));
    }

    @StoreTest
    void rawJsonIsStoredAsItIsButMustBeJson(Cluster cluster) {
        JobType<RawJson> raw = JobType.of("text", RawJson.class);
        Recorder<String> runs = new Recorder<>();
        cluster.node().handle(TEXT, runs).start();

        cluster.awaitFinished(cluster.enqueue(raw.with(new RawJson(" \"a\""))));

        assertThat(runs.payloads()).containsExactly("a");
        for (String bad : List.of("", "{", "1 2", "\"a", "[\"\0\"]")) {
            assertThatThrownBy(() -> cluster.enqueue(raw.with(new RawJson(bad))))
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }

    @StoreTest
    void damagedBookkeepingHoldsUpNeitherItsJobNorItsSchedule(Cluster cluster) {
        cluster.client().schedules().put(Schedule.of("s", Timing.every(LONG), NUMBER.with(1)));
        cluster.enqueue(NUMBER.with(2));
        cluster.database().execute("UPDATE tockwork_jobs SET suspicion = '{', progress = '7', firing = '{}'");
        Recorder<Integer> runs = new Recorder<>();

        cluster.node().handle(NUMBER, runs).start();

        eventually(() -> assertThat(
                        cluster.client().schedules().find("s").orElseThrow().nextAt())
                .isAfter(Instant.now()));
        cluster.awaitJobsLeft(1);
        assertThat(runs.payloads()).containsExactlyInAnyOrder(1, 2);
    }
}
