package dev.tockwork.web.json;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.Limit;

/** How many jobs of a type may run. */
public final class LimitJson {
    private LimitJson() {}

    public static Limit read(Fields fields) {
        Limit limit = fields.object("rate", LimitJson::rate).orElse(Limit.none());
        limit = fields.with(limit, "concurrency", Values::integer, (it, jobs) -> it.concurrency(jobs));
        limit = fields.with(limit, "perNode", Values::integer, (it, jobs) -> it.perNode(jobs));
        return fields.with(limit, "perExclusion", Values::integer, (it, jobs) -> it.perExclusion(jobs));
    }

    private static Limit rate(Fields rate) {
        return Limit.none()
                .rate(
                        rate.required("starts", rate.value("starts", Values::integer)),
                        rate.required("per", rate.duration("per")));
    }

    /** The keys that {@link #read} takes. */
    public static ObjectNode write(Limit limit) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("concurrency", limit.concurrency())
                .put("perNode", limit.perNode())
                .put("perExclusion", limit.perExclusion());
        Limit.Rate rate = limit.rate();
        if (rate != null) {
            json.putObject("rate").put("starts", rate.starts()).put("per", Values.text(rate.period()));
        }
        json.properties().removeIf(key -> key.getValue().isNull());
        return json;
    }
}
