package dev.tockwork.web.api;

import static dev.tockwork.web.api.Call.CALL;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tockwork.Enqueued;
import dev.tockwork.Job;
import dev.tockwork.Workflow;
import dev.tockwork.web.json.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Stores jobs. Their bodies can be large, so they are read on a thread that is not an event loop. */
@RestController
@RequestMapping(Mount.API)
final class EnqueueController extends Endpoints {
    private static final int MAX_JOBS = 10_000;

    private final Cluster cluster;

    EnqueueController(Cluster cluster) {
        this.cluster = cluster;
    }

    @PostMapping("/jobs")
    CompletionStage<ResponseEntity<byte[]>> enqueue(@RequestAttribute(CALL) Call call) {
        return CompletableFuture.supplyAsync(call::json)
                .thenComposeAsync(body -> body.isArray() ? many(call, body) : one(call, body));
    }

    private CompletionStage<ResponseEntity<byte[]>> one(Call call, JsonNode body) {
        Job<?> job = Fields.read(body, this::job);
        return cluster.jobs().enqueue(job).thenCompose(result -> {
            int status = result.status() == Enqueued.Status.CREATED ? 201 : 200;
            ResponseEntity<byte[]> answer = json(status).body(Json.write(result));
            return cluster.recorded(call, "enqueue", "job " + result.id(), CompletableFuture.completedStage(answer));
        });
    }

    private CompletionStage<ResponseEntity<byte[]>> many(Call call, JsonNode body) {
        requireFew(body.size());
        List<Job<?>> jobs = new ArrayList<>();
        body.forEach(job -> jobs.add(Fields.read(job, JsonPointer.empty().appendIndex(jobs.size()), this::job)));
        return items(
                cluster.recorded(call, "enqueue", describe(jobs), cluster.jobs().enqueueAll(jobs)));
    }

    @PostMapping("/workflows")
    CompletionStage<ResponseEntity<byte[]>> enqueueWorkflow(@RequestAttribute(CALL) Call call) {
        return ok(CompletableFuture.supplyAsync(() -> call.body(this::workflow))
                .thenComposeAsync(workflow -> {
                    String target = describe(workflow.steps().stream()
                            .<Job<?>>map(Workflow.Step::job)
                            .toList());
                    return cluster.recorded(
                            call, "enqueue workflow", target, cluster.jobs().enqueueWorkflow(workflow));
                })
                .thenApply(steps -> Map.of("steps", steps)));
    }

    private Workflow workflow(Fields fields) {
        requireFew(fields.required("steps", fields.node("steps")).size());
        Workflow workflow = new Workflow();
        fields.objects(
                "steps",
                step -> workflow.step(
                        step.required("name", step.text("name")),
                        job(step),
                        step.list("parents", name -> name).orElse(List.of())));
        return workflow;
    }

    private Job<?> job(Fields fields) {
        return JobJson.read(fields, cluster.guards());
    }

    private static void requireFew(int jobs) {
        if (jobs > MAX_JOBS) {
            throw new Problem(413, "A request may have " + MAX_JOBS + " jobs, and this has " + jobs);
        }
    }

    private static String describe(List<Job<?>> jobs) {
        return jobs.stream()
                .map(job -> job.type().name())
                .distinct()
                .limit(10)
                .collect(Collectors.joining(", ", jobs.size() + " jobs: ", ""));
    }
}
