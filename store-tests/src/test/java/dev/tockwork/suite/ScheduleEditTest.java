package dev.tockwork.suite;

import static dev.tockwork.suite.Firings.NAME;
import static dev.tockwork.suite.Firings.OFTEN;
import static dev.tockwork.suite.Firings.assertOnGrid;
import static dev.tockwork.suite.Firings.every;
import static dev.tockwork.suite.Firings.info;
import static dev.tockwork.suite.Firings.rewind;
import static dev.tockwork.suite.Firings.skipped;
import static dev.tockwork.suite.Firings.times;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static dev.tockwork.suite.fixture.Samples.taking;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.Calendar;
import dev.tockwork.Change;
import dev.tockwork.Cron;
import dev.tockwork.Enqueued;
import dev.tockwork.JobInfo;
import dev.tockwork.Missed;
import dev.tockwork.RunInfo;
import dev.tockwork.Schedule;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.Schedules;
import dev.tockwork.Timing;
import dev.tockwork.suite.fixture.Caller;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Gate;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

class ScheduleEditTest {
    private static final Instant NOON = Instant.parse("2201-02-02T12:00:00Z");
    private static final Duration DAY = Duration.ofDays(1);

    @StoreTest(bothStyles = true)
    void schedulesAreCreatedListedAndDeleted(Cluster cluster) {
        Schedules schedules = cluster.client().schedules();

        assertThat(schedules.create(every(LONG).start(FUTURE).group("g"))).isTrue();
        assertThat(schedules.create(every(OFTEN))).isFalse();
        schedules.putAll(List.of(
                Schedule.of("a", Timing.every(DAY), TEXT.with("")),
                Schedule.of("z'; --", Timing.every(DAY), TEXT.with(""))));

        assertThat(info(cluster).nextAt()).isEqualTo(FUTURE);
        assertThat(info(cluster).description()).startsWith("Every hour, from 2201");
        assertThat(schedules.list("", 2)).extracting(ScheduleInfo::name).containsExactly("a", NAME);
        assertThat(schedules.list(NAME, 2)).extracting(ScheduleInfo::name).containsExactly("z'; --");

        assertThat(schedules.delete(NAME)).isEqualTo(Change.APPLIED);
        assertThat(schedules.delete(NAME)).isEqualTo(Change.NOT_FOUND);
        assertThat(schedules.pause(NAME)).isEqualTo(Change.NOT_FOUND);
        assertThatThrownBy(() -> schedules.runNow(NAME))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(NAME);
        assertThat(cluster.database().count("tockwork_jobs")).isEqualTo(2);
        assertThat(cluster.database().count("tockwork_schedules")).isEqualTo(2);
    }

    @StoreTest
    void anUpdateMovesTheNextFiringOnlyIfTheTimesChange(Cluster cluster) {
        Schedules schedules = cluster.client().schedules();
        schedules.put(every(LONG).start(FUTURE));

        schedules.put(Schedule.of(NAME, Timing.every(LONG), TEXT.with("new").priority(5))
                .start(FUTURE));
        JobInfo job = cluster.job(info(cluster).jobId());
        assertThat(List.of(job.dueAt(), job.payload(), job.priority())).containsExactly(FUTURE, "\"new\"", 5);

        schedules.put(every(LONG).start(NOON));
        assertThat(cluster.job(info(cluster).jobId()).dueAt()).isEqualTo(NOON);
        assertThat(cluster.database().count("tockwork_jobs")).isOne();
    }

    @StoreTest
    void anUpdateKeepsAFiringThatIsAlreadyDue(Cluster cluster) {
        cluster.client().schedules().put(every(LONG));
        Instant due = info(cluster).nextAt();

        cluster.client().schedules().put(every(DAY).start(FUTURE));

        assertThat(info(cluster).nextAt()).isEqualTo(due);
        cluster.node().handle(TEXT, succeeding()).start();
        eventually(() -> assertThat(info(cluster).nextAt()).isEqualTo(FUTURE));
        assertThat(info(cluster).firings()).isOne();
    }

