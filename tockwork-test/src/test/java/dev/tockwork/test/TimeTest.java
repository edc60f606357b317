package dev.tockwork.test;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.RunInfo.Result.FAILED;
import static dev.tockwork.RunInfo.Result.SNOOZED;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tockwork.Cron;
import dev.tockwork.JobInfo;
import dev.tockwork.JobType;
import dev.tockwork.Limit;
import dev.tockwork.Missed;
import dev.tockwork.Outcome;
import dev.tockwork.Overlap;
import dev.tockwork.Retry;
import dev.tockwork.RunInfo;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import dev.tockwork.Tockwork;
import dev.tockwork.Workflow;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(TockworkExtension.class)
class TimeTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final JobType<Void> TICK = JobType.of("tick");
    private static final JobType<Integer> NUMBER = JobType.of("number", Integer.class);

    @Test
    void aJobRunsWhenItIsDueAndNotAMicrosecondBefore(TockworkTestKit kit) {
        Tockwork tockwork = kit.start(node -> node.handle(TICK, (none, run) -> Outcome.done()));
        long id = tockwork.enqueue(TICK.job().after(ofDays(3))).id();

        kit.advance(ofDays(3).minusNanos(1000));
        assertThat(kit.runs()).isEmpty();
        kit.advance(ofNanos(1000));

        assertThat(kit.runs()).extracting(RunInfo::startedAt).containsExactly(START.plus(ofDays(3)));
        assertThat(tockwork.find(id)).isEmpty();
        assertThat(tockwork.history(id)).isEqualTo(kit.runs());
    }

    @Test
    void aRateSpreadsJobsOverItsPeriods(TockworkTestKit kit) {
        Tockwork tockwork = kit.start(node ->
                node.handle(NUMBER.limit(Limit.none().rate(2, ofDays(1))), (n, run) -> Outcome.done()));
        tockwork.enqueueAll(IntStream.range(0, 5).mapToObj(NUMBER::with).toList());

        kit.advance(ofDays(3));

        assertThat(kit.runs())
                .extracting(run -> Duration.between(START, run.startedAt()).toHours())
                .containsExactly(0L, 0L, 24L, 24L, 48L);
    }

    @Test
    void aWorkflowAndAPauseFollowVirtualTime(TockworkTestKit kit) {
        Tockwork tockwork = kit.start(
                node -> node.handle(NUMBER, (n, run) -> Outcome.done()).handle(TICK, (none, run) -> Outcome.done()));
        tockwork.limits().pause("tick", "test");
        tockwork.enqueueWorkflow(Workflow.chain(NUMBER.with(1).after(ofDays(1)), NUMBER.with(2), TICK.job()));

        kit.advance(ofDays(2));
        tockwork.limits().resume("tick");
        kit.runDue();

        assertThat(kit.runs())
                .extracting(RunInfo::startedAt)
                .containsExactly(START.plus(ofDays(1)), START.plus(ofDays(1)), START.plus(ofDays(2)));
    }

    @Test
    void aDueJobIsNotClaimedUntilTheTestSaysSo(TockworkTestKit kit) {
        Tockwork tockwork = kit.start(node -> node.handle(TICK, (none, run) -> Outcome.done()));
        kit.runDue();
        long id = tockwork.enqueue(TICK.job()).id();
        // Starting a node waits for the loop, which has then dealt with the enqueue's wake-up.
        kit.start();
        assertThat(tockwork.find(id).orElseThrow().state()).isEqualTo(JobInfo.State.READY);

        kit.runDue();

        assertThat(kit.runs()).hasSize(1);
        assertThat(kit.clock().instant()).isEqualTo(START);
    }

    @Test
    void retriesComeAtExactDelays(TockworkTestKit kit) {
        Tockwork tockwork = kit.start(node -> node.handle(TICK.retry(Retry.times(3)), (none, run) -> {
            throw new IllegalStateException("Down");
        }));
        tockwork.enqueue(TICK.job());

        kit.advance(ofDays(1));

        assertThat(kit.runs())
                .extracting(RunInfo::result, TimeTest::offset)
                .containsExactly(
                        tuple(FAILED, ofSeconds(0)),
                        tuple(FAILED, ofSeconds(1)),
                        tuple(FAILED, ofSeconds(3)),
                        tuple(FAILED, ofSeconds(7)));
        assertThat(tockwork.failed(0, 10)).hasSize(1);
    }

    @Test
    void aSnoozedJobComesBackAndSeesTheKitsClock(TockworkTestKit kit) {
        Instant opening = START.plus(ofHours(9));
        kit.start(node -> node.handle(
                        TICK.atMostOnce(),
                        (none, run) ->
                                kit.clock().instant().isBefore(opening) ? Outcome.snooze(ofHours(5)) : Outcome.done()))
                .enqueue(TICK.job());

        kit.advance(ofDays(1));

        assertThat(kit.runs())
                .extracting(RunInfo::result, TimeTest::offset)
                .containsExactly(tuple(SNOOZED, ofHours(0)), tuple(SNOOZED, ofHours(5)), tuple(DONE, ofHours(10)));
    }

    @ParameterizedTest
    @EnumSource(Overlap.class)
    void aDailyCronMissesNothingAcrossAChangeOfClocks(Overlap overlap) {
        ZoneId berlin = ZoneId.of("Europe/Berlin");
        List<ZonedDateTime> times = new ArrayList<>();
        try (TockworkTestKit kit = TockworkTestKit.startingAt(Instant.parse("2021-03-15T00:00:00Z"))) {
            kit.start(node -> node.schedule(Schedule.of("daily", Cron.unix("0 9 * * *", berlin), TICK.job())
                            .overlap(overlap)
                            .missed(Missed.skip(ofSeconds(1))))
                    .handle(TICK, (none, run) -> {
                        times.add(ZonedDateTime.now(kit.clock().withZone(berlin)));
                        return Outcome.done();
                    }));

            kit.advance(ofDays(30));
        }

        assertThat(times).hasSize(30).extracting(ZonedDateTime::toLocalTime).containsOnly(LocalTime.of(9, 0));
    }

    @Test
    void decadesWithNothingDuePassInOneJump(TockworkTestKit kit) {
        Tockwork tockwork = kit.start(node -> node.handle(TICK, (none, run) -> Outcome.done()));
        tockwork.enqueue(TICK.job().at(Instant.parse("9000-01-01T00:00:00Z")));

        kit.advance(ofDays(30_000));
        tockwork.enqueue(TICK.job());
        kit.runDue();

        assertThat(kit.runs()).extracting(TimeTest::offset).containsExactly(ofDays(30_000));
        assertThat(tockwork.status().renewing()).isTrue();
    }

    @Test
    void firingsAreMissedWhileNoNodeRuns(TockworkTestKit kit) {
        Consumer<Tockwork.Builder<Connection>> application = node -> node.handle(TICK, (none, run) -> Outcome.done())
                .schedule(Schedule.of("hourly", Cron.unix("0 * * * *", ZoneId.of("UTC")), TICK.job()));
        kit.start(application).close();
        kit.advance(ofMinutes(330));

        kit.start(application);
        kit.advance(ofMinutes(30));

        assertThat(kit.runs()).extracting(TimeTest::offset).containsExactly(ofMinutes(330), ofHours(6));
    }

    @Test
    void closingAnIdleNodeTakesNoTime(TockworkTestKit kit) {
        for (int i = 0; i < 30; i++) {
            kit.start().close();
        }

        assertThat(kit.clock().instant()).isEqualTo(START);
    }

    @Test
    void twoNodesRunEachFiringOnce(TockworkTestKit kit) {
        for (int i = 0; i < 2; i++) {
            kit.start(node -> node.handle(TICK, (none, run) -> Outcome.done())
                    .schedule(Schedule.of("often", Timing.every(ofMinutes(1)), TICK.job())
                            .start(START.plusSeconds(60))));
        }

        kit.advance(ofMinutes(3));

        assertThat(kit.runs()).extracting(TimeTest::offset).containsExactly(ofMinutes(1), ofMinutes(2), ofMinutes(3));
    }

    @Test
    void jobsOfOneMomentRunInTheOrderOfTheQueue(TockworkTestKit kit) {
        List<Integer> seen = new ArrayList<>();
        Tockwork tockwork = kit.start(node -> node.handle(NUMBER, (number, run) -> {
            seen.add(number);
            return Outcome.done();
        }));
        tockwork.enqueueAll(IntStream.range(1, 500).mapToObj(NUMBER::with).toList());
        tockwork.enqueue(NUMBER.with(0).priority(1));

        kit.runDue();

        assertThat(seen).isEqualTo(IntStream.range(0, 500).boxed().toList());
    }

    @Test
    void timeGoesNeitherBackNorPastItsLimit(TockworkTestKit kit) {
        assertThatThrownBy(() -> kit.advance(ofSeconds(-1)))
                .hasMessage("Time cannot go back from 2030-01-01T00:00:00Z to 2029-12-31T23:59:59Z");
        assertThatThrownBy(() -> kit.advanceTo(Instant.MAX)).hasMessageContaining("100 years");
    }

    @Test
    void aMomentThatNeverEndsFailsTheTest(TockworkTestKit kit) {
        kit.patience(Duration.ofMillis(10)).stepper.limit = Duration.ZERO;
        kit.start(node -> node.handle(TICK, (none, run) -> Outcome.snooze(Duration.ZERO)))
                .enqueue(TICK.job());

        assertThatThrownBy(kit::runDue).hasMessageContaining("due at 2030-01-01T00:00:00Z does not end");
    }

    private static Duration offset(RunInfo run) {
        return Duration.between(START, run.startedAt());
    }
}
