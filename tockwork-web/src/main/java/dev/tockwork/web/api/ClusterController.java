package dev.tockwork.web.api;

import static dev.tockwork.web.api.Call.CALL;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.Calendar;
import dev.tockwork.Change;
import dev.tockwork.Enqueued;
import dev.tockwork.JobFilter;
import dev.tockwork.JobInfo;
import dev.tockwork.JobSummary;
import dev.tockwork.Limit;
import dev.tockwork.Operations;
import dev.tockwork.Page;
import dev.tockwork.Preview;
import dev.tockwork.RunFilter;
import dev.tockwork.RunInfo;
import dev.tockwork.Schedule;
import dev.tockwork.ScheduleFilter;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.StoredSchedule;
import dev.tockwork.web.json.CalendarJson;
import dev.tockwork.web.json.Fields;
import dev.tockwork.web.json.ScheduleJson;
import dev.tockwork.web.json.Values;
import dev.tockwork.web.json.LimitJson;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.MediaTypeFactory;
import org.springframework.http.ResponseEntity;
import org.springframework.util.DigestUtils;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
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

    /** A node's id goes out as text, since it is too large for a JavaScript number. */
    @GetMapping("/nodes")
    CompletionStage<ResponseEntity<byte[]>> nodes(@RequestAttribute(CALL) Call call) {
        return ok(page(call, query -> cluster.operations(call)::nodes).thenApply(nodes -> new Page<>(
                nodes.items().stream().map(node -> Json.tree(node).put("id", Long.toString(node.id()))).toList(),
                nodes.next())));
    }

    @GetMapping("/actions")
    CompletionStage<ResponseEntity<byte[]>> actions(@RequestAttribute(CALL) Call call) {
        return ok(page(call, query -> cluster.operations(call)::actions));
    }
}
