package dev.tockwork.web.api;

import static dev.tockwork.web.api.Call.CALL;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.Limit;
import dev.tockwork.web.json.LimitJson;
import dev.tockwork.web.json.Values;
import java.util.concurrent.CompletionStage;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Pauses job types, and sets limits at run time. */
@RestController
@RequestMapping(Mount.API)
final class LimitController extends Endpoints {
    private final Cluster cluster;

    LimitController(Cluster cluster) {
        this.cluster = cluster;
    }

    @GetMapping("/limits")
    CompletionStage<ResponseEntity<byte[]>> list(@RequestAttribute(CALL) Call call) {
        return ok(cluster.limits().list().thenApply(info -> {
            ObjectNode json = Json.tree(info);
            ObjectNode limits = json.putObject("limits");
            info.limits().forEach((type, limit) -> limits.set(type, LimitJson.write(limit)));
            return json;
        }));
    }

    @PostMapping("/types/{name}/pause")
    CompletionStage<ResponseEntity<byte[]>> pause(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        return ok(cluster.operations(call).pauseType(call.name(name)));
    }

    @PostMapping("/types/{name}/resume")
    CompletionStage<ResponseEntity<byte[]>> resume(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        return ok(cluster.operations(call).resumeType(call.name(name)));
    }

    @PutMapping("/types/{name}/limit")
    CompletionStage<ResponseEntity<byte[]>> set(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        String type = call.name(name);
        Limit limit = call.body(LimitJson::read);
        String target = "type " + type + " to " + LimitJson.write(limit);
        return ok(cluster.recorded(call, "set limit", target, cluster.limits().set(type, limit)));
    }

    @DeleteMapping("/types/{name}/limit")
    CompletionStage<ResponseEntity<byte[]>> clear(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        String type = call.name(name);
        return ok(cluster.recorded(
                call, "clear limit", "type " + type, cluster.limits().clear(type)));
    }

    @PutMapping("/nodes/{name}/limit")
    CompletionStage<ResponseEntity<byte[]>> setNode(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        String node = call.name(name);
        int most = call.body(body -> body.required("concurrency", body.value("concurrency", Values::integer)));
        return ok(cluster.recorded(
                call,
                "set limit",
                "node " + node + " to " + most,
                cluster.limits().setNode(node, most)));
    }

    @DeleteMapping("/nodes/{name}/limit")
    CompletionStage<ResponseEntity<byte[]>> clearNode(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        String node = call.name(name);
        return ok(cluster.recorded(
                call, "clear limit", "node " + node, cluster.limits().clearNode(node)));
    }
}
