package dev.tockwork.web.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.Calendar;
import dev.tockwork.time.TimeJson;
import java.time.DayOfWeek;
import java.time.MonthDay;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What a calendar excludes. All parts share its {@code zone}; those in other zones go under {@code and}. */
public final class CalendarJson {
    private CalendarJson() {}

    /** Empty if the keys exclude nothing. */
    public static Optional<Calendar> read(Fields fields) {
        return read(fields, TimingJson.zone(fields));
    }

    private static Optional<Calendar> read(Fields fields, ZoneId zone) {
        List<Calendar> parts = new ArrayList<>();
        days(fields, "dates", Values::date, dates -> Calendar.dates(zone, dates))
                .ifPresent(parts::add);
        days(fields, "annualDays", Values::annualDay, days -> Calendar.annualDays(zone, days.toArray(MonthDay[]::new)))
                .ifPresent(parts::add);
        days(fields, "weekdays", Values::weekday, days -> Calendar.weekdays(zone, days.toArray(DayOfWeek[]::new)))
                .ifPresent(parts::add);
        days(
                        fields,
                        "daysOfMonth",
                        Values::integer,
                        days -> Calendar.daysOfMonth(
                                zone, days.stream().mapToInt(day -> day).toArray()))
                .ifPresent(parts::add);
        fields.objects(
                        "dailyRanges",
                        range ->
                                Calendar.dailyRange(zone, TimingJson.time(range, "from"), TimingJson.time(range, "to")))
                .ifPresent(parts::addAll);
        fields.objects(
                        "between",
                        span -> Calendar.between(
                                span.required("from", span.instant("from")), span.required("to", span.instant("to"))))
                .ifPresent(parts::addAll);
        fields.objects("crons", cron -> Calendar.cron(TimingJson.cron(cron, zone)))
                .ifPresent(parts::addAll);
        fields.objects(
                        "and",
                        more -> read(more, more.value("zone", Values::zone).orElse(zone)))
                .ifPresent(more -> more.forEach(part -> part.ifPresent(parts::add)));
        return parts.isEmpty() ? Optional.empty() : Optional.of(sum(parts));
    }

    /** By halves, since each {@code plus} copies both sides. */
    private static Calendar sum(List<Calendar> parts) {
        int half = parts.size() / 2;
        return half == 0 ? parts.get(0) : sum(parts.subList(0, half)).plus(sum(parts.subList(half, parts.size())));
    }

    private static <T> Optional<Calendar> days(
            Fields fields, String key, Function<String, T> parse, Function<List<T>, Calendar> make) {
        return fields.list(key, parse)
                .filter(days -> !days.isEmpty())
                .map(days -> fields.at(key, () -> make.apply(days)));
    }

    /** The keys that {@link #read} takes. */
    public static ObjectNode write(Calendar calendar) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        for (JsonNode part : TimeJson.write(calendar).path("exclude")) {
            JsonNode zone = part.get("zone");
            boolean fits = zone == null || zone.equals(json.get("zone")) || !json.has("zone");
            ObjectNode target = fits ? json : json.withArrayProperty("and").addObject();
            if (zone != null) {
                target.set("zone", zone);
            }
            write(part, target);
        }
        return json;
    }

    private static void write(JsonNode part, ObjectNode json) {
        switch (part.path("kind").asText()) {
            case "dates" -> json.withArrayProperty("dates").addAll((ArrayNode) part.path("dates"));
            case "annual-days" ->
                part.path("days")
                        .forEach(day -> json.withArrayProperty("annualDays")
                                .add(day.asText().substring(2)));
            case "weekdays" -> TimingJson.writeWeekdays(part, json.withArrayProperty("weekdays"));
            case "days-of-month" -> json.withArrayProperty("daysOfMonth").addAll((ArrayNode) part.path("days"));
            case "daily-range" ->
                TimingJson.writeRange(
                        part, json.withArrayProperty("dailyRanges").addObject());
            case "cron" ->
                TimingJson.writeCron(part, json.withArrayProperty("crons").addObject());
            default -> json.withArrayProperty("between").addAll((ArrayNode) part.path("spans"));
        }
    }
}