    @StoreTest
    void anUpdateDuringARunShapesItsSuccessor(Cluster cluster) {
        Gate gate = running(cluster);
        Instant first = info(cluster).nextAt();

        assertThat(cluster.client().schedules().put(every(DAY))).isEqualTo(Change.MAY_STILL_RUN);
        gate.open();

        eventually(() -> assertThat(info(cluster).nextAt())
                .isBetween(first.plus(DAY), Instant.now().plus(DAY)));
        assertThat(gate.arrivals()).isOne();
        assertThat(cluster.database().count("tockwork_jobs")).isOne();
    }

    @StoreTest
    void aScheduleThatIsPausedDuringARunGetsNoSuccessorUntilItIsResumed(Cluster cluster) {
        Gate gate = running(cluster);
        Instant first = info(cluster).nextAt();

        assertThat(cluster.client().schedules().pause(NAME)).isEqualTo(Change.MAY_STILL_RUN);
        gate.open();
        cluster.awaitNoJobs();
        assertThat(info(cluster).state()).isEqualTo(ScheduleInfo.State.PAUSED);

        cluster.client().schedules().resume(NAME);
        assertThat(cluster.job(info(cluster).jobId()).dueAt()).isEqualTo(first.plus(LONG));
    }

    @StoreTest
    void aScheduleThatIsDeletedDuringARunDoesNotComeBack(Cluster cluster) {
        Gate gate = running(cluster);

        assertThat(cluster.client().schedules().delete(NAME)).isEqualTo(Change.MAY_STILL_RUN);
        assertThat(cluster.client().schedules().find(NAME)).isEmpty();
        gate.open();

        cluster.awaitNoJobs();
        assertThat(cluster.database().count("tockwork_schedules")).isZero();
    }

    @StoreTest
    void aScheduleThatIsRecreatedDuringARunWaitsForThatRunAndStartsAfresh(Cluster cluster) {
        Gate gate = running(cluster);
        cluster.client().schedules().delete(NAME);

        assertThat(cluster.client().schedules().create(every(DAY).start(FUTURE)))
                .isTrue();
        assertThat(cluster.database().count("tockwork_jobs")).isOne();
        gate.open();

        eventually(() -> assertThat(info(cluster).nextAt()).isEqualTo(FUTURE));
        assertThat(info(cluster).firings()).isZero();
        assertThat(info(cluster).lastSuccessAt()).isNull();
    }

    @StoreTest
    void firingsThatFellInAPauseAreSkippedWhateverTheMissedPolicy(Cluster cluster) {
        cluster.client().schedules().put(every(LONG).missed(Missed.runAll(DAY)));
        cluster.client().schedules().pause(NAME);
        Instant pending = rewind(cluster, LONG.multipliedBy(3));

        cluster.client().schedules().resume(NAME);

        assertThat(info(cluster).nextAt()).isEqualTo(pending.plus(LONG.multipliedBy(4)));
        assertThat(skipped(cluster))
                .singleElement()
                .extracting(RunInfo::detail)
                .asString()
                .contains("paused");
    }

    @StoreTest(bothStyles = true)
    void aGroupIsPausedAndResumedTogether(Cluster cluster) {
        Schedules schedules = cluster.client().schedules();
        schedules.putAll(Stream.of("a1", "a2", "b1")
                .map(name ->
                        Schedule.of(name, Timing.every(LONG), TEXT.with("")).group(name.substring(0, 1)))
                .toList());

        assertThat(schedules.pauseGroup("a")).isEqualTo(2);
        assertThat(schedules.list("", 10))
                .extracting(ScheduleInfo::state)
                .containsExactly(ScheduleInfo.State.PAUSED, ScheduleInfo.State.PAUSED, ScheduleInfo.State.ACTIVE);
        assertThat(cluster.database().count("tockwork_jobs")).isOne();

        assertThat(schedules.resumeGroup("a")).isEqualTo(2);
        assertThat(cluster.database().count("tockwork_jobs")).isEqualTo(3);
    }

