package dev.tockwork.web.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.StoreException;
import dev.tockwork.web.ApiGuard;
import dev.tockwork.web.json.FieldException;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.web.context.request.async.AsyncRequestTimeoutException;
import org.springframework.web.util.DisconnectedClientHelper;

/** A refusal or a failure, as the caller is told of it: an RFC 9457 problem. */
public final class Problem extends RuntimeException {
    public static final String MEDIA_TYPE = "application/problem+json";

    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(Problem.class);
    private static final int LONGEST = 2_000;

    private final int status;
    private String pointer = "";

    public Problem(int status, String detail) {
        super(detail.length() > LONGEST ? detail.substring(0, LONGEST) + "…" : detail, null, false, false);
        this.status = status;
    }

    static Problem of(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        return switch (failure) {
            case CompletionException _ when failure.getCause() != null -> of(failure.getCause());
            case Problem problem -> problem;
            case ApiGuard.Refused _ -> new Problem(403, message);
            case IllegalArgumentException _ -> {
                Problem problem = new Problem(400, message);
                problem.pointer = failure instanceof FieldException field
                        ? field.pointer().toString()
                        : "";
                yield problem;
            }
            case IllegalStateException _ -> new Problem(409, message);
            case StoreException store -> {
                // A driver's message may name hosts and accounts, so it goes only to the log.
                LOG.warn("The database failed a request to the API: {}", message);
                yield store.kind() == StoreException.Kind.REJECTED
                        ? new Problem(400, "The database refused the data. The server's log has the cause.")
                        : new Problem(
                                503, "The database is unavailable or busy. A change may or may not have been made.");
            }
            case AsyncRequestTimeoutException _ ->
                new Problem(503, "The request is taking long. It goes on, so a change may yet be made.");
            default -> {
                if (!DisconnectedClientHelper.isClientDisconnectedException(failure)) {
                    LOG.error("A request to the API failed", failure);
                }
                yield new Problem(500, "The request failed. The server's log has the cause.");
            }
        };
    }

    public int status() {
        return status;
    }

    public byte[] body() {
        ObjectNode json = Json.object()
                .put("status", status)
                .put("title", HttpStatus.valueOf(status).getReasonPhrase())
                .put("detail", getMessage());
        return Json.write(pointer.isEmpty() ? json : json.put("pointer", pointer));
    }
}
