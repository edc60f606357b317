package dev.tockwork.time;

import static dev.tockwork.time.Fixtures.BERLIN;
import static dev.tockwork.time.Fixtures.berlin;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tockwork.Calendar;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IcsTest {
    private static final Path SAMPLE = Path.of("src/test/resources/dev/tockwork/time/holidays.ics");

    private static Calendar read(String text) throws IOException {
        return Calendar.ics(BERLIN, new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    }

    /** One event for each argument, whose lines are separated by " + ". */
    private static Calendar events(String... events) throws IOException {
        return read(Stream.of(events)
                .map(lines -> "BEGIN:VEVENT\nSUMMARY:Day off\n" + lines.replace(" + ", "\n") + "\nEND:VEVENT\n")
                .collect(Collectors.joining("", "BEGIN:VCALENDAR\n", "END:VCALENDAR\n")));
    }

    private static Calendar dates(String dates) {
        return Calendar.dates(
                BERLIN, Stream.of(dates.split(" ", -1)).map(LocalDate::parse).toList());
    }

    @Test
    void aFileBecomesPlainDatesAndStretches() throws IOException {
        assertThat(Calendar.ics(BERLIN, SAMPLE).describe())
                .isEqualTo(
                        "Excludes 2027-01-01, 2027-08-02, 2027-08-03, 2027-08-04 and 2029-01-01 (Europe/Berlin); "
                                + "2027-03-26T12:00:00Z to 2027-03-26T16:00:00Z and 2027-04-02T11:00:00Z to 2027-04-02T15:00:00Z");
    }

    @Test
    void aFileAsPeopleSaveItGivesTheSameCalendar() throws IOException {
        String clean = Files.readString(SAMPLE);
        for (String saved : List.of(
                clean.replace("\n", "\r\n"),
                "\uFEFF" + clean,
                clean.replace("\n", "\r"),
                clean + "  \n",
                clean.strip(),
                clean.replace("\n", " \t\n"),
                "\n\n" + clean.replace("END:VEVENT\n", "END:VEVENT\n\n") + "\n\n",
                clean.replace("Europe/Berlin", "\"W. Europe Standard Time\""))) {
            assertThat(read(saved)).isEqualTo(read(clean));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DTSTART:20270501 + DTEND:20270501                                          | 2027-05-01
            DTSTART:20271030 + DURATION:P2D                                            | 2027-10-30 2027-10-31
            DTSTART:20270501 + RDATE;VALUE=DATE:20280502,20290503                      | 2027-05-01 2028-05-02 2029-05-03
            DTSTART:20270501 + BEGIN:VALARM + DURATION:P9D + END:VALARM                | 2027-05-01
            DTSTART:20271125 + RRULE:FREQ=YEARLY;BYMONTH=11;BYDAY=4TH;UNTIL=20281123   | 2027-11-25 2028-11-23
            DTSTART:20971225 + RRULE:FREQ=YEARLY                                       | 2097-12-25 2098-12-25 2099-12-25
            DTSTART:20270321T000000 + DTEND:20270322T000000 + RRULE:FREQ=WEEKLY;COUNT=2 | 2027-03-21 2027-03-28
            """)
    void wholeDayEventsBecomeDates(String event, String expected) throws IOException {
        assertThat(events(event)).isEqualTo(dates(expected));
    }

    @Test
    void anOccurrenceCanBeMovedOrCancelled() throws IOException {
        assertThat(events(
                        "UID:a + RECURRENCE-ID;VALUE=DATE:20280501 + DTSTART:20280502",
                        "UID:a + DTSTART:20270501 + RRULE:FREQ=YEARLY;COUNT=3",
                        "UID:a + RECURRENCE-ID;VALUE=DATE:20290501 + STATUS:CANCELLED"))
                .isEqualTo(dates("2027-05-01 2028-05-02"));
    }

    @Test
    void timedEventsKeepTheirOwnZoneAndMergeWhereTheyOverlap() throws IOException {
        assertThat(events(
                        "DTSTART;TZID=America/New_York:20270104T090000 + DURATION:PT2H",
                        "DTSTART:20270104T150000Z + DTEND:20270104T200000Z"))
                .isEqualTo(Calendar.between(berlin("2027-01-04T15:00"), berlin("2027-01-04T21:00")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            UID:a                                            | exactly one DTSTART
            DTSTART:01/02/2027                               | its DTSTART '01/02/2027' is not written like 20271225
            DTSTART:20270230                                 | 20270230
            DTSTART:20270502 + DTEND:20270501                | ends before it starts
            DTSTART:20270502 + DURATION:2 days               | its DURATION '2 days'
            DTSTART;TZID=Atlantis:20270501T090000            | its TZID 'Atlantis'
            DTSTART:20270501 + RRULE:FREQ=OFTEN              | Invalid RRULE
            DTSTART:20270501 + EXRULE:FREQ=DAILY             | not supported
            DTSTART:20270501T090000 + RRULE:FREQ=SECONDLY    | over 50000 entries
            DTSTART:20270501 + DTEND:99990101                | over 50000 entries
            """)
    void aBadEventIsRefusedByName(String event, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> events(event))
                .withMessageContainingAll("'Day off'", message);
    }

    @Test
    void whatIsNoHolidayFileIsRefused() {
        Map.of(
                        "",
                        "not an iCalendar file",
                        "<html>Sign in</html>",
                        "not an iCalendar file",
                        "BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20270501",
                        "not an iCalendar file",
                        "BEGIN:VCALENDAR\nVERSION:2.0\nEND:VCALENDAR",
                        "no events",
                        " ".repeat(11 << 20),
                        "at most 10 MiB")
                .forEach((text, message) -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> read(text))
                        .withMessageContaining(message));
    }
}
