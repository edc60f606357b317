package dev.tockwork.engine.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tockwork.Calendar;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Tables;
import dev.tockwork.time.TimeJson;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A calendar's row among the settings. The digests are as for a schedule: see {@link Declarations}. */
record StoredCalendar(
        JsonNode excludes,
        @Nullable String declared,
        @Nullable String formerlyDeclared) {
    static final String PREFIX = "calendar:";

    static String setting(String name) {
        return PREFIX + name;
    }

    static CompletableFuture<Map<String, StoredCalendar>> load(Tables tables, Collection<String> names, Lock lock) {
        return tables.settings()
                .get(names.stream().map(StoredCalendar::setting).sorted().toList(), lock)
                .thenApply(values -> values.entrySet().stream()
                        .collect(Collectors.toMap(
                                entry -> entry.getKey().substring(PREFIX.length()),
                                entry -> Json.read(entry.getValue(), StoredCalendar.class))));
    }

    Calendar parse() {
        return TimeJson.readCalendar(excludes);
    }
}
