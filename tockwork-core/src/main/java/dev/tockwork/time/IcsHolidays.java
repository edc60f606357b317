package dev.tockwork.time;

import dev.tockwork.Calendar;
import dev.tockwork.time.IcsEvent.Time;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Turns the events of an iCalendar file into plain dates and stretches of time. See {@link Calendar#ics}. */
public final class IcsHolidays {
    private static final int MAX_BYTES = 10 << 20;
    private static final int MAX_ENTRIES = 50_000;

    // Fixed rather than counted from today, so that one file always gives one calendar.
    private static final long RECUR_FROM = WallClock.localSecond(LocalDateTime.of(2000, 1, 1, 0, 0));
    private static final long RECUR_UNTIL = WallClock.localSecond(LocalDateTime.of(2100, 1, 1, 0, 0));

    private static final Pattern DURATION = Pattern.compile("\\+?P((?:\\d+[WD])*)(T.+)?");

    private final ZoneId zone;
    private final List<LocalDate> dates = new ArrayList<>();
    private final List<Exclusion.Span> spans = new ArrayList<>();
    private long entries;

    private IcsHolidays(ZoneId zone) {
        this.zone = Objects.requireNonNull(zone, "zone");
    }

    public static Calendar read(ZoneId zone, InputStream in) throws IOException {
        Ical4j.require("An .ics file");
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new IllegalArgumentException("An .ics file can have at most 10 MiB");
        }
        List<IcsEvent> events = IcsFile.events(new String(bytes, StandardCharsets.UTF_8));
        if (events.isEmpty()) {
            throw new IllegalArgumentException("The .ics file has no events");
        }
        return new IcsHolidays(zone).resolve(events);
    }

    private Calendar resolve(List<IcsEvent> events) {
        Map<String, List<IcsEvent>> overrides = events.stream()
                .filter(event -> !event.text("RECURRENCE-ID").isEmpty())
                .collect(Collectors.groupingBy(event -> event.text("UID")));
        for (IcsEvent event : events) {
            try {
                add(
                        event,
                        event.text("RECURRENCE-ID").isEmpty()
                                ? overrides.getOrDefault(event.text("UID"), List.of())
                                : List.of());
            } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
                String name = event.text("SUMMARY").isEmpty() ? event.text("UID") : event.text("SUMMARY");
                throw new IllegalArgumentException("Cannot use the event '" + name + "': " + e.getMessage(), e);
            }
        }
        List<Exclusion> parts = new ArrayList<>();
        if (!dates.isEmpty()) {
            parts.add(new Exclusion.Dates(zone, dates));
        }
        if (!spans.isEmpty()) {
            parts.add(new Exclusion.Spans(spans));
        }
        return new Exclusions(parts);
    }

    /** Each of {@code overrides} replaces one of the event's occurrences, and is added in its own turn. */
    private void add(IcsEvent event, List<IcsEvent> overrides) {
        if (!event.text("EXRULE").isEmpty()
                || event.all("RECURRENCE-ID").stream()
                        .anyMatch(id -> id.parameters().containsKey("RANGE"))) {
            throw new IllegalArgumentException("EXRULE and RANGE=THISANDFUTURE are not supported");
        }
        if (event.text("STATUS").equalsIgnoreCase("CANCELLED")) {
            return;
        }
        List<Time> starts = event.times("DTSTART", zone);
        if (starts.size() != 1) {
            throw new IllegalArgumentException("it needs exactly one DTSTART");
        }
        Time start = starts.get(0);
        List<Time> removed = new ArrayList<>(event.times("EXDATE", zone));
        overrides.forEach(override -> removed.addAll(override.times("RECURRENCE-ID", zone)));
        Set<Object> removedKeys = removed.stream()
                .map(time -> key(time, start.wholeDay() || time.wholeDay()))
                .collect(Collectors.toSet());
        Function<Time, Instant> endOf = ends(event, start);
        for (Time occurrence : occurrences(event, start)) {
            if (!removedKeys.contains(key(occurrence, true)) && !removedKeys.contains(key(occurrence, false))) {
                exclude(occurrence.instant(), endOf.apply(occurrence));
            }
        }
    }

    private static Object key(Time time, boolean byDate) {
        return byDate ? time.local().toLocalDate() : time.instant();
    }

    private List<Time> occurrences(IcsEvent event, Time start) {
        List<Time> occurrences = new ArrayList<>(event.times("RDATE", zone));
        occurrences.add(start);
        for (IcsEvent.Property property : event.all("RRULE")) {
            Rrule rule = RruleParser.parse(RruleParser.normalize(property.value()));
            RrulePattern pattern = new RrulePattern(rule, start.local());
            Instant end = rule.end(start.zone());
            for (long at = pattern.applyAsLong(RECUR_FROM); at < RECUR_UNTIL; at = pattern.applyAsLong(at + 1)) {
                Time occurrence = start.at(WallClock.dateTime(at));
                if (occurrence.instant().isAfter(end)) {
                    break;
                }
                count(1);
                occurrences.add(occurrence);
            }
        }
        return occurrences;
    }

    /** When each occurrence ends. Days are local ones, whatever their length. */
    private Function<Time, Instant> ends(IcsEvent event, Time start) {
        List<Time> end = event.times("DTEND", zone);
        long days = 0;
        Duration rest = Duration.ZERO;
        if (!end.isEmpty() && start.wholeDay()) {
            days = ChronoUnit.DAYS.between(
                    start.local().toLocalDate(), end.get(0).local().toLocalDate());
        } else if (!end.isEmpty()
                && isMidnight(start.instant())
                && isMidnight(end.get(0).instant())) {
            days = ChronoUnit.DAYS.between(
                    date(start.instant()), date(end.get(0).instant()));
        } else if (!end.isEmpty()) {
            rest = Duration.between(start.instant(), end.get(0).instant());
        } else if (!event.text("DURATION").isEmpty()) {
            Matcher parts = DURATION.matcher(event.text("DURATION"));
            if (!parts.matches()) {
                throw new IllegalArgumentException(
                        "its DURATION '" + event.text("DURATION") + "' is not written like P2D or PT4H");
            }
            days = parts.group(1).isEmpty()
                    ? 0
                    : Period.parse("P" + parts.group(1)).get(ChronoUnit.DAYS);
            rest = parts.group(2) == null ? Duration.ZERO : Duration.parse("P" + parts.group(2));
        }
        if (days < 0 || rest.isNegative()) {
            throw new IllegalArgumentException("it ends before it starts");
        }
        long wholeDays = start.wholeDay() && days == 0 && rest.isZero() ? 1 : days;
        Duration elapsed = rest;
        return time -> time.at(time.local().plusDays(wholeDays)).instant().plus(elapsed);
    }

    /** From midnight to midnight counts as whole days however it is written, as Outlook writes all-day events so. */
    private void exclude(Instant from, Instant to) {
        if (isMidnight(from) && isMidnight(to)) {
            count(ChronoUnit.DAYS.between(date(from), date(to)) - 1);
            date(from).datesUntil(date(to)).forEach(dates::add);
        } else if (from.isBefore(to)) {
            spans.add(new Exclusion.Span(from, to));
        }
    }

    private boolean isMidnight(Instant time) {
        return WallClock.resolve(date(time).atStartOfDay(), zone).equals(time);
    }

    private LocalDate date(Instant time) {
        return LocalDate.ofInstant(time, zone);
    }

    private void count(long more) {
        entries += Math.max(0, more);
        if (entries > MAX_ENTRIES) {
            throw new IllegalArgumentException("with it, recurring and multi-day events come to over " + MAX_ENTRIES
                    + " entries; for a daily pattern, use Calendar.dailyRange or Calendar.weekdays");
        }
    }
}
