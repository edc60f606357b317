package dev.tockwork.web.api;

import static dev.tockwork.web.api.Call.CALL;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tockwork.Enqueued;
import dev.tockwork.Job;
import dev.tockwork.Workflow;
import dev.tockwork.web.json.Fields;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Stores jobs. */
@RestController
@RequestMapping(Mount.API)
final class EnqueueController extends Endpoints {
    private static final int MAX_JOBS = 10_000;

    private final Cluster cluster;
    private final Noted noted = new Noted();

    EnqueueController(Cluster cluster) {
        this.cluster = cluster;
    }

    @PostMapping("/jobs")
    CompletionStage<ResponseEntity<byte[]>> enqueue(@RequestAttribute(CALL) Call call) {
        JsonNode body = call.json();
        return body.isArray() ? many(call, body) : one(call, body);
    }

    private CompletionStage<ResponseEntity<byte[]>> one(Call call, JsonNode body) {
        Job<?> job = Fields.read(body, this::job);
        return cluster.jobs().enqueue(job).thenCompose(result -> {
            int status = result.status() == Enqueued.Status.CREATED ? 201 : 200;
            ResponseEntity<byte[]> answer = json(status).body(Json.write(result));
            return recorded(call, "job " + result.id(), CompletableFuture.completedStage(answer));
        });
    }

    private CompletionStage<ResponseEntity<byte[]>> many(Call call, JsonNode body) {
        requireFew(body.size());
        List<Job<?>> jobs = new ArrayList<>();
        body.forEach(job -> jobs.add(Fields.read(job, JsonPointer.empty().appendIndex(jobs.size()), this::job)));
        return items(recorded(call, describe(jobs), cluster.jobs().enqueueAll(jobs)));
    }

    @PostMapping("/workflows")
    CompletionStage<ResponseEntity<byte[]>> enqueueWorkflow(@RequestAttribute(CALL) Call call) {
        Workflow workflow = call.body(this::workflow);
        String target = describe(
                workflow.steps().stream().<Job<?>>map(Workflow.Step::job).toList());
        return ok(recorded(call, target, cluster.jobs().enqueueWorkflow(workflow))
                .thenApply(steps -> Map.of("steps", steps)));
    }

    /** A script is noted once an hour, or its routine work would push all else out of the record. */
    private <T> CompletionStage<T> recorded(Call call, String target, CompletionStage<T> stored) {
        if (!call.isBearer()) {
            return cluster.recorded(call, "enqueue", target, stored);
        }
        return stored.thenCompose(result -> noted.add(call.caller().name(), Instant.now())
                ? cluster.recorded(call, "enqueue", target + ", and any more this hour", stored)
                : stored);
    }

    /** The callers that have been noted in the present hour. */
    private static final class Noted {
        private final Set<String> names = new HashSet<>();
        private Instant hour = Instant.EPOCH;

        synchronized boolean add(String name, Instant now) {
            if (!now.truncatedTo(ChronoUnit.HOURS).equals(hour)) {
                hour = now.truncatedTo(ChronoUnit.HOURS);
                names.clear();
            }
            return names.add(name);
        }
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
