package dev.tockwork.time;

import static dev.tockwork.time.Fixtures.BERLIN;
import static dev.tockwork.time.Fixtures.UTC;
import static dev.tockwork.time.Fixtures.berlin;
import static dev.tockwork.time.Fixtures.firings;
import static dev.tockwork.time.Fixtures.timetable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.tockwork.Timing;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimingTest {
    private static final Instant START = berlin("2027-01-31T09:00");
    private static final Set<DayOfWeek> WORKDAYS = EnumSet.range(DayOfWeek.MONDAY, DayOfWeek.FRIDAY);

    @Test
    void aFixedRateStaysOnItsGridHoweverLateItIsAsked() {
        Instant start = START.plusNanos(7_000);
        Timetable timetable = timetable(Timing.every(Duration.ofMillis(1)), start);
        assertThat(timetable.first()).contains(start);
        assertThat(timetable.followsCompletion()).isFalse();
        assertThat(timetable.next(Instant.parse("9000-01-01T00:00:00.000500999Z")))
                .contains(Instant.parse("9000-01-01T00:00:00.001007Z"));
    }

    @Test
    void aFixedDelayCountsFromTheRunsEnd() {
        Timetable timetable = timetable(Timing.fixedDelay(Duration.ofMinutes(5)), START);
        assertThat(timetable.followsCompletion()).isTrue();
        assertThat(timetable.first()).contains(START);
        assertThat(timetable.next(START.minusSeconds(1))).contains(START);
        assertThat(timetable.next(berlin("2027-01-31T09:01:07.123456789")))
                .contains(berlin("2027-01-31T09:06:07.123456"));
    }

    @Test
    void aCalendarIntervalDoesNotDriftOffTheMonthsEnd() {
        assertThat(firings(timetable(Timing.every(Period.ofMonths(1), BERLIN), START), 4))
                .containsExactly("2027-01-31T09:00", "2027-02-28T09:00", "2027-03-31T09:00", "2027-04-30T09:00");
    }

    @Test
    void aCalendarIntervalFiresOnceAtEachClockChange() {
        Timetable daily = timetable(Timing.every(Period.ofDays(1), BERLIN), berlin("2027-03-27T02:30"));
        assertThat(firings(daily, 3)).containsExactly("2027-03-27T02:30", "2027-03-28T03:00", "2027-03-29T02:30");
        assertThat(daily.next(berlin("2027-10-31T02:30"))).contains(berlin("2027-11-01T02:30"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"P1D", "P2W", "P1M", "P1M3D", "P5M", "P1Y"})
    void aCalendarIntervalFindsEachOfItsFiringsFromJustBefore(Period period) {
        Timetable timetable = timetable(Timing.every(period, UTC), START);
        for (int n = 0; n < 2_000; n++) {
            Instant firing = START.atZone(UTC).plus(period.multipliedBy(n)).toInstant();
            assertThat(timetable.next(firing.minusNanos(1))).contains(firing);
        }
    }

    @Test
    void aDailyWindowIncludesItsEndAndKeepsToItsDays() {
        Timing window =
                Timing.dailyWindow(Duration.ofHours(4), LocalTime.of(9, 0), LocalTime.of(17, 0), WORKDAYS, BERLIN);
        assertThat(firings(timetable(window, berlin("2027-01-01T10:00")), 3))
                .containsExactly("2027-01-01T13:00", "2027-01-01T17:00", "2027-01-04T09:00");
    }

    @Test
    void aWindowAcrossMidnightBelongsToTheDayItOpens() {
        Timing window =
                Timing.dailyWindow(Duration.ofMinutes(90), LocalTime.of(23, 0), LocalTime.of(1, 0), WORKDAYS, BERLIN);
        assertThat(firings(timetable(window, berlin("2027-01-02T00:00")), 2))
                .containsExactly("2027-01-02T00:30", "2027-01-04T23:00");
    }

    @Test
    void aDailyWindowHasNoSilentHourAndNoLostDay() {
        Set<DayOfWeek> sundays = Set.of(DayOfWeek.SUNDAY);
        Timing night = Timing.dailyWindow(Duration.ofHours(1), LocalTime.of(1, 0), LocalTime.of(3, 0), sundays, BERLIN);
        assertThat(firings(timetable(night, berlin("2027-10-31T00:00")), 4))
                .containsExactly("2027-10-31T01:00", "2027-10-31T02:00", "2027-10-31T02:00", "2027-10-31T03:00");
        Timing inGap =
                Timing.dailyWindow(Duration.ofMinutes(10), LocalTime.of(2, 10), LocalTime.of(2, 40), sundays, BERLIN);
        assertThat(firings(timetable(inGap, berlin("2027-03-28T00:00")), 2))
                .containsExactly("2027-03-28T03:00", "2027-04-04T02:10");
    }

    @Test
    void aCustomKindIsFoundByNameAndHeldToMicroseconds() {
        Timing listed = Timing.custom("listed", "2020-01-01T00:00:00Z 2028-01-01T00:00:00.000000001Z");
        assertThat(firings(timetable(listed, START), 3)).containsExactly("2028-01-01T01:00:00.000001");
    }

    @Test
    void aCustomKindThatDoesNotMoveOnIsStopped() {
        assertThatIllegalStateException()
                .isThrownBy(
                        () -> timetable(Timing.custom("listed", "stuck"), START).next(START))
                .withMessageContainingAll("'listed'", "not later");
    }

    @Test
    void invalidTimingsAreRefusedAtOnce() {
        Map<String, Supplier<Timing>> invalid = Map.of(
                "interval must be from 1 ms", () -> Timing.every(Duration.ofNanos(999_999)),
                "to 1,000 years", () -> Timing.every(ChronoUnit.FOREVER.getDuration()),
                "delay must be from 1 ms", () -> Timing.fixedDelay(Duration.ofSeconds(-1)),
                "period must be from 1 day", () -> Timing.every(Period.ZERO, UTC),
                "no negative part", () -> Timing.every(Period.of(0, 1, -1), UTC),
                "at least one day",
                        () -> Timing.dailyWindow(Duration.ofHours(1), LocalTime.MIN, LocalTime.NOON, Set.of(), UTC),
                "at most 24 hours",
                        () -> Timing.dailyWindow(Duration.ofDays(2), LocalTime.MIN, LocalTime.NOON, WORKDAYS, UTC),
                "No timing kind is named 'lunar'. ServiceLoader finds listed", () -> Timing.custom("lunar", ""),
                "List at least one time", () -> Timing.custom("listed", ""));
        invalid.forEach((message, timing) ->
                assertThatIllegalArgumentException().isThrownBy(timing::get).withMessageContaining(message));
    }

    @Test
    void eachKindDescribesItself() {
        assertThat(Stream.of(
                                Timing.every(Duration.ofHours(1)),
                                Timing.every(Duration.ofMillis(90_500)),
                                Timing.fixedDelay(Duration.ofSeconds(1)),
                                Timing.every(Period.ofWeeks(2), BERLIN),
                                Timing.dailyWindow(
                                        Duration.ofMinutes(15), LocalTime.of(9, 0), LocalTime.of(17, 0), WORKDAYS, UTC),
                                Timing.custom("listed", "stuck"))
                        .map(Timing::describe))
                .containsExactly(
                        "Every hour",
                        "Every 1 minute, 30 seconds and 500 milliseconds",
                        "1 second after each run ends",
                        "Every 2 weeks (Europe/Berlin)",
                        "Every 15 minutes from 09:00 to 17:00 on Monday to Friday (UTC)",
                        "listed (stuck)");
    }
}
