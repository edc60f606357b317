package dev.tockwork.server.file;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.web.json.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The keys under {@code defaults}. They are copied into each job, and read there. */
record Defaults(JsonNode given) {
    private static final List<String> KEYS = List.of(
            "zone",
            "dialect",
            "group",
            "jitter",
            "overlap",
            "missed",
            "missedLimit",
            "excluding",
            "moveExcluded",
            "enabled",
            "priority",
            "exclusion",
            "tag",
            "timeout",
            "retry",
            "lease",
            "atMostOnce",
            "limit",
            "env",
            "directory");

    static Fields check(Fields defaults) {
        KEYS.forEach(defaults::node);
        return defaults;
    }

    /** Returns the keys that it added. */
    List<String> fillJob(JsonNode node) {
        List<String> added = new ArrayList<>();
        if (!(node instanceof ObjectNode job)) {
            return added;
        }
        for (Map.Entry<String, JsonNode> entry : given.properties()) {
            String key = entry.getKey();
            if (job.get(key) instanceof ObjectNode own) {
                entry.getValue().properties().forEach(inner -> own.putIfAbsent(inner.getKey(), inner.getValue()));
            } else if (!job.has(key) && (!key.equals("dialect") || job.has("cron"))) {
                job.set(key, entry.getValue());
                added.add(key);
            }
        }
        return added;
    }

    void fillCalendar(JsonNode node) {
        if (node instanceof ObjectNode calendar && given.has("zone")) {
            calendar.putIfAbsent("zone", given.get("zone"));
        }
    }
}
