package dev.tockwork.web.api;

import static dev.tockwork.web.api.Call.CALL;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.JobFilter;
import dev.tockwork.JobInfo;
import dev.tockwork.Operations;
import dev.tockwork.web.json.Values;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Lists, explains and changes stored jobs. */
@RestController
@RequestMapping(Mount.API + "/jobs")
final class JobController extends Endpoints {
    private static final String ID = "/{id:\\d{1,18}}";

    private final Cluster cluster;

    JobController(Cluster cluster) {
        this.cluster = cluster;
    }

    @GetMapping
    CompletionStage<ResponseEntity<byte[]>> list(@RequestAttribute(CALL) Call call) {
        return ok(page(call, query -> {
            JobFilter filter = JobJson.filter(query);
            return (cursor, limit) -> cluster.operations(call).jobs(filter, cursor, limit);
        }));
    }

    @GetMapping(ID)
    CompletionStage<ResponseEntity<byte[]>> find(@RequestAttribute(CALL) Call call, @PathVariable long id) {
        return ok(cluster.operations(call).job(id).thenCombine(cluster.jobs().find(id), (summary, whole) -> {
            JobInfo job = found(whole, unfinished(id));
            return JobJson.withPayload(Json.tree(found(summary, unfinished(id))), job.payload())
                    .put("error", job.error());
        }));
    }

    @GetMapping(ID + "/explanation")
    CompletionStage<ResponseEntity<byte[]>> explain(@RequestAttribute(CALL) Call call, @PathVariable long id) {
        return items(cluster.operations(call).explain(id));
    }

    @GetMapping(ID + "/parents")
    CompletionStage<ResponseEntity<byte[]>> parents(@RequestAttribute(CALL) Call call, @PathVariable long id) {
        return ok(
                page(call, query -> (cursor, limit) -> cluster.operations(call).parents(id, cursor, limit)));
    }

    @GetMapping(ID + "/dependants")
    CompletionStage<ResponseEntity<byte[]>> dependants(@RequestAttribute(CALL) Call call, @PathVariable long id) {
        return ok(
                page(call, query -> (cursor, limit) -> cluster.operations(call).dependants(id, cursor, limit)));
    }

    @PostMapping(ID + "/retry")
    CompletionStage<ResponseEntity<byte[]>> retry(@RequestAttribute(CALL) Call call, @PathVariable long id) {
        return one(id, cluster.operations(call).retry(List.of(id)));
    }

    @PostMapping(ID + "/cancel")
    CompletionStage<ResponseEntity<byte[]>> cancel(@RequestAttribute(CALL) Call call, @PathVariable long id) {
        return one(id, cluster.operations(call).cancel(List.of(id)));
    }

    @PostMapping(ID + "/discard")
    CompletionStage<ResponseEntity<byte[]>> discard(@RequestAttribute(CALL) Call call, @PathVariable long id) {
        return one(id, cluster.operations(call).discard(List.of(id)));
    }

    @PostMapping(ID + "/reschedule")
    CompletionStage<ResponseEntity<byte[]>> reschedule(@RequestAttribute(CALL) Call call, @PathVariable long id) {
        Instant at = call.optionalBody(body -> Optional.of(body.required("at", body.instant("at"))))
                .orElseGet(Instant::now);
        return ok(cluster.recorded(
                call, "reschedule", "job " + id, changed(cluster.jobs().reschedule(id, at), unfinished(id))));
    }

    /** As a bulk change of one, since that is recorded in its own transaction. */
    private static CompletionStage<ResponseEntity<byte[]>> one(long id, CompletionStage<Operations.Bulk> bulk) {
        return ok(changed(
                bulk.thenApply(done -> done.results().keySet().iterator().next()), unfinished(id)));
    }

    private static String unfinished(long id) {
        return "unfinished job " + id + ". One that has finished is in the history: /api/runs?jobId=" + id;
    }

    @PostMapping("/retry")
    CompletionStage<ResponseEntity<byte[]>> retryAll(@RequestAttribute(CALL) Call call) {
        Operations operations = cluster.operations(call);
        return bulk(call, operations::retry, operations::retry);
    }

    @PostMapping("/cancel")
    CompletionStage<ResponseEntity<byte[]>> cancelAll(@RequestAttribute(CALL) Call call) {
        Operations operations = cluster.operations(call);
        return bulk(call, operations::cancel, operations::cancel);
    }

    @PostMapping("/discard")
    CompletionStage<ResponseEntity<byte[]>> discardAll(@RequestAttribute(CALL) Call call) {
        Operations operations = cluster.operations(call);
        return bulk(call, operations::discard, operations::discard);
    }

    /** The whole request is read before anything changes, so a mistyped filter cannot widen to every job. */
    private static CompletionStage<ResponseEntity<byte[]>> bulk(
            Call call,
            Function<Collection<Long>, CompletionStage<Operations.Bulk>> byIds,
            Function<JobFilter, CompletionStage<Operations.Bulk>> byFilter) {
        record Choice(List<Long> ids, Optional<JobFilter> filter) {}
        Choice choice = call.body(body -> {
            body.oneOf("ids", "filter");
            body.node("filter")
                    .ifPresent(filter -> filter.properties().forEach(key -> {
                        if (key.getValue().isNull()) {
                            throw body.error(
                                    "filter", "'" + key.getKey() + "' is null; to match anything, leave it out");
                        }
                    }));
            return new Choice(
                    body.list("ids", Values::number).orElse(List.of()), body.object("filter", JobJson::filter));
        });
        return ok(choice.filter()
                .map(byFilter)
                .orElseGet(() -> byIds.apply(choice.ids()))
                .thenApply(bulk -> {
                    ObjectNode json = Json.object().put("changed", bulk.changed());
                    ObjectNode results = json.putObject("results");
                    bulk.results().forEach((result, count) -> results.put(Values.text(result), count));
                    return json;
                }));
    }
}