    @StoreTest(bothStyles = true)
    void runNowAddsARunEvenWhilePausedAndLeavesTheNextFiring(Cluster cluster) {
        Recorder<String> recorder = new Recorder<>();
        cluster.node().handle(TEXT, recorder).start();
        Schedules schedules = cluster.client().schedules();
        schedules.put(every(LONG).start(FUTURE));

        cluster.awaitFinished(schedules.runNow(NAME).id());
        assertThat(info(cluster).nextAt()).isEqualTo(FUTURE);
        schedules.pause(NAME);
        cluster.awaitFinished(schedules.runNow(NAME, "special").id());

        assertThat(recorder.payloads()).containsExactly("regular", "special");
        assertThat(info(cluster).firings()).isZero();
        assertThat(info(cluster).lastSuccessAt()).isNotNull();
    }

    @StoreTest
    void runNowWaitsForARunInProgress(Cluster cluster) {
        Gate gate = running(cluster);

        long extra = cluster.client().schedules().runNow(NAME).id();

        cluster.awaitState(extra, JobInfo.State.WAITING);
        assertThat(gate.arrivals()).isOne();
        gate.open();
        assertThat(cluster.awaitFinished(extra)).containsExactly(RunInfo.Result.DONE);
    }

    @StoreTest(bothStyles = true)
    void aBackfillRunsEachFiringOfItsRangeOnceAndOneAtATime(Cluster cluster) {
        Schedules schedules = cluster.client().schedules();
        schedules.put(Schedule.of(NAME, Cron.unix("0 12 * * *", UTC), TEXT.with("")));
        schedules.pause(NAME);
        Instant from = Instant.parse("2020-01-01T12:00:00Z");

        assertThat(schedules.backfill(NAME, from, from.plus(DAY.multipliedBy(3))))
                .hasSize(3);
        assertThat(schedules.backfill(NAME, from, from.plus(DAY.multipliedBy(4))))
                .extracting(Enqueued::status)
                .containsExactly(
                        Enqueued.Status.KEPT, Enqueued.Status.KEPT, Enqueued.Status.KEPT, Enqueued.Status.CREATED);
        assertThatThrownBy(() -> schedules.backfill(NAME, Instant.EPOCH, from)).hasMessageContaining("10000");
        Recorder<String> recorder = new Recorder<>(taking(10));
        cluster.node().handle(TEXT, recorder).start();

        cluster.awaitNoJobs();
        assertThat(times(recorder)).hasSize(4).startsWith(from);
        assertOnGrid(times(recorder), DAY);
        assertThat(recorder.mostAtOnce()).isOne();
    }

    @StoreTest
    void aFixedRateIsBackfilledOnItsOwnGridAndNeverIntoTheFuture(Cluster cluster) {
        cluster.client().schedules().put(every(LONG));
        Instant start = info(cluster).nextAt();

        List<Enqueued> runs = cluster.client().schedules().backfill(NAME, start.minus(Duration.ofMinutes(150)), FUTURE);

        assertThat(runs)
                .extracting(run -> cluster.job(run.id()).dueAt())
                .containsExactly(start.minus(LONG.multipliedBy(2)), start.minus(LONG), start);
    }

