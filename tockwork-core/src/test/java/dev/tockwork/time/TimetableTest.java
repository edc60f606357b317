package dev.tockwork.time;

import static dev.tockwork.time.Fixtures.BERLIN;
import static dev.tockwork.time.Fixtures.ODD_ZONES;
import static dev.tockwork.time.Fixtures.UTC;
import static dev.tockwork.time.Fixtures.WEEKENDS;
import static dev.tockwork.time.Fixtures.berlin;
import static dev.tockwork.time.Fixtures.clockChange;
import static dev.tockwork.time.Fixtures.firings;
import static dev.tockwork.time.Fixtures.instants;
import static dev.tockwork.time.Fixtures.pick;
import static dev.tockwork.time.Fixtures.timetable;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Calendar;
import dev.tockwork.Cron;
import dev.tockwork.Timing;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimetableTest {
    private static final Instant FRIDAY = berlin("2027-01-01T00:00");
    private static final Calendar NIGHTS = Calendar.dailyRange(BERLIN, LocalTime.of(22, 0), LocalTime.of(6, 0));

    private static Timetable with(Timing timing, boolean move, Calendar... calendars) {
        return new Timetable(timing, FRIDAY, null, List.of(calendars), move);
    }

    @Test
    void startAndEndAreBothInclusive() {
        Timetable timetable =
                new Timetable(Cron.unix("@daily", BERLIN), FRIDAY, berlin("2027-01-02T00:00"), List.of(), false);
        assertThat(firings(timetable, 9)).containsExactly("2027-01-01T00:00", "2027-01-02T00:00");
        assertThat(timetable.next(Instant.MIN)).contains(FRIDAY);
        assertThat(timetable.next(Instant.MAX)).isEmpty();
    }

    @Test
    void anExcludedFiringIsSkippedOrMoved() {
        Cron payday = Cron.unix("0 9 2 * *", BERLIN);
        assertThat(firings(with(payday, false, WEEKENDS), 1)).containsExactly("2027-02-02T09:00");
        assertThat(firings(with(payday, true, WEEKENDS), 2)).containsExactly("2027-01-04T09:00", "2027-02-02T09:00");
        assertThat(with(payday, true, WEEKENDS).next(berlin("2027-01-04T08:59")))
                .contains(berlin("2027-01-04T09:00"));
    }

    @Test
    void firingsThatLandOnOneInstantFireOnce() {
        assertThat(firings(with(Cron.unix("0 9 * * *", BERLIN), true, WEEKENDS), 3))
                .containsExactly("2027-01-01T09:00", "2027-01-04T09:00", "2027-01-05T09:00");
    }

    @Test
    void aFiringAtAnExcludedTimeOfDayWaitsForTheFirstAllowedInstant() {
        Timetable timetable = with(Cron.unix("0 23 * * *", BERLIN), true, NIGHTS, WEEKENDS);
        assertThat(firings(timetable, 2)).containsExactly("2027-01-04T06:00", "2027-01-05T06:00");
        assertThat(timetable.next(berlin("2027-01-04T05:59"))).contains(berlin("2027-01-04T06:00"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFixedDelayWaitsOutAnExclusion(boolean move) {
        assertThat(with(Timing.fixedDelay(Duration.ofHours(1)), move, NIGHTS, WEEKENDS)
                        .next(berlin("2027-01-01T21:30")))
                .contains(berlin("2027-01-04T06:00"));
    }

    /** Stepping through the 1,200 million excluded firings would exhaust the search and give no answer. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLongHolidayIsLeaptOver(boolean move) {
        Calendar fortnight = Calendar.dates(
                BERLIN,
                LocalDate.of(2427, 3, 20).datesUntil(LocalDate.of(2427, 4, 3)).toList());
        Timetable timetable = with(Timing.every(Duration.ofMillis(1)), move, fortnight, NIGHTS);
        assertThat(timetable.next(berlin("2427-03-19T23:00"))).contains(berlin("2427-04-03T06:00"));
        assertThat(timetable.next(berlin("2427-04-03T12:00"))).contains(berlin("2427-04-03T12:00:00.001"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCalendarThatAllowsOnlyLeapDaysIsNotMistakenForNever(boolean move) {
        Calendar allButLeapDay = Calendar.cron(Cron.unix("* * * 1,3-12 *", BERLIN))
                .plus(Calendar.cron(Cron.unix("* * 1-28 2 *", BERLIN)));
        assertThat(with(Cron.unix("0 * * * *", BERLIN), move, allButLeapDay).next(berlin("2096-03-01T00:00")))
                .contains(berlin("2104-02-29T00:00"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void excludingEverythingLeavesNoFiring(boolean move) {
        Calendar everyDay = Calendar.weekdays(BERLIN, DayOfWeek.values());
        Calendar dayAndNight = NIGHTS.plus(Calendar.dailyRange(BERLIN, LocalTime.of(6, 0), LocalTime.of(22, 0)));
        Calendar oddAndEven =
                Calendar.cron(Cron.spring("0/2 * * * * *", UTC)).plus(Calendar.cron(Cron.spring("1/2 * * * * *", UTC)));
        for (Calendar all : List.of(everyDay, dayAndNight, oddAndEven)) {
            assertThat(with(Timing.every(Duration.ofSeconds(1)), move, all).next(berlin("2040-01-01T00:00")))
                    .isEmpty();
        }
        assertThat(with(Timing.fixedDelay(Duration.ofSeconds(1)), move, everyDay)
                        .first())
                .isEmpty();
    }

    @Test
    void aTimingThatOnlyHitsExcludedDaysNeverFiresUnlessMoved() {
        assertThat(with(Cron.unix("0 9 * * SAT", BERLIN), false, WEEKENDS).first())
                .isEmpty();
        assertThat(with(Cron.unix("0 9 * * SAT", BERLIN), true, WEEKENDS).first())
                .contains(berlin("2027-01-04T09:00"));
    }

    @Test
    void agreesWithTreatingEachFiringSinglyAcrossZonesAndClockChanges() {
        Random random = new Random(4);
        for (int i = 0; i < 500; i++) {
            ZoneId zone = pick(random, ODD_ZONES);
            Instant start = clockChange(random, zone).minusSeconds(random.nextInt(9 * 86_400));
            Instant end = start.plusSeconds(12 * 86_400);
            boolean move = random.nextInt(4) > 0;
            Calendar days = randomDays(random, zone)
                    .plus(randomDays(random, random.nextBoolean() ? zone : pick(random, ODD_ZONES)));
            LocalTime from = LocalTime.ofSecondOfDay(random.nextInt(96) * 900L);
            Calendar all = random.nextBoolean()
                    ? days
                    : days.plus(Calendar.dailyRange(zone, from, from.plusMinutes(15L * random.nextInt(1, 80))));
            Timing timing = random.nextBoolean()
                    ? Timing.every(Duration.ofSeconds(random.nextInt(900, random.nextBoolean() ? 9_000 : 200_000)))
                    : Cron.unix(
                            pick(random, List.of("*/20 0-3,23 * * 1,4-6", "30 * * * 0,5", "10 2 * * *", "0 23 * * 5")),
                            zone);

            TreeSet<Instant> expected = new TreeSet<>();
            for (Instant firing : instants(new Timetable(timing, start, end, List.of(), false), Integer.MAX_VALUE)) {
                Instant time = move ? moved(firing, zone, days, all, end) : firing;
                if (!time.isAfter(end) && !all.excludes(time)) {
                    expected.add(time);
                }
            }
            Timetable timetable = new Timetable(timing, start, end, List.of(all), move);
            String label = timing + " from " + start + ", move " + move + ": " + all.describe();
            assertThat(instants(timetable, Integer.MAX_VALUE)).as(label).isEqualTo(List.copyOf(expected));
            for (int n = 0; n < 20; n++) {
                Instant after = start.plusMillis(random.nextInt(12 * 86_400_000));
                assertThat(timetable.next(after).orElse(null))
                        .as("%s after %s", label, after)
                        .isEqualTo(expected.higher(after));
            }
        }
    }

    private static Calendar randomDays(Random random, ZoneId zone) {
        return Calendar.weekdays(
                zone,
                random.ints(random.nextInt(1, 4), 1, 8).mapToObj(DayOfWeek::of).toArray(DayOfWeek[]::new));
    }

    private static Instant moved(Instant firing, ZoneId zone, Calendar days, Calendar all, Instant end) {
        Instant time = firing;
        for (int n = 1; days.excludes(time) && !time.isAfter(end); n++) {
            time = WallClock.resolve(LocalDateTime.ofInstant(firing, zone).plusDays(n), zone);
        }
        while (all.excludes(time) && !time.isAfter(end)) {
            time = Instant.ofEpochSecond((time.getEpochSecond() / 900 + 1) * 900);
        }
        return time;
    }

    @Test
    void jitterIsWellSpreadInWholeMilliseconds() {
        int[] buckets = new int[10];
        for (int i = 0; i < 10_000; i++) {
            Duration jitter = Timetable.jitter("report-" + i, Duration.ofSeconds(10));
            assertThat(jitter).isEqualTo(jitter.truncatedTo(ChronoUnit.MILLIS));
            buckets[(int) jitter.toSeconds()]++;
        }
        assertThat(Arrays.stream(buckets)).allSatisfy(count -> assertThat(count).isBetween(900, 1_100));
        assertThat(Timetable.jitter("report", Duration.ZERO)).isZero();
    }

    /** A new version that changed this would disagree with the old one during a rollout. */
    @Test
    void jitterNeverChanges() {
        assertThat(Timetable.jitter("report", Duration.ofHours(1))).hasMillis(410356);
    }
}
