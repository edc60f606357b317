package dev.tockwork.time;

import static dev.tockwork.time.Fixtures.BERLIN;
import static dev.tockwork.time.Fixtures.NEW_YORK;
import static dev.tockwork.time.Fixtures.UTC;
import static dev.tockwork.time.Fixtures.WEEKENDS;
import static dev.tockwork.time.Fixtures.berlin;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tockwork.Calendar;
import dev.tockwork.Cron;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CalendarTest {
    private static void assertExcludesJust(Calendar calendar, String from, String to) {
        assertThat(Stream.of(
                                berlin(from).minusNanos(1),
                                berlin(from),
                                berlin(to).minusNanos(1),
                                berlin(to))
                        .map(calendar::excludes))
                .as(calendar.describe())
                .containsExactly(false, true, true, false);
    }

    @Test
    void wholeDaysRunFromMidnightToMidnightInTheirZone() {
        assertExcludesJust(Calendar.dates(NEW_YORK, LocalDate.of(2027, 7, 5)), "2027-07-05T06:00", "2027-07-06T06:00");
        assertExcludesJust(Calendar.annualDays(BERLIN, MonthDay.of(2, 29)), "2032-02-29T00:00", "2032-03-01T00:00");
        assertExcludesJust(WEEKENDS, "2027-10-30T00:00", "2027-11-01T00:00");
        assertExcludesJust(Calendar.daysOfMonth(BERLIN, 31, 1), "2027-03-31T00:00", "2027-04-02T00:00");
    }

    @Test
    void aRangeHoldsItsBeginningButNotItsEnd() {
        assertExcludesJust(
                Calendar.dailyRange(BERLIN, LocalTime.NOON, LocalTime.of(13, 0)),
                "2027-01-04T12:00",
                "2027-01-04T13:00");
        assertExcludesJust(
                Calendar.dailyRange(BERLIN, LocalTime.of(22, 0), LocalTime.of(6, 0)),
                "2027-03-27T22:00",
                "2027-03-28T06:00");
        assertExcludesJust(
                Calendar.dailyRange(BERLIN, LocalTime.of(22, 0), LocalTime.MAX),
                "2027-01-04T22:00",
                "2027-01-05T00:00");
        assertExcludesJust(
                Calendar.between(berlin("2027-01-04T22:00"), berlin("2027-02-01T01:00")),
                "2027-01-04T22:00",
                "2027-02-01T01:00");
    }

    @Test
    void aCronExcludesItsSecondsOrInUnixItsMinutes() {
        assertExcludesJust(
                Calendar.cron(Cron.quartz("10-19 5 9 * * ?", BERLIN)), "2027-01-04T09:05:10", "2027-01-04T09:05:20");
        assertExcludesJust(Calendar.cron(Cron.unix("* 0-7 * * *", BERLIN)), "2027-01-04T00:00", "2027-01-04T08:00");
    }

    @Test
    void combinedCalendarsExcludeWhatEitherDoes() {
        Calendar both = WEEKENDS.plus(Calendar.dates(BERLIN, LocalDate.of(2027, 1, 1)));
        assertExcludesJust(both, "2027-01-01T00:00", "2027-01-04T00:00");
        assertThat(both.plus(WEEKENDS)).isEqualTo(both);
        assertThat(both.describe())
                .isEqualTo("Excludes Saturday and Sunday (Europe/Berlin); 2027-01-01 (Europe/Berlin)");
    }

    @Test
    void eachKindDescribesItself() {
        assertThat(Stream.of(
                                Calendar.dates(UTC),
                                Calendar.annualDays(UTC, MonthDay.of(12, 25), MonthDay.of(1, 1)),
                                Calendar.daysOfMonth(UTC, 1, 2, 3, 11, 22),
                                Calendar.dailyRange(UTC, LocalTime.of(22, 0), LocalTime.of(6, 0)),
                                Calendar.cron(Cron.unix("* 0-7 * * *", UTC)))
                        .map(Calendar::describe))
                .containsExactly(
                        "Excludes nothing (UTC)",
                        "Excludes 1 January and 25 December of every year (UTC)",
                        "Excludes the 1st to the 3rd, the 11th and the 22nd of every month (UTC)",
                        "Excludes 22:00 to 06:00 every day (UTC)",
                        "Excludes the times that match \"Every minute of hours 0 to 7 (UTC)\"");
        assertThat(Calendar.dates(
                                UTC,
                                LocalDate.of(2027, 1, 1)
                                        .datesUntil(LocalDate.of(2028, 1, 1))
                                        .toList())
                        .describe())
                .endsWith("2027-01-10 and 355 more (UTC)");
    }

    @Test
    void invalidCalendarsAreRefusedAtOnce() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Calendar.daysOfMonth(UTC, 32))
                .withMessageContaining("1 to 31");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Calendar.dailyRange(UTC, LocalTime.NOON, LocalTime.NOON))
                .withMessageContaining("same time");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Calendar.between(Instant.MAX, Instant.EPOCH))
                .withMessageContaining("must be later");
    }
}
