package dev.tockwork.engine.rules;

import dev.tockwork.Calendar;
import dev.tockwork.Timing;
import dev.tockwork.time.TimeJson;
import java.util.HashMap;
import java.util.Map;

/** Parses each definition and calendar once for a transaction, since the schedules in a batch tend to be alike. */
final class Definitions {
    private final Map<String, Definition> definitions = new HashMap<>();
    private final Map<String, Timing> timings = new HashMap<>();
    private final Map<String, StoredCalendar> stored = new HashMap<>();
    private final Map<String, Calendar> calendars = new HashMap<>();

    Definition definition(String json) {
        return definitions.computeIfAbsent(json, text -> Json.read(text, Definition.class));
    }

    Timing timing(String json) {
        return timings.computeIfAbsent(
                json, text -> TimeJson.readTiming(definition(text).times().timing()));
    }

    void addCalendars(Map<String, StoredCalendar> loaded) {
        stored.putAll(loaded);
        calendars.keySet().removeAll(loaded.keySet());
    }

    Calendar calendar(String name) {
        StoredCalendar calendar = stored.get(name);
        if (calendar == null) {
            throw new IllegalArgumentException("There is no calendar named '" + name + "'");
        }
        return calendars.computeIfAbsent(name, _ -> calendar.parse());
    }
}