    @StoreTest(bothStyles = true)
    void editingACalendarMovesTheFiringsThatItAffects(Cluster cluster) {
        Schedules schedules = cluster.client().schedules();
        Calendar closed = Calendar.dates(UTC, LocalDate.ofInstant(NOON, UTC));
        schedules.putCalendar("closed", Calendar.dates(UTC, LocalDate.EPOCH));
        schedules.put(every(DAY.multipliedBy(7)).start(NOON).excluding("closed"));
        schedules.put(Schedule.of("moves", Timing.every(DAY.multipliedBy(7)), TEXT.with(""))
                .start(NOON)
                .excluding("closed")
                .moveExcluded());

        schedules.putCalendar("closed", closed);
        assertThat(schedules.findCalendar("closed")).contains(closed);
        assertThat(schedules.list("", 10))
                .extracting(info -> cluster.job(info.jobId()).dueAt())
                .containsExactly(NOON.plus(DAY), NOON.plus(DAY.multipliedBy(7)));

        schedules.putCalendar("closed", Calendar.dates(UTC, LocalDate.EPOCH));
        assertThat(schedules.list("", 10)).extracting(ScheduleInfo::nextAt).containsOnly(NOON);
        assertThat(cluster.database().count("tockwork_jobs")).isEqualTo(2);
    }

    @StoreTest
    void aCalendarMustExistAndCannotBeDeletedWhileItIsUsed(Cluster cluster) {
        Schedules schedules = cluster.client().schedules();

        assertThatThrownBy(() -> schedules.put(every(DAY).excluding("closed")))
                .hasMessageContaining("no calendar named 'closed'");
        assertThat(cluster.database().count("tockwork_schedules")).isZero();

        schedules.putCalendar("closed", Calendar.dates(UTC, LocalDate.EPOCH));
        schedules.put(every(DAY).excluding("closed"));
        assertThatThrownBy(() -> schedules.deleteCalendar("closed")).hasMessageContaining(NAME);
        schedules.delete(NAME);
        assertThat(schedules.deleteCalendar("closed")).isEqualTo(Change.APPLIED);
    }

    @StoreTest
    void aScheduleCommitsOrRollsBackWithTheCallersTransaction(Cluster cluster) {
        Caller caller = cluster.begin();
        caller.client().schedules().put(every(LONG));
        caller.rollback();
        assertThat(cluster.database().count("tockwork_jobs")).isZero();

        Caller second = cluster.begin();
        second.client().schedules().put(every(LONG));
        second.commit();
        assertThat(cluster.job(info(cluster).jobId()).schedule()).isEqualTo(NAME);
    }

    /** An hourly schedule whose first run waits at the gate. */
    private static Gate running(Cluster cluster) {
        Gate gate = cluster.gate();
        cluster.node().handle(TEXT, (text, run) -> gate.pass()).start();
        cluster.client().schedules().put(every(LONG));
        gate.awaitArrivals(1);
        return gate;
    }

    @StoreTest
    void aCancelledFutureFiringDoesNotHoldBackANewTiming(Cluster cluster) {
        cluster.client().schedules().put(every(DAY).start(FUTURE));
        cluster.client().cancel(info(cluster).jobId());

        cluster.client().schedules().put(every(LONG));

        assertThat(info(cluster).nextAt())
                .isBetween(Instant.now(), Instant.now().plus(LONG));
    }

    @StoreTest
    void aRecreatedScheduleFiresOnceItsPredecessorsRunHasEndedBeItRegularOrExtra(Cluster cluster) {
        Schedules schedules = cluster.client().schedules();
        List<Gate> gates = List.of(cluster.gate(), cluster.gate(), cluster.gate());
        AtomicInteger calls = new AtomicInteger();
        cluster.node()
                .handle(TEXT, (text, run) -> gates.get(calls.getAndIncrement()).pass())
                .start();
        schedules.put(every(DAY).start(FUTURE));
        schedules.runNow(NAME);
        gates.get(0).awaitArrivals(1);

        schedules.delete(NAME);
        schedules.create(every(DAY));
        cluster.awaitState(info(cluster).jobId(), JobInfo.State.WAITING);
        gates.get(0).open();
        gates.get(1).awaitArrivals(1);

        schedules.delete(NAME);
        schedules.create(every(DAY));
        gates.get(1).open();
        gates.get(2).awaitArrivals(1);
        assertThat(skipped(cluster)).isEmpty();
    }
}
