package dev.tockwork.suite;

import static dev.tockwork.suite.Firings.OFTEN;
import static dev.tockwork.suite.Firings.assertOnGrid;
import static dev.tockwork.suite.Firings.every;
import static dev.tockwork.suite.Firings.info;
import static dev.tockwork.suite.Firings.rewind;
import static dev.tockwork.suite.Firings.skipped;
import static dev.tockwork.suite.Firings.times;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.failing;
import static dev.tockwork.suite.fixture.Samples.promptly;
import static dev.tockwork.suite.fixture.Samples.taking;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Handler;
import dev.tockwork.Missed;
import dev.tockwork.Outcome;
import dev.tockwork.Overlap;
import dev.tockwork.RunInfo;
import dev.tockwork.Schedule;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;
import java.time.Instant;

class SchedulePolicyTest {
    private static final Duration YEAR = Duration.ofDays(365);
    private static final Duration HALF = LONG.dividedBy(2);

    @StoreTest
    void afterAYearsDowntimeOneRunStandsForAllThatWereMissed(Cluster cluster) {
        Recorder<String> recorder = new Recorder<>();
        cluster.client().schedules().put(every(Duration.ofMillis(1)).maxFirings(2));
        Instant pending = rewind(cluster, YEAR);
        Instant back = Instant.now();

        cluster.node().handle(TEXT, recorder).start();

        recorder.await(2);
        assertThat(times(recorder).get(0)).isEqualTo(pending);
        assertThat(times(recorder).get(1)).isAfter(back);
        RunInfo entry = skipped(cluster).get(0);
        assertThat(entry.scheduledAt()).isEqualTo(pending.plusMillis(1));
        assertThat(entry.detail()).contains("Missed");
    }

    @StoreTest
    void missedFiringsCanBeSkipped(Cluster cluster) {
        Recorder<String> recorder = new Recorder<>();
        cluster.client().schedules().put(every(LONG).missed(Missed.skip()));
        Instant pending = rewind(cluster, YEAR.plus(HALF));

        cluster.node().handle(TEXT, recorder).start();

        eventually(() ->
                assertThat(info(cluster).nextAt()).isEqualTo(pending.plus(YEAR).plus(LONG)));
        assertThat(recorder.calls()).isEmpty();
        assertThat(skipped(cluster)).extracting(RunInfo::scheduledAt).containsExactly(pending, pending.plus(LONG));
        assertThat(info(cluster).firings()).isZero();
    }

    @StoreTest
    void aFiringWithinTheThresholdIsNotMissed(Cluster cluster) {
        Recorder<String> recorder = new Recorder<>();
        cluster.client().schedules().put(every(LONG).missed(Missed.skip(LONG)));
        Instant pending = rewind(cluster, YEAR.plus(HALF));

        cluster.node().handle(TEXT, recorder).start();

        eventually(() ->
                assertThat(info(cluster).nextAt()).isEqualTo(pending.plus(YEAR).plus(LONG)));
        assertThat(times(recorder)).containsExactly(pending.plus(YEAR));
    }

    @StoreTest
    void allMissedFiringsWithinAWindowCanRunInOrder(Cluster cluster) {
        Recorder<String> recorder = new Recorder<>();
        cluster.client().schedules().put(every(LONG).missed(Missed.runAll(LONG.multipliedBy(5))));
        Instant latest = rewind(cluster, YEAR.plus(HALF)).plus(YEAR);

        cluster.node().handle(TEXT, recorder).start();

        eventually(() -> assertThat(info(cluster).nextAt()).isEqualTo(latest.plus(LONG)));
        assertThat(times(recorder)).hasSize(5).endsWith(latest);
        assertOnGrid(times(recorder), LONG);
    }

    @StoreTest
    void byDefaultFiringsDuringARunAreSkippedAndShowInTheHistory(Cluster cluster) {
        Recorder<String> recorder = overlapping(cluster, every(OFTEN), taking(350));

        recorder.await(2);

        assertThat(recorder.mostAtOnce()).isOne();
        Instant first = times(recorder).get(0);
        assertThat(times(recorder).get(1)).isAfterOrEqualTo(first.plus(OFTEN.multipliedBy(4)));
        assertThat(skipped(cluster).get(0).scheduledAt()).isEqualTo(first.plus(OFTEN));
        assertThat(skipped(cluster).get(0).detail()).contains("Overlap");
    }

    @StoreTest
    void queuedFiringsRunOneAfterAnother(Cluster cluster) {
        Recorder<String> recorder = overlapping(cluster, every(OFTEN).overlap(Overlap.QUEUE), taking(250));

        recorder.await(4);

        assertThat(recorder.mostAtOnce()).isOne();
        assertOnGrid(times(recorder), OFTEN);
    }

    @StoreTest
    void overlappingFiringsRunSideBySide(Cluster cluster) {
        Gate gate = cluster.gate();
        Recorder<String> recorder =
                overlapping(cluster, every(OFTEN).overlap(Overlap.ALLOW).maxFirings(5), (text, run) -> gate.pass());

        gate.awaitArrivals(5);
        gate.open();

        cluster.awaitNoJobs();
        assertThat(recorder.mostAtOnce()).isEqualTo(5);
        assertOnGrid(times(recorder).stream().sorted().toList(), OFTEN);
    }

    @StoreTest(bothStyles = true)
    void aNewFiringCanReplaceTheRunningOne(Cluster cluster) {
        Gate gate = cluster.gate();
        Recorder<String> recorder =
                overlapping(cluster, every(Duration.ofSeconds(2)).overlap(Overlap.REPLACE), (text, run) -> gate.pass());

        gate.awaitArrivals(2);

        gate.awaitInterrupts(1);
        assertThat(cluster.awaitFinished(recorder.calls().get(0).run().jobId()))
                .containsExactly(RunInfo.Result.CANCELLED);
        assertThat(times(recorder)).isSorted().doesNotHaveDuplicates();
    }

    private static Recorder<String> overlapping(Cluster cluster, Schedule schedule, Handler<String> handler) {
        Recorder<String> recorder = new Recorder<>(handler);
        cluster.node().handle(TEXT, recorder).start();
        cluster.node().handle(TEXT, recorder).start();
        cluster.client().schedules().put(schedule);
        return recorder;
    }

    @StoreTest
    void theRunThatStandsForMissedFiringsIsRetriedUntilTheNextRealOne(Cluster cluster) {
        Recorder<String> recorder = new Recorder<>(
                (text, run) -> run.attempt() < 3 ? failing("not up yet").handle(text, run) : Outcome.done());
        cluster.client().schedules().put(every(LONG));
        Instant pending = rewind(cluster, YEAR.plus(HALF));

        cluster.node().handle(TEXT.retry(promptly(5)), recorder).start();

        eventually(() ->
                assertThat(info(cluster).nextAt()).isEqualTo(pending.plus(YEAR).plus(LONG)));
        assertThat(recorder.attempts()).containsExactly(1, 2, 3);
        assertThat(info(cluster).lastSuccessAt()).isNotNull();
    }
}
