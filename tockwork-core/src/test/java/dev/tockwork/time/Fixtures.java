package dev.tockwork.time;

import dev.tockwork.Calendar;
import dev.tockwork.Timing;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** Short ways to write times, to list firings and to draw at random. */
final class Fixtures {
    static final ZoneId UTC = ZoneOffset.UTC;
    static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    static final ZoneId NEW_YORK = ZoneId.of("America/New_York");
    static final Calendar WEEKENDS = Calendar.weekdays(BERLIN, DayOfWeek.SATURDAY, DayOfWeek.SUNDAY);

    /** Changes at midnight, of half an hour, of two hours and for Ramadan, among ordinary ones. */
    static final List<ZoneId> ODD_ZONES = Stream.of(
                    "Europe/Berlin",
                    "America/New_York",
                    "Australia/Lord_Howe",
                    "Africa/Cairo",
                    "America/Santiago",
                    "America/Havana",
                    "America/Nuuk",
                    "Pacific/Chatham",
                    "Antarctica/Troll",
                    "Africa/Casablanca")
            .map(ZoneId::of)
            .toList();

    private Fixtures() {}

    static Instant berlin(String local) {
        return LocalDateTime.parse(local).atZone(BERLIN).toInstant();
    }

    static Timetable timetable(Timing timing, Instant start) {
        return new Timetable(timing, start, null, List.of(), false);
    }

    /** The first firings as a Berlin clock shows them. */
    static List<String> firings(Timetable timetable, int limit) {
        return instants(timetable, limit).stream()
                .map(time -> LocalDateTime.ofInstant(time, BERLIN).toString())
                .toList();
    }

    static List<Instant> instants(Timetable timetable, int limit) {
        return Stream.iterate(timetable.first(), Optional::isPresent, last -> timetable.next(last.orElseThrow()))
                .limit(limit)
                .map(Optional::orElseThrow)
                .toList();
    }

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** A clock change in this zone from 2005 on, or just some instant if it has none. */
    static Instant clockChange(Random random, ZoneId zone) {
        Instant time = Instant.parse("2005-01-01T00:00:00Z").plusSeconds(random.nextInt(1_000_000_000));
        ZoneOffsetTransition change = zone.getRules().nextTransition(time);
        return change == null ? time : change.getInstant();
    }
}
