package dev.tockwork.time;

import static dev.tockwork.time.JsonFields.ofKind;
import static dev.tockwork.time.JsonFields.withTexts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.Calendar;
import dev.tockwork.Cron;
import dev.tockwork.Timing;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.Period;
import java.time.ZoneId;
import java.util.Set;

/**
 * The stored form of timings and calendars. Equal values give the same text. Reading throws
 * {@link IllegalArgumentException} for anything unknown or broken.
 */
public final class TimeJson {
    private static final Memo<JsonNode, Timing> TIMINGS = new Memo<>();
    private static final Memo<JsonNode, Calendar> CALENDARS = new Memo<>();

    private TimeJson() {}

    public static JsonNode write(Timing timing) {
        return switch (timing) {
            case CronTiming cron ->
                ofKind("cron")
                        .put("dialect", CronParser.name(cron.dialect()))
                        .put("expression", cron.expression())
                        .put("zone", cron.zone().getId());
            case FixedRate rate ->
                ofKind("fixed-rate").put("interval", rate.interval().toString());
            case FixedDelay delay ->
                ofKind("fixed-delay").put("delay", delay.delay().toString());
            case CalendarInterval interval ->
                ofKind("calendar-interval")
                        .put("period", interval.period().toString())
                        .put("zone", interval.zone().getId());
            case DailyWindow window -> {
                ObjectNode json = ofKind("daily-window")
                        .put("interval", window.interval().toString())
                        .put("from", window.opens().toString())
                        .put("to", window.closes().toString());
                yield withTexts(json, "days", window.days())
                        .put("zone", window.zone().getId());
            }
            case RruleTiming rrule ->
                ofKind("rrule")
                        .put("rule", rrule.rule())
                        .put("zone", rrule.zone().getId());
            case CustomTiming custom ->
                ofKind("custom").put("name", custom.kind()).put("config", custom.config());
        };
    }

    public static Timing readTiming(JsonNode json) {
        // The copy keeps the memo's key safe from a caller that edits its tree.
        return TIMINGS.get(json.deepCopy(), key -> JsonFields.read(key, TimeJson::timing));
    }

    private static Timing timing(JsonFields json) {
        String kind = json.text("kind");
        return switch (kind) {
            case "cron" -> cron(json);
            case "fixed-rate" -> new FixedRate(json.value("interval", Duration::parse));
            case "fixed-delay" -> new FixedDelay(json.value("delay", Duration::parse));
            case "calendar-interval" -> new CalendarInterval(json.value("period", Period::parse), json.zone());
            case "daily-window" ->
                new DailyWindow(
                        json.value("interval", Duration::parse),
                        json.value("from", LocalTime::parse),
                        json.value("to", LocalTime::parse),
                        Set.copyOf(json.weekdays()),
                        json.zone());
            case "rrule" -> new RruleTiming(json.text("rule"), json.zone());
            case "custom" -> new CustomTiming(json.text("name"), json.text("config"));
            default ->
                throw new IllegalArgumentException("Unknown kind of timing '" + kind + "'; the kinds are cron, "
                        + "fixed-rate, fixed-delay, calendar-interval, daily-window, rrule and custom");
        };
    }

    private static CronTiming cron(JsonFields json) {
        Cron.Dialect dialect = json.value("dialect", name -> JsonFields.constant(Cron.Dialect.class, name));
        return new CronTiming(dialect, json.text("expression"), json.zone());
    }

    public static JsonNode write(Calendar calendar) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        ArrayNode parts = json.putArray("exclude");
        ((Exclusions) calendar).parts().forEach(part -> parts.add(write(part)));
        return json;
    }

    private static JsonNode write(Exclusion part) {
        return switch (part) {
            case Exclusion.Dates dates -> withTexts(inZone("dates", dates.zone()), "dates", dates.dates());
            case Exclusion.AnnualDays annual -> withTexts(inZone("annual-days", annual.zone()), "days", annual.days());
            case Exclusion.Weekdays weekly -> withTexts(inZone("weekdays", weekly.zone()), "days", weekly.days());
            case Exclusion.DaysOfMonth monthly -> {
                ObjectNode json = inZone("days-of-month", monthly.zone());
                ArrayNode days = json.putArray("days");
                monthly.days().forEach(days::add);
                yield json;
            }
            case Exclusion.DailyRange range ->
                inZone("daily-range", range.zone())
                        .put("from", range.from().toString())
                        .put("to", range.to().toString());
            case Exclusion.Matching matching -> write(matching.cron());
            case Exclusion.Spans all -> {
                ObjectNode json = ofKind("spans");
                ArrayNode spans = json.putArray("spans");
                for (Exclusion.Span span : all.spans()) {
                    spans.addObject()
                            .put("from", span.from().toString())
                            .put("to", span.to().toString());
                }
                yield json;
            }
        };
    }

    private static ObjectNode inZone(String kind, ZoneId zone) {
        return ofKind(kind).put("zone", zone.getId());
    }

    public static Calendar readCalendar(JsonNode json) {
        return CALENDARS.get(json.deepCopy(), key -> JsonFields.read(key, TimeJson::calendar));
    }

    private static Calendar calendar(JsonFields json) {
        return new Exclusions(json.elements("exclude", part -> JsonFields.read(part, TimeJson::exclusion)));
    }

    private static Exclusion exclusion(JsonFields json) {
        String kind = json.text("kind");
        return switch (kind) {
            case "dates" -> new Exclusion.Dates(json.zone(), json.values("dates", LocalDate::parse));
            case "annual-days" -> new Exclusion.AnnualDays(json.zone(), json.values("days", MonthDay::parse));
            case "weekdays" -> new Exclusion.Weekdays(json.zone(), json.weekdays());
            case "days-of-month" -> new Exclusion.DaysOfMonth(json.zone(), json.values("days", Integer::valueOf));
            case "daily-range" ->
                new Exclusion.DailyRange(
                        json.zone(), json.value("from", LocalTime::parse), json.value("to", LocalTime::parse));
            case "cron" -> new Exclusion.Matching(cron(json));
            case "spans" -> new Exclusion.Spans(json.elements("spans", span -> JsonFields.read(span, TimeJson::span)));
            default ->
                throw new IllegalArgumentException("Unknown kind of exclusion '" + kind + "'; the kinds are "
                        + "dates, annual-days, weekdays, days-of-month, daily-range, cron and spans");
        };
    }

    private static Exclusion.Span span(JsonFields json) {
        return new Exclusion.Span(json.value("from", Instant::parse), json.value("to", Instant::parse));
    }
}
