package dev.tockwork.server.work;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.tockwork.Handler;
import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.Run;
import dev.tockwork.web.json.Fields;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * HTTP jobs whose request is their payload. Whoever can write to the API or the database chooses it, so it reaches only
 * allowed hosts and can name no secret.
 */
public record ApiHttpJobs(AllowedHosts hosts) implements Handler<JsonNode> {
    public static final JobType<JsonNode> TYPE = JobType.of("tockwork.http", JsonNode.class);

    private static final Host NO_SECRETS = new Host(Map.of(), List.of(), () -> true);

    @Override
    public Outcome handle(JsonNode payload, Run run) throws InterruptedException {
        Work call;
        try {
            call = read(Objects.requireNonNullElse(payload, NullNode.getInstance()));
        } catch (IllegalArgumentException e) {
            return Outcome.giveUp("Refused: " + e.getMessage());
        }
        return call.run(run, NO_SECRETS);
    }

    /** Throws {@link IllegalArgumentException} if this node would not make the call. */
    public Work read(JsonNode payload) {
        HttpCall call = Fields.read(payload, fields -> new WorkReader(Template::literal).http(fields));
        hosts.check(HttpCall.uri(call.url().toString()));
        // A redirect stays on its host, but may move to the port of https.
        // And each connectTimeout takes a client, with its thread, for good.
        if (call.followRedirects() || payload.hasNonNull("connectTimeout")) {
            throw new IllegalArgumentException(
                    "followRedirects and connectTimeout are only for jobs in a server's own file");
        }
        return call;
    }
}
