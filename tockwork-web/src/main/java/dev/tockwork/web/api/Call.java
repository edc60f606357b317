package dev.tockwork.web.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.web.json.Fields;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A request that has passed the security filter. Every controller method needs one, so none can be reached around the
 * filter. It carries the body, so that the application's own codecs and their limits play no part.
 */
public final class Call {
    /** The request attribute that holds it. */
    public static final String CALL = "dev.tockwork.web.call";

    private final Caller caller;
    private final boolean bearer;
    private final boolean secure;
    private final ObjectNode query = JsonNodeFactory.instance.objectNode();
    private final byte[] body;

    public Call(Caller caller, boolean bearer, boolean secure, Map<String, List<String>> parameters, byte[] body) {
        this.caller = caller;
        this.bearer = bearer;
        this.secure = secure;
        this.body = body;
        parameters.forEach((key, values) -> {
            if (values.size() > 1) {
                values.forEach(query.putArray(key)::add);
            } else if (values.get(0) != null && !values.get(0).isEmpty()) {
                query.put(key, values.get(0));
            }
        });
    }

    Caller caller() {
        return caller;
    }

    boolean isBearer() {
        return bearer;
    }

    boolean isSecure() {
        return secure;
    }

    /** Servers refuse a slash or a semicolon in a path, so any name can also be given as {@code /-?name=...}. */
    String name(String inPath) {
        JsonNode inQuery = inPath.equals("-") ? query.remove("name") : null;
        return inQuery == null ? inPath : inQuery.asText();
    }

    <T> T query(Function<Fields, T> reader) {
        return Fields.read(query, reader);
    }

    JsonNode json() {
        if (body.length == 0) {
            throw new IllegalArgumentException("The request needs a body of JSON");
        }
        return Json.read(body);
    }

    <T> T body(Function<Fields, T> reader) {
        return Fields.read(json(), reader);
    }

    <T> Optional<T> optionalBody(Function<Fields, Optional<T>> reader) {
        return body.length == 0 ? Optional.empty() : body(reader);
    }
}
