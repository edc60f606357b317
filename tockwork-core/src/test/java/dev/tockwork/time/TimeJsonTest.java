package dev.tockwork.time;

import static dev.tockwork.time.Fixtures.BERLIN;
import static dev.tockwork.time.Fixtures.UTC;
import static dev.tockwork.time.Fixtures.WEEKENDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.Calendar;
import dev.tockwork.Cron;
import dev.tockwork.Timing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.Period;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeJsonTest {
    /** Single quotes stand for double ones. */
    private static JsonNode json(String text) {
        try {
            return new ObjectMapper().readTree(text.replace('\'', '"'));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void eachTimingHasOneStoredFormAndComesBackFromIt() {
        Map.of(
                        Cron.quartz("0 0 9  ? * mon", BERLIN),
                        "{'kind':'cron','dialect':'quartz','expression':'0 0 9 ? * MON','zone':'Europe/Berlin'}",
                        Timing.every(Duration.ofMillis(1_500)),
                        "{'kind':'fixed-rate','interval':'PT1.5S'}",
                        Timing.fixedDelay(Duration.ofMinutes(5)),
                        "{'kind':'fixed-delay','delay':'PT5M'}",
                        Timing.every(Period.ofMonths(2), UTC),
                        "{'kind':'calendar-interval','period':'P2M','zone':'Z'}",
                        Timing.dailyWindow(
                                Duration.ofHours(1),
                                LocalTime.MIN,
                                LocalTime.NOON,
                                Set.of(DayOfWeek.SUNDAY, DayOfWeek.MONDAY),
                                UTC),
                        "{'kind':'daily-window','interval':'PT1H','from':'00:00','to':'12:00','days':['MONDAY','SUNDAY'],'zone':'Z'}",
                        Timing.rrule("FREQ=DAILY", UTC),
                        "{'kind':'rrule','rule':'FREQ=DAILY','zone':'Z'}",
                        Timing.custom("listed", "stuck"),
                        "{'kind':'custom','name':'listed','config':'stuck'}")
                .forEach((timing, stored) -> {
                    assertThat(TimeJson.write(timing)).hasToString(stored.replace('\'', '"'));
                    assertThat(TimeJson.readTiming(json(stored))).isEqualTo(timing);
                });
    }

    @Test
    void aCalendarHasOneStoredFormAndComesBackFromIt() {
        Calendar calendar = Calendar.dates(UTC, LocalDate.of(2027, 5, 2), LocalDate.of(2027, 5, 1))
                .plus(Calendar.annualDays(UTC, MonthDay.of(12, 25)))
                .plus(WEEKENDS)
                .plus(Calendar.daysOfMonth(UTC, 15, 1, 15))
                .plus(Calendar.dailyRange(UTC, LocalTime.of(22, 0), LocalTime.of(6, 0)))
                .plus(Calendar.cron(Cron.unix("* 3 * * *", UTC)))
                .plus(Calendar.between(Instant.EPOCH, Instant.ofEpochMilli(500)));
        JsonNode stored = json("""
                {'exclude': [
                  {'kind':'dates','zone':'Z','dates':['2027-05-01','2027-05-02']},
                  {'kind':'annual-days','zone':'Z','days':['--12-25']},
                  {'kind':'weekdays','zone':'Europe/Berlin','days':['SATURDAY','SUNDAY']},
                  {'kind':'days-of-month','zone':'Z','days':[1,15]},
                  {'kind':'daily-range','zone':'Z','from':'22:00','to':'06:00'},
                  {'kind':'cron','dialect':'unix','expression':'* 3 * * *','zone':'Z'},
                  {'kind':'spans','spans':[{'from':'1970-01-01T00:00:00Z','to':'1970-01-01T00:00:01Z'}]}]}
                """);
        assertThat(TimeJson.write(calendar)).hasToString(stored.toString());
        assertThat(TimeJson.readCalendar(stored)).isEqualTo(calendar);
    }

    @Test
    void aTreeThatIsEditedAfterReadingIsReadAfresh() {
        ObjectNode tree = (ObjectNode) json("{'kind':'fixed-rate','interval':'PT7S'}");
        assertThat(TimeJson.readTiming(tree)).isEqualTo(Timing.every(Duration.ofSeconds(7)));
        assertThat(TimeJson.readTiming(tree.put("interval", "PT8S"))).isEqualTo(Timing.every(Duration.ofSeconds(8)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            null                                                                  | Expected a JSON object but found null
            {}                                                                    | Expected text in 'kind' but found nothing
            {'kind':'lunar'}                                                      | Unknown kind of timing 'lunar'
            {'kind':'fixed-rate','interval':5}                                    | Cannot read 5 in 'interval'
            {'kind':'fixed-rate','interval':'PT1S','zone':'Z'}                    | Unknown field 'zone'
            {'kind':'cron','expression':'@daily','zone':'Z'}                      | 'dialect'
            {'kind':'cron','dialect':'aws','expression':'@daily','zone':'Z'}      | UNIX, SPRING and QUARTZ
            {'kind':'cron','dialect':'unix','expression':'@daily','zone':'Mars'}  | in 'zone'
            {'kind':'custom','name':'java.lang.Runtime','config':''}              | No timing kind is named
            """)
    void aBrokenTimingIsRefusedWithTheCause(String text, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TimeJson.readTiming(json(text)))
                .withMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'exclude':{}}                                                        | Expected an array in 'exclude'
            {'exclude':[{'kind':'moons'}]}                                        | Unknown kind of exclusion 'moons'
            {'exclude':[{'kind':'dates','zone':'Z','dates':['2027-02-30']}]}      | in 'dates'
            {'exclude':[{'kind':'weekdays','zone':'Z','days':[null]}]}            | Expected text in 'days' but found null
            """)
    void aBrokenCalendarIsRefusedWithTheCause(String text, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TimeJson.readCalendar(json(text)))
                .withMessageContaining(message);
    }
}
