package dev.tockwork.importing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tockwork.JobInfo;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** db-scheduler's serializers keep every field, and Tockwork's codec may keep only those that have getters. */
final class PayloadCheck {
    private PayloadCheck() {}

    /** Throws if the stored JSON lacks a field that has a value. */
    static void requireKept(Object payload, Supplier<Optional<JobInfo>> stored) {
        if (payload instanceof JsonNode || payload instanceof CharSequence || payload instanceof Number) {
            return;
        }
        JsonNode fields;
        try {
            fields = TaskData.JSON.valueToTree(payload);
        } catch (IllegalArgumentException neverWasTaskData) {
            return;
        }
        Optional<JobInfo> job = stored.get();
        try {
            if (job.isPresent()) {
                compare(
                        fields,
                        TaskData.JSON.readTree(job.get().payload()),
                        payload.getClass().getSimpleName());
            }
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static void compare(JsonNode fields, JsonNode stored, String path) {
        if (fields.isArray() && stored.isArray()) {
            for (int i = 0; i < fields.size(); i++) {
                compare(fields.get(i), stored.path(i), path + "[" + i + "]");
            }
        } else if (fields.isObject() && stored.isObject()) {
            Map<String, JsonNode> kept = new HashMap<>();
            stored.properties().forEach(field -> kept.put(plain(field.getKey()), field.getValue()));
            for (Map.Entry<String, JsonNode> field : fields.properties()) {
                JsonNode value = kept.get(plain(field.getKey()));
                if (value != null) {
                    compare(field.getValue(), value, path + "." + field.getKey());
                } else if (!field.getValue().isNull()) {
                    throw new IllegalArgumentException(
                            path + "." + field.getKey()
                                    + " would be lost, as the codec does not write it. Give it a getter, or map the data to another class");
                }
            }
        }
    }

    /** A codec may have a naming strategy, and the getter of {@code isOpen} gives {@code open}. */
    private static String plain(String name) {
        return name.replaceFirst("^is(?=[A-Z_-])", "").replaceAll("[_-]", "").toLowerCase(Locale.ROOT);
    }
}
