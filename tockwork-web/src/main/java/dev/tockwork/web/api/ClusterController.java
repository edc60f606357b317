package dev.tockwork.web.api;

import static dev.tockwork.web.api.Call.CALL;

import dev.tockwork.RunFilter;
import dev.tockwork.RunInfo;
import dev.tockwork.web.json.Values;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** What is read of the cluster as a whole. */
@RestController
@RequestMapping(Mount.API)
final class ClusterController extends Endpoints {
    private final Cluster cluster;

    ClusterController(Cluster cluster) {
        this.cluster = cluster;
    }

    @GetMapping("/statistics")
    CompletionStage<ResponseEntity<byte[]>> statistics(@RequestAttribute(CALL) Call call) {
        return ok(cluster.jobs().statistics());
    }

    @GetMapping("/activity")
    CompletionStage<ResponseEntity<byte[]>> activity(@RequestAttribute(CALL) Call call) {
        record Span(Duration window, int buckets) {}
        Span span = call.query(query -> new Span(
                query.duration("window").orElse(Duration.ofMinutes(15)),
                query.value("buckets", Values::integer).orElse(60)));
        return ok(cluster.operations(call).activity(span.window(), span.buckets()));
    }

    @GetMapping("/runs")
    CompletionStage<ResponseEntity<byte[]>> runs(@RequestAttribute(CALL) Call call) {
        return ok(page(call, query -> {
            RunFilter filter = RunFilter.all()
                    .type(query.text("type").orElse(null))
                    .result(query.choice("result", RunInfo.Result.class).orElse(null))
                    .jobId(query.number("jobId").orElse(null))
                    .key(query.text("key").orElse(null))
                    .schedule(query.text("schedule").orElse(null))
                    .from(query.instant("from").orElse(null))
                    .to(query.instant("to").orElse(null));
            return (cursor, limit) -> cluster.operations(call).runs(filter, cursor, limit);
        }));
    }

    @GetMapping("/failures")
    CompletionStage<ResponseEntity<byte[]>> failures(@RequestAttribute(CALL) Call call) {
        return items(cluster.operations(call).failures());
    }

    @GetMapping("/nodes")
    CompletionStage<ResponseEntity<byte[]>> nodes(@RequestAttribute(CALL) Call call) {
        return ok(page(call, query -> cluster.operations(call)::nodes));
    }

    @GetMapping("/actions")
    CompletionStage<ResponseEntity<byte[]>> actions(@RequestAttribute(CALL) Call call) {
        return ok(page(call, query -> cluster.operations(call)::actions));
    }
}
