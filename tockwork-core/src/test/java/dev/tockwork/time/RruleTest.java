package dev.tockwork.time;

import static dev.tockwork.time.Fixtures.BERLIN;
import static dev.tockwork.time.Fixtures.UTC;
import static dev.tockwork.time.Fixtures.berlin;
import static dev.tockwork.time.Fixtures.firings;
import static dev.tockwork.time.Fixtures.instants;
import static dev.tockwork.time.Fixtures.timetable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.Calendar;
import dev.tockwork.Cron;
import dev.tockwork.Timing;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import net.fortuna.ical4j.model.Recur;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RruleTest {
    private static final Instant START = berlin("2027-01-01T09:00");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FREQ=DAILY;COUNT=2                                  | 2027-01-01T09:00 2027-01-02T09:00
            FREQ=DAILY;UNTIL=20270102                           | 2027-01-01T09:00 2027-01-02T09:00
            FREQ=DAILY;UNTIL=20270102T080000Z                   | 2027-01-01T09:00 2027-01-02T09:00
            FREQ=DAILY;UNTIL=20270102T085959                    | 2027-01-01T09:00
            FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1       | 2027-01-29T09:00 2027-02-26T09:00 2027-03-31T09:00
            FREQ=WEEKLY;INTERVAL=2;BYDAY=FR,SU                  | 2027-01-01T09:00 2027-01-03T09:00 2027-01-15T09:00
            FREQ=WEEKLY;INTERVAL=2;BYDAY=FR,SU;WKST=SU          | 2027-01-01T09:00 2027-01-10T09:00 2027-01-15T09:00
            FREQ=WEEKLY;BYMONTH=2;BYDAY=MO                      | 2027-02-01T09:00 2027-02-08T09:00 2027-02-15T09:00
            FREQ=YEARLY;BYMONTHDAY=-1                           | 2027-01-31T09:00 2027-02-28T09:00 2027-03-31T09:00
            FREQ=YEARLY;BYWEEKNO=1;BYDAY=MO;INTERVAL=2          | 2028-01-03T09:00 2029-12-31T09:00 2031-12-29T09:00
            FREQ=YEARLY;BYWEEKNO=53                             | 2027-01-01T09:00 2032-12-31T09:00 2038-01-01T09:00
            FREQ=DAILY;BYMONTH=2;BYMONTHDAY=29                  | 2028-02-29T09:00 2032-02-29T09:00 2036-02-29T09:00
            FREQ=SECONDLY;BYMONTH=6;BYHOUR=4                    | 2027-06-01T04:00 2027-06-01T04:00:01 2027-06-01T04:00:02
            FREQ=HOURLY;INTERVAL=5;BYMINUTE=1,2,3;BYSETPOS=-1   | 2027-01-01T09:03 2027-01-01T14:03 2027-01-01T19:03
            FREQ=SECONDLY;INTERVAL=2;BYSECOND=1                 | ''
            FREQ=DAILY;BYHOUR=9;BYSETPOS=2                      | ''
            """)
    void firesAsTheRuleSays(String rule, String expected) {
        assertThat(String.join(" ", firings(timetable(Timing.rrule(rule, BERLIN), START), 3)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "FREQ=YEARLY",
                "FREQ=YEARLY;INTERVAL=3;BYMONTH=3,11",
                "FREQ=YEARLY;BYDAY=20MO,-1FR",
                "FREQ=YEARLY;BYYEARDAY=1,100,-1",
                "FREQ=YEARLY;BYMONTH=11;BYDAY=4TH",
                "FREQ=MONTHLY",
                "FREQ=MONTHLY;INTERVAL=5;BYMONTHDAY=-3,30",
                "FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13",
                "FREQ=MONTHLY;BYDAY=TU,TH;BYHOUR=8,20;BYSETPOS=3,-2",
                "FREQ=WEEKLY;INTERVAL=3",
                "FREQ=WEEKLY;INTERVAL=2;WKST=TH;BYDAY=MO,SA;COUNT=9",
                "FREQ=DAILY;INTERVAL=10;BYHOUR=1,23;BYMINUTE=0,30",
                "FREQ=HOURLY;INTERVAL=7;BYDAY=SA,SU",
                "FREQ=MINUTELY;INTERVAL=25;BYHOUR=9,10",
                "FREQ=SECONDLY;INTERVAL=4001"
            })
    void agreesWithIcal4jWalkingFromTheStart(String rule) {
        Random random = new Random(3);
        for (int i = 0; i < 5; i++) {
            LocalDateTime seed = LocalDateTime.of(2027, 1, 1, 0, 0).plusSeconds(random.nextInt(100_000_000));
            List<Instant> expected = new Recur<LocalDateTime>(rule)
                    .getDates(seed, seed, seed.plusYears(99), 20).stream()
                            .map(time -> time.toInstant(ZoneOffset.UTC))
                            .toList();
            assertThat(instants(timetable(Timing.rrule(rule, UTC), seed.toInstant(ZoneOffset.UTC)), 20))
                    .as("from %s", seed)
                    .isEqualTo(expected);
        }
    }

    @Test
    void aDistantFiringIsFoundWithoutWalkingThere() {
        Timetable timetable = timetable(Timing.rrule("FREQ=SECONDLY;INTERVAL=10", UTC), START);
        assertThat(timetable.next(Instant.parse("9000-01-01T00:00:01Z")))
                .contains(Instant.parse("9000-01-01T00:00:10Z"));
    }

    @Test
    void aStartBetweenSecondsLosesNoFiring() {
        assertThat(firings(timetable(Timing.rrule("FREQ=DAILY;COUNT=1", BERLIN), START.plusMillis(250)), 2))
                .containsExactly("2027-01-01T09:00:01");
    }

    @Test
    void clockChangesAreTreatedAsForCron() {
        Timetable daily = timetable(Timing.rrule("FREQ=DAILY", BERLIN), berlin("2027-03-27T02:30"));
        assertThat(firings(daily, 3)).containsExactly("2027-03-27T02:30", "2027-03-28T03:00", "2027-03-29T02:30");
        assertThat(firings(timetable(Timing.rrule("FREQ=HOURLY", BERLIN), berlin("2027-10-31T01:30")), 4))
                .containsExactly("2027-10-31T01:30", "2027-10-31T02:30", "2027-10-31T02:30", "2027-10-31T03:30");
    }

    @Test
    void anInterruptedThreadGetsItsAnswerAndKeepsItsInterrupt() {
        Thread.currentThread().interrupt();
        try {
            assertThat(timetable(Timing.rrule("FREQ=YEARLY;BYYEARDAY=33", BERLIN), START)
                            .first())
                    .contains(berlin("2027-02-02T09:00"));
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aPastedRuleEqualsACleanOne() {
        assertThat(Timing.rrule(" rrule:freq=weekly; byday=mo, we;\r\n", UTC))
                .isEqualTo(Timing.rrule("FREQ=WEEKLY;BYDAY=MO,WE", UTC));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            BYDAY=MO                                  | FREQ
            FREQ=OFTEN                                | OFTEN
            FREQ=DAILY;BYDAY                          | 'BYDAY' is not of the form NAME=VALUE
            FREQ=DAILY;BYDAY=X                        | BYDAY
            FREQ=DAILY;RSCALE=HEBREW                  | 'RSCALE' is not one of FREQ
            FREQ=DAILY;FREQ=WEEKLY                    | FREQ appears twice
            FREQ=DAILY;INTERVAL=0                     | INTERVAL must be a number from 1
            FREQ=DAILY;COUNT=10001                    | COUNT can be at most 10000
            FREQ=DAILY;COUNT=2;UNTIL=20300101         | COUNT and UNTIL
            FREQ=DAILY;UNTIL=SOON                     | SOON
            FREQ=DAILY;BYHOUR=24                      | 24
            FREQ=WEEKLY;BYDAY=2MO                     | a number in BYDAY needs FREQ=MONTHLY
            FREQ=MONTHLY;BYWEEKNO=2                   | BYWEEKNO needs FREQ=YEARLY
            FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30       | never fire
            DTSTART:20270101T090000Z RRULE:FREQ=DAILY | the schedule's start takes its place
            """)
    void refusesWithTheCause(String rule, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Timing.rrule(rule, UTC))
                .satisfies(e -> assertThat(e.getMessage().replaceFirst("^Invalid RRULE '[^']*': ", ""))
                        .contains(message));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FREQ=WEEKLY;INTERVAL=2;BYDAY=WE,MO;COUNT=10               | Every 2 weeks on Monday and Wednesday, 10 times
            FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=9;BYMINUTE=0;BYSECOND=0    | Every month on the last Friday at 09:00
            FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=2;BYHOUR=9;UNTIL=20300101 | Every year in March on the 2nd day of the month at hour 9, until 2030-01-01
            FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-2             | Every month on Monday to Friday, only the 2nd last of these in each month
            """)
    void describesItself(String rule, String description) {
        assertThat(Timing.rrule(rule, UTC).describe()).isEqualTo(description + " (UTC)");
    }

    @Test
    void withoutIcal4jCronWorksAndTheRestSaysWhatToAdd() throws Exception {
        URL[] coreOnly = {Timing.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(coreOnly, ClassLoader.getPlatformClassLoader())) {
            var unix = loader.loadClass(Cron.class.getName()).getMethod("unix", String.class, ZoneId.class);
            var rrule = loader.loadClass(Timing.class.getName()).getMethod("rrule", String.class, ZoneId.class);
            var ics = loader.loadClass(Calendar.class.getName()).getMethod("ics", ZoneId.class, InputStream.class);
            assertThat(unix.invoke(null, "@daily", UTC)).hasToString("unix cron '@daily' in Z");
            assertThatThrownBy(() -> rrule.invoke(null, "FREQ=DAILY", UTC))
                    .cause()
                    .hasMessageContaining("org.mnode.ical4j:ical4j");
            assertThatThrownBy(() -> ics.invoke(null, UTC, InputStream.nullInputStream()))
                    .cause()
                    .hasMessageContaining("org.mnode.ical4j:ical4j");
        }
    }
}
