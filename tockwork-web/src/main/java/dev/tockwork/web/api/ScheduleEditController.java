package dev.tockwork.web.api;

import static dev.tockwork.web.api.Call.CALL;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tockwork.Change;
import dev.tockwork.Schedule;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.web.json.Fields;
import dev.tockwork.web.json.ScheduleJson;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Changes schedules, and adds runs to them. */
@RestController
@RequestMapping(Mount.API)
final class ScheduleEditController extends Endpoints {
    private final Cluster cluster;

    ScheduleEditController(Cluster cluster) {
        this.cluster = cluster;
    }

    @PostMapping("/schedules")
    CompletionStage<ResponseEntity<byte[]>> create(@RequestAttribute(CALL) Call call) {
        Schedule schedule = call.body(body -> read(body, body.required("name", body.text("name"))));
        String target = "schedule " + schedule.name();
        return cluster.recorded(
                call, "create", target, cluster.schedules().create(schedule).thenApply(created -> {
                    if (!created) {
                        throw new Problem(409, "There is already a " + target);
                    }
                    return json(201).body(Json.write(Map.of("result", Change.APPLIED)));
                }));
    }

    @PutMapping("/schedules/{name}")
    CompletionStage<ResponseEntity<byte[]>> put(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        String which = call.name(name);
        Schedule schedule = call.body(body -> {
            if (!body.text("name").orElse(which).equals(which)) {
                throw body.error("name", "differs from the name in the path; a schedule cannot be renamed");
            }
            return read(body, which);
        });
        return change(call, "store", which, cluster.schedules().put(schedule));
    }

    private Schedule read(Fields body, String name) {
        return ScheduleJson.read(body, guarded(name), JobJson.plain(body, cluster.guards()));
    }

    private String guarded(String name) {
        cluster.guards().forEach(guard -> guard.schedule(name));
        return name;
    }

    @DeleteMapping("/schedules/{name}")
    CompletionStage<ResponseEntity<byte[]>> delete(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        String which = guarded(call.name(name));
        return change(call, "delete", which, cluster.schedules().delete(which));
    }

    private CompletionStage<ResponseEntity<byte[]>> change(
            Call call, String action, String name, CompletionStage<Change> change) {
        return ok(cluster.recorded(call, action, "schedule " + name, changed(change, "schedule " + name)));
    }

    @PostMapping("/schedules/{name}/pause")
    CompletionStage<ResponseEntity<byte[]>> pause(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        String which = call.name(name);
        return ok(changed(cluster.operations(call).pauseSchedule(which), "schedule " + which));
    }

    @PostMapping("/schedules/{name}/resume")
    CompletionStage<ResponseEntity<byte[]>> resume(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        String which = call.name(name);
        return ok(changed(cluster.operations(call).resumeSchedule(which), "schedule " + which));
    }

    @PostMapping("/schedules/{name}/run")
    CompletionStage<ResponseEntity<byte[]>> run(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        Optional<JsonNode> payload = call.optionalBody(body -> body.node("payload"));
        return ok(extraRuns(
                call,
                "run now",
                call.name(name),
                schedule -> payload.map(json -> JobJson.payload(schedule.type(), json, cluster.guards()))
                        .map(json -> cluster.schedules().runNow(schedule.name(), json))
                        .orElseGet(() -> cluster.schedules().runNow(schedule.name()))));
    }

    @PostMapping("/schedules/{name}/backfill")
    CompletionStage<ResponseEntity<byte[]>> backfill(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        record Range(Instant from, Instant to) {}
        Range range = call.body(body ->
                new Range(body.required("from", body.instant("from")), body.required("to", body.instant("to"))));
        return items(extraRuns(
                call,
                "backfill",
                call.name(name),
                schedule -> cluster.schedules().backfill(schedule.name(), range.from(), range.to())));
    }

    private <T> CompletionStage<T> extraRuns(
            Call call, String action, String name, Function<ScheduleInfo, CompletionStage<T>> add) {
        String target = "schedule " + name;
        return cluster.recorded(
                call,
                action,
                target,
                cluster.schedules().find(name).thenCompose(stored -> add.apply(found(stored, target))));
    }

    @PostMapping("/groups/{name}/pause")
    CompletionStage<ResponseEntity<byte[]>> pauseGroup(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        return group(call, "pause", call.name(name), cluster.schedules()::pauseGroup);
    }

    @PostMapping("/groups/{name}/resume")
    CompletionStage<ResponseEntity<byte[]>> resumeGroup(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        return group(call, "resume", call.name(name), cluster.schedules()::resumeGroup);
    }

    private CompletionStage<ResponseEntity<byte[]>> group(
            Call call, String action, String name, Function<String, CompletionStage<Integer>> change) {
        return ok(cluster.recorded(
                call, action, "group " + name, change.apply(name).thenApply(count -> {
                    if (count == 0) {
                        throw absent("schedule in group " + name);
                    }
                    return Map.of("schedules", count);
                })));
    }
}
