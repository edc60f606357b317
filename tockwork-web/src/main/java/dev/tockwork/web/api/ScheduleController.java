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
import dev.tockwork.JobType;
import org.jspecify.annotations.Nullable;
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

/** Reads and previews schedules. */
@RestController
@RequestMapping(Mount.API)
final class ScheduleController extends Endpoints {
    private static final int MAX_DETAILED = 100;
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
            Details details = new Details(count(query, "recent"), count(query, "coming"));
            boolean plain = details.recent() == 0 && details.coming() == 0;
            return (cursor, limit) -> cluster.operations(call)
                    .schedules(filter, cursor, plain ? limit : Math.min(limit, MAX_DETAILED))
                    .thenCompose(page -> detailed(page, details));
        }));
    }

    private record Details(int recent, int coming) {}

    private static int count(Fields query, String key) {
        int count = query.value(key, Values::integer).orElse(0);
        if (count < 0 || count > MAX_DETAILED) {
            throw query.error(key, "must be from 0 to " + MAX_DETAILED);
        }
        return count;
    }

    /** One schedule after another, so that a page takes one connection at a time. */
    private CompletionStage<Page<ObjectNode>> detailed(Page<ScheduleInfo> page, Details details) {
        List<ObjectNode> items = new ArrayList<>();
        CompletionStage<Void> work = CompletableFuture.completedStage(null);
        for (ScheduleInfo schedule : page.items()) {
            ObjectNode json = Json.tree(schedule);
            items.add(json);
            if (details.recent() > 0) {
                work = work.thenCompose(none -> cluster.schedules().history(schedule.name(), details.recent()))
                        .thenAccept(runs -> json.putPOJO("recent", runs.stream().map(Ending::of).toList()));
            }
            if (details.coming() > 0) {
                work = work.thenCompose(none -> coming(schedule, details.coming()))
                        .thenAccept(firings -> json.putPOJO("coming", firings));
            }
        }
        return work.thenApply(none -> new Page<>(items, page.next()));
    }

    /** A run without its error, which may be long. */
    record Ending(@Nullable Long jobId, RunInfo.Result result, Instant endedAt) {
        static Ending of(RunInfo run) {
            return new Ending(run.jobId(), run.result(), run.endedAt());
        }
    }

    /** A schedule that has just been deleted, or whose kind of timing this node lacks, must not fail the page. */
    private CompletionStage<List<Instant>> coming(ScheduleInfo schedule, int count) {
        if (schedule.state() != ScheduleInfo.State.ACTIVE) {
            return CompletableFuture.completedStage(List.of());
        }
        return cluster.schedules()
                .preview(schedule.name(), count)
                .thenApply(Preview::firings)
                .exceptionally(failure -> Optional.ofNullable(schedule.nextAt()).stream().toList());
    }

    @GetMapping("/schedules/{name}")
    CompletionStage<ResponseEntity<byte[]>> find(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        String which = call.name(name);
        return ok(cluster.operations(call).schedule(which).thenApply(stored -> {
            StoredSchedule schedule = found(stored, "schedule " + which);
            ObjectNode json = Json.tree(schedule.info()).put("pausedBy", schedule.pausedBy());
            ObjectNode definition = ScheduleJson.write(schedule).put("type", schedule.info().type());
            json.set("payloadText", JobJson.withPayload(definition, schedule.payload()).remove("payloadText"));
            return json.set("definition", definition);
        }));
    }

    @GetMapping("/schedules/{name}/explanation")
    CompletionStage<ResponseEntity<byte[]>> explain(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        return items(cluster.operations(call).explainSchedule(call.name(name)));
    }

    @GetMapping("/schedules/{name}/preview")
    CompletionStage<ResponseEntity<byte[]>> preview(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        String which = call.name(name);
        int count = previewCount(call);
        return ok(cluster.schedules().find(which).thenCompose(stored -> cluster.schedules().preview(found(stored, "schedule " + which).name(), count)));
    }

    /** The name matters only for jitter, and the job not at all, so both may be left out. */
    @PostMapping("/preview")
    CompletionStage<ResponseEntity<byte[]>> previewDraft(@RequestAttribute(CALL) Call call) {
        Schedule draft = call.body(body -> {
            body.node("type");
            body.node("payload");
            return ScheduleJson.read(body, body.text("name").orElse("preview"), JobType.of("preview").job());
        });
        return ok(cluster.schedules().preview(draft, previewCount(call)));
    }

    private static int previewCount(Call call) {
        return call.query(query -> query.value("count", Values::integer)).orElse(DEFAULT_PREVIEW);
    }
}
