package dev.tockwork.web.api;

import static dev.tockwork.web.api.Call.CALL;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.JobType;
import dev.tockwork.Operations;
import dev.tockwork.Page;
import dev.tockwork.RunInfo;
import dev.tockwork.Schedule;
import dev.tockwork.ScheduleFilter;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.StoredSchedule;
import dev.tockwork.web.ApiGuard;
import dev.tockwork.web.json.ScheduleJson;
import dev.tockwork.web.json.Values;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Reads and previews schedules. */
@RestController
@RequestMapping(Mount.API)
final class ScheduleController extends Endpoints {
    private static final int DEFAULT_PREVIEW = 10;

    private final Cluster cluster;

    ScheduleController(Cluster cluster) {
        this.cluster = cluster;
    }

    @GetMapping("/schedules")
    CompletionStage<ResponseEntity<byte[]>> list(@RequestAttribute(CALL) Call call) {
        return ok(page(call, query -> {
            ScheduleFilter filter = ScheduleFilter.all()
                    .state(query.choice("state", ScheduleInfo.State.class).orElse(null))
                    .type(query.text("type").orElse(null))
                    .group(query.text("group").orElse(null))
                    .search(query.text("search").orElse(null));
            int recent = query.value("recent", Values::integer).orElse(0);
            int coming = query.value("coming", Values::integer).orElse(0);
            Operations operations = cluster.operations(call);
            return (cursor, limit) -> operations
                    .schedules(filter, cursor, limit)
                    .thenCompose(page -> {
                        List<String> names = recent == 0 && coming == 0
                                ? List.of()
                                : page.items().stream().map(ScheduleInfo::name).toList();
                        return operations
                                .outlooks(names, recent, coming)
                                .thenApply(outlooks -> withOutlooks(page, outlooks));
                    });
        }));
    }

    private static Page<ObjectNode> withOutlooks(Page<ScheduleInfo> page, List<Operations.Outlook> outlooks) {
        Map<String, ObjectNode> items = new LinkedHashMap<>();
        for (ScheduleInfo schedule : page.items()) {
            items.put(
                    schedule.name(),
                    Json.tree(schedule).putPOJO("recent", List.of()).putPOJO("coming", List.of()));
        }
        outlooks.forEach(outlook -> items.computeIfPresent(
                outlook.schedule(),
                (name, json) -> json.putPOJO(
                                "recent",
                                outlook.recent().stream().map(Ending::of).toList())
                        .putPOJO("coming", outlook.coming())));
        return new Page<>(List.copyOf(items.values()), page.next());
    }

    /** A run without its error, which may be long. */
    record Ending(@Nullable Long jobId, RunInfo.Result result, Instant endedAt) {
        static Ending of(RunInfo run) {
            return new Ending(run.jobId(), run.result(), run.endedAt());
        }
    }

    @GetMapping("/schedules/{name}")
    CompletionStage<ResponseEntity<byte[]>> find(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        String which = call.name(name);
        return ok(cluster.operations(call).schedule(which).thenApply(stored -> {
            StoredSchedule schedule = found(stored, "schedule " + which);
            ObjectNode json = Json.tree(schedule.info()).put("pausedBy", schedule.pausedBy());
            ObjectNode definition =
                    ScheduleJson.write(schedule).put("type", schedule.info().type());
            json.put("locked", refusal(which)).put("payloadText", schedule.payload());
            // Otherwise the text stays, and is refused by a PUT that would have lost the payload.
            if (JobJson.withPayload(definition, schedule.payload()).has("payload")) {
                definition.remove("payloadText");
            }
            return json.set("definition", definition);
        }));
    }

    private @Nullable String refusal(String name) {
        try {
            cluster.guards().forEach(guard -> guard.schedule(name));
            return null;
        } catch (ApiGuard.Refused refused) {
            return refused.getMessage();
        }
    }

    @GetMapping("/schedules/{name}/explanation")
    CompletionStage<ResponseEntity<byte[]>> explain(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        return items(cluster.operations(call).explainSchedule(call.name(name)));
    }

    @GetMapping("/schedules/{name}/preview")
    CompletionStage<ResponseEntity<byte[]>> preview(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        String which = call.name(name);
        int count = previewCount(call);
        return ok(cluster.schedules()
                .find(which)
                .thenCompose(stored -> cluster.schedules()
                        .preview(found(stored, "schedule " + which).name(), count)));
    }

    /** The name matters only for jitter, and the job not at all, so both may be left out. */
    @PostMapping("/preview")
    CompletionStage<ResponseEntity<byte[]>> previewDraft(@RequestAttribute(CALL) Call call) {
        Schedule draft = call.body(body -> {
            body.node("type");
            body.node("payload");
            return ScheduleJson.read(
                    body,
                    body.text("name").orElse("preview"),
                    JobType.of("preview").job());
        });
        return ok(cluster.schedules().preview(draft, previewCount(call)));
    }

    private static int previewCount(Call call) {
        return call.query(query -> query.value("count", Values::integer)).orElse(DEFAULT_PREVIEW);
    }
}
