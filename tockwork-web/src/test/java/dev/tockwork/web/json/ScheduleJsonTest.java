package dev.tockwork.web.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tockwork.Calendar;
import dev.tockwork.JobType;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleJsonTest {
    private static final JsonMapper LOOSE = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .build();

    private static JsonNode json(String keys) throws JsonProcessingException {
        return LOOSE.readTree("{" + keys + "}");
    }

    private static Schedule read(JsonNode json) {
        return Fields.read(
                json, fields -> ScheduleJson.read(fields, "s", JobType.of("t").job()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    every: 'PT90S'                                 | every: ' 1M 30S'
                    period: 'P14D'                                 | period: '2W'
                    cron: '0 9 * * *', dialect: 'unix', zone: 'UTC' | cron: '0 9 * * *', group: null
                    cron: '@daily', zone: 'Europe/Berlin'          | cron: '@daily', zone: 'europe/berlin'
                    every: '1s', missed: 'run-once', excluding: ['a'] | every: '1s', missed: 'RUN_ONCE', excluding: 'a'
                    every: '1h', window: {from: '09:00', to: '17:00', days: ['mon']} | every: '1h', window: {from: '9:00', to: '17:00', days: 'Monday'}
                    """)
    void readsOrdinaryVariationsAlike(String clean, String varied) throws Exception {
        assertThat(read(json(varied)))
                .usingRecursiveComparison()
                .withEqualsForType(Timing::equals, Timing.class)
                .isEqualTo(read(json(clean)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    corn: '* * * * *'                    | /corn     | did you mean 'cron'?
                    every: '1s', max_firings: 1          | /max_firings | did you mean 'maxFirings'?
                    group: 'g'                           | ""        | one of cron, every, period, delay, rrule, custom is needed
                    cron: '* * * * *', every: '1s'       | /every    | exclude each other
                    every: 5                             | /every    | '5' is not a duration
                    every: '5 parsecs'                   | /every    | is not a duration
                    every: '1s', dialect: 'unix'         | /dialect  | goes only with 'cron'
                    cron: '61 * * * *'                   | /cron     | minute
                    cron: '@daily', zone: 'Europe/Berln' | /zone     | Europe/Berlin
                    every: '1s', overlap: 'qeue'         | /overlap  | did you mean 'queue'?
                    every: '1s', missed: 'run-all'       | /missed   | needs 'missedLimit'
                    every: '1s', priority: 101           | /priority | from -100 to 100
                    every: '1h', window: {from: '9:00', to: '17:00', days: ['mon', 'x']} | /window/days/1 | 'x' is not known
                    """)
    void namesThePlaceAndTheCauseOfAMistake(String keys, String pointer, String reason) {
        assertThatThrownBy(() -> read(json(keys))).isInstanceOfSatisfying(FieldException.class, e -> {
            assertThat(e.pointer()).hasToString(pointer);
            assertThat(e.reason()).contains(reason);
        });
    }

    @Test
    void aCalendarReachesEveryKindOfExclusionAndIsWrittenBack() throws Exception {
        JsonNode given = json("""
                zone: 'Europe/Berlin', dates: ['2027-05-04'], annualDays: ['12-25'], weekdays: ['sun'], daysOfMonth: [15],
                dailyRanges: [{from: '22:00', to: '06:00'}], crons: [{cron: '* 13 * * *', dialect: 'unix'}],
                between: [{from: '2027-03-26T12:00:00Z', to: '2027-03-26T16:00:00Z'}],
                and: [{zone: 'Asia/Tokyo', dates: ['2027-05-06']}]""");

        Calendar calendar = Fields.read(given, CalendarJson::read).orElseThrow();

        assertThat(calendar.excludes(Instant.parse("2027-05-05T16:00:00Z"))).isTrue();
        assertThat(calendar.excludes(Instant.parse("2027-05-05T14:00:00Z"))).isFalse();
        assertThat(CalendarJson.write(calendar)).isEqualTo(given);
    }
}
