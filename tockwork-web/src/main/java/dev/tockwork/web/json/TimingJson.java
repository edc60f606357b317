package dev.tockwork.web.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.Cron;
import dev.tockwork.Timing;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The keys of a schedule that say when it fires. */
final class TimingJson {
    private static final int LONGEST_RULE = 4_000;

    private TimingJson() {}

    static Timing read(Fields fields) {
        ZoneId zone = zone(fields);
        String kind = fields.oneOf("cron", "every", "period", "delay", "rrule", "custom");
        onlyWith(fields, "dialect", "cron", kind);
        onlyWith(fields, "window", "every", kind);
        if (kind.equals("cron")) {
            return cron(fields, zone);
        }
        return fields.required(
                kind,
                switch (kind) {
                    case "every" -> fields.value(kind, text -> every(fields, Values.duration(text), zone));
                    case "period" -> fields.value(kind, text -> Timing.every(Values.period(text), zone));
                    case "delay" -> fields.value(kind, text -> Timing.fixedDelay(Values.duration(text)));
                    case "rrule" -> fields.value(kind, text -> Timing.rrule(brief(text), zone));
                    default -> fields.object(kind, TimingJson::custom);
                });
    }

    /** Never the machine's own, which may differ between nodes. */
    static ZoneId zone(Fields fields) {
        return fields.value("zone", Values::zone).orElseGet(() -> ZoneId.of("UTC"));
    }

    static Cron cron(Fields fields, ZoneId zone) {
        Cron.Dialect dialect = fields.choice("dialect", Cron.Dialect.class).orElse(Cron.Dialect.UNIX);
        return fields.required("cron", fields.value("cron", text -> Cron.of(dialect, brief(text), zone)));
    }

    private static String brief(String rule) {
        if (rule.length() > LONGEST_RULE) {
            throw new IllegalArgumentException("may have " + LONGEST_RULE + " characters, but has " + rule.length());
        }
        return rule;
    }

    static LocalTime time(Fields fields, String key) {
        return fields.required(key, fields.value(key, Values::time));
    }

    private static void onlyWith(Fields fields, String key, String needed, String kind) {
        if (fields.node(key).isPresent() && !kind.equals(needed)) {
            throw fields.error(key, "'" + key + "' goes only with '" + needed + "'");
        }
    }

    private static Timing every(Fields fields, Duration interval, ZoneId zone) {
        return fields.object("window", window -> {
                    List<DayOfWeek> days = window.list("days", Values::weekday).orElse(List.of(DayOfWeek.values()));
                    return Timing.dailyWindow(
                            interval, time(window, "from"), time(window, "to"), Set.copyOf(days), zone);
                })
                .orElseGet(() -> Timing.every(interval));
    }

    private static Timing custom(Fields fields) {
        return Timing.custom(
                fields.required("kind", fields.text("kind")),
                fields.text("config").orElse(""));
    }

    static void write(JsonNode stored, ObjectNode json) {
        switch (stored.path("kind").asText()) {
            case "cron" -> writeCron(stored, json);
            case "fixed-rate" -> json.put("every", duration(stored, "interval"));
            case "fixed-delay" -> json.put("delay", duration(stored, "delay"));
            case "calendar-interval" ->
                json.put(
                        "period", Values.text(Period.parse(stored.path("period").asText())));
            case "daily-window" -> {
                ObjectNode window =
                        json.put("every", duration(stored, "interval")).putObject("window");
                writeRange(stored, window);
                writeWeekdays(stored, window.putArray("days"));
            }
            case "rrule" -> json.set("rrule", stored.get("rule"));
            default ->
                json.putObject("custom")
                        .put("kind", stored.path("name").asText())
                        .set("config", stored.get("config"));
        }
        if (stored.has("zone")) {
            json.set("zone", stored.get("zone"));
        }
    }

    static void writeCron(JsonNode stored, ObjectNode json) {
        json.put("cron", stored.path("expression").asText()).set("dialect", stored.get("dialect"));
    }

    static void writeRange(JsonNode stored, ObjectNode json) {
        json.put("from", stored.path("from").asText()).set("to", stored.get("to"));
    }

    static void writeWeekdays(JsonNode stored, ArrayNode days) {
        stored.path("days").forEach(day -> days.add(day.asText().substring(0, 3).toLowerCase(Locale.ROOT)));
    }

    private static String duration(JsonNode stored, String key) {
        return Values.text(Duration.parse(stored.path(key).asText()));
    }
}
