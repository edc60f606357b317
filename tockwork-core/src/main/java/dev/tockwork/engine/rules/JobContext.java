package dev.tockwork.engine.rules;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The stored form of a job's context: a JSON object of strings, or null if it is empty. */
public final class JobContext {
    private static final int LIMIT = 8 << 10;

    private JobContext() {}

    public static @Nullable String write(Map<String, String> context) {
        if (context.isEmpty()) {
            return null;
        }
        String json = Json.write(context);
        int bytes = json.getBytes(StandardCharsets.UTF_8).length;
        if (bytes > LIMIT) {
            throw new IllegalArgumentException(
                    "The job's context takes " + bytes + " bytes as JSON, and the limit is " + LIMIT);
        }
        return json;
    }

    public static Map<String, String> read(@Nullable String json) {
        if (json == null) {
            return Map.of();
        }
        return Json.read(json, JsonNode.class).properties().stream()
                .collect(Collectors.toUnmodifiableMap(
                        Map.Entry::getKey, entry -> entry.getValue().asText()));
    }
}
