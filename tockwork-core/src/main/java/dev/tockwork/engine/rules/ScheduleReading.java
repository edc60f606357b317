package dev.tockwork.engine.rules;

import dev.tockwork.Missed;
import dev.tockwork.Operations;
import dev.tockwork.StoredSchedule;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.ScheduleRow;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Tables;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Reads a schedule's definition back. It parses no timing, so a kind that this JVM lacks can still be shown. */
public final class ScheduleReading {
    /** What the names of calendars' settings start with. */
    public static final String CALENDARS = StoredCalendar.PREFIX;

    private ScheduleReading() {}

    public static CompletableFuture<Optional<StoredSchedule>> find(Tables tables, String name) {
        return tables.inspection().schedule(name).thenApply(row -> row.map(ScheduleReading::stored));
    }

    private static StoredSchedule stored(ScheduleRow row) {
        Definition definition = Json.read(row.definition, Definition.class);
        Definition.Times times = definition.times();
        Map<String, Object> timing = new LinkedHashMap<>();
        times.timing()
                .properties()
                .forEach(field -> timing.put(
                        field.getKey(),
                        field.getValue().isArray()
                                ? List.of(Json.read(field.getValue().toString(), String[].class))
                                : field.getValue().asText()));
        return new StoredSchedule(
                Previews.describe(List.of(row)).get(0),
                Collections.unmodifiableMap(timing),
                Objects.requireNonNull(row.payload),
                definition.priority(),
                definition.exclusion(),
                definition.tag(),
                Micros.nullableInstant(times.start()),
                Micros.nullableInstant(times.end()),
                times.maxFirings(),
                Duration.of(times.jitter(), ChronoUnit.MICROS),
                times.calendars(),
                times.moveExcluded(),
                new Missed(definition.missed(), Duration.of(definition.missedLimit(), ChronoUnit.MICROS)),
                definition.overlap(),
                definition.enabled(),
                row.pausedBy);
    }

    /** Those that exist, in the order given. */
    public static CompletableFuture<List<Operations.Outlook>> outlooks(
            Edit edit, List<String> names, int runs, int firings) {
        List<Operations.Outlook> outlooks = new ArrayList<>();
        return edit.loadSchedules(names, Lock.NONE)
                .thenCompose(_ -> edit.readClock())
                .thenCompose(_ -> Stages.each(names, name -> {
                    Plan plan = edit.plan(name);
                    return plan == null || plan.row.deleted
                            ? Stages.done()
                            : edit.tables
                                    .runs()
                                    .ofSchedule(name, runs)
                                    .thenAccept(recent -> outlooks.add(
                                            new Operations.Outlook(name, recent, coming(edit, plan, firings))));
                }))
                .thenApply(_ -> List.copyOf(outlooks));
    }

    private static List<Instant> coming(Edit edit, Plan plan, int count) {
        try {
            return plan.fires() ? Previews.stored(edit, plan, count).firings() : List.of();
        } catch (RuntimeException unreadable) {
            // One timing that this JVM cannot work out must not spoil the page.
            return List.of();
        }
    }
}
