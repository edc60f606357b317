package dev.tockwork.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.Job;
import dev.tockwork.JobFilter;
import dev.tockwork.JobInfo;
import dev.tockwork.JobType;
import dev.tockwork.RawJson;
import dev.tockwork.web.ApiGuard;
import dev.tockwork.web.json.Fields;
import dev.tockwork.web.json.ScheduleJson;
import dev.tockwork.web.json.Values;
import java.util.List;

/** Jobs and their payloads, in requests and answers. */
final class JobJson {
    private JobJson() {}

    /** The type and the payload, if the guards allow them. */
    static Job<?> plain(Fields fields, List<ApiGuard> guards) {
        JobType<RawJson> type = fields.required("type", fields.value("type", name -> JobType.of(name, RawJson.class)));
        return type.with(payload(type.name(), fields.node("payload").orElse(NullNode.instance), guards));
    }

    static RawJson payload(String type, JsonNode payload, List<ApiGuard> guards) {
        guards.forEach(guard -> guard.job(type, payload));
        return new RawJson(new String(Json.write(payload), UTF_8));
    }

    static Job<?> read(Fields fields, List<ApiGuard> guards) {
        exclusive(fields, "at", "after");
        exclusive(fields, "expiresAt", "expiresAfter");
        return options(fields, plain(fields, guards));
    }

    private static <T> Job<T> options(Fields fields, Job<T> plain) {
        boolean replace = fields.bool("replace").orElse(false);
        Job<T> job = ScheduleJson.options(fields, plain);
        job = fields.with(job, "key", text -> text, (it, key) -> replace ? it.replacing(key) : it.key(key));
        if (replace && job.key().isEmpty()) {
            throw fields.error("replace", "'replace' needs a 'key'");
        }
        job = fields.with(job, "at", Values::instant, Job::at);
        job = fields.with(job, "after", Values::duration, Job::after);
        job = fields.with(job, "expiresAt", Values::instant, Job::expiresAt);
        job = fields.with(job, "expiresAfter", Values::duration, Job::expiresAfter);
        job = fields.with(
                job, "cancelIfParentFails", Values::bool, (it, cancel) -> cancel ? it.cancelIfParentFails() : it);
        List<Long> parents = fields.list("waitFor", Values::number).orElse(List.of());
        return parents.isEmpty()
                ? job
                : job.waitFor(parents.stream().mapToLong(id -> id).toArray());
    }

    private static void exclusive(Fields fields, String one, String other) {
        if (fields.node(one).isPresent() || fields.node(other).isPresent()) {
            fields.oneOf(one, other);
        }
    }

    static JobFilter filter(Fields fields) {
        return JobFilter.all()
                .state(fields.choice("state", JobInfo.State.class).orElse(null))
                .type(fields.text("type").orElse(null))
                .key(fields.text("key").orElse(null))
                .schedule(fields.text("schedule").orElse(null))
                .error(fields.text("error").orElse(null))
                .search(fields.text("search").orElse(null));
    }

    /**
     * Adds a stored payload both as JSON and as text. The text keeps numbers that JavaScript would round, and is all
     * there is of a payload that was stored broken.
     */
    static ObjectNode withPayload(ObjectNode json, String stored) {
        try {
            json.set("payload", Json.read(stored.getBytes(UTF_8)));
        } catch (IllegalArgumentException unreadable) {
            json.remove("payload");
        }
        return json.put("payloadText", stored);
    }
}
