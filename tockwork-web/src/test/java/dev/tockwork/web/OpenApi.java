package dev.tockwork.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.core.io.ClassPathResource;
import org.springframework.web.util.UriComponents;
import org.springframework.web.util.UriComponentsBuilder;

/** The OpenAPI document, as a check on requests and answers. */
final class OpenApi {
    static final JsonNode DOCUMENT = load();

    private static final JsonSchemaFactory FACTORY = JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012);
    private static final Map<JsonNode, JsonSchema> SCHEMAS = new ConcurrentHashMap<>();

    record Operation(String method, String path, JsonNode json) {
        String examplePath() {
            return path.replace("{id}", "1").replace("{name}", "name");
        }

        @Override
        public String toString() {
            return method + " " + path;
        }
    }

    private OpenApi() {}

    private static JsonNode load() {
        try {
            return Http.json(new ClassPathResource("dev/tockwork/web/openapi.json").getContentAsString(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<Operation> operations() {
        List<Operation> all = new ArrayList<>();
        for (var path : DOCUMENT.path("paths").properties()) {
            for (var method : path.getValue().properties()) {
                all.add(new Operation(method.getKey().toUpperCase(Locale.ROOT), path.getKey(), method.getValue()));
            }
        }
        return all;
    }

    static void check(String method, String address, String body, int status, JsonNode answer) {
        UriComponents uri = UriComponentsBuilder.fromUriString(address).build();
        JsonNode operation = operations().stream()
                .filter(it -> it.method().equals(method)
                        && uri.getPath().matches(it.path().replaceAll("\\{\\w+}", "[^/]+")))
                .findFirst()
                .orElseThrow(() -> new AssertionError("Not documented: " + method + " " + address))
                .json();
        List<String> parameters = new ArrayList<>();
        for (JsonNode parameter : operation.path("parameters")) {
            JsonNode whole = parameter.has("$ref")
                    ? DOCUMENT.at(parameter.get("$ref").asText().substring(1))
                    : parameter;
            parameters.add(whole.path("name").asText());
        }
        assertThat(uri.getQueryParams().keySet()).isSubsetOf(parameters);
        if (!body.isEmpty()) {
            validate(operation.path("requestBody"), Http.json(body));
        }
        if (!address.equals("/openapi.json")) {
            validate(operation.path("responses").path(Integer.toString(status)), answer);
        }
    }

    private static void validate(JsonNode message, JsonNode value) {
        JsonSchema schema = SCHEMAS.computeIfAbsent(message.at("/content/application~1json/schema"), given -> {
            ObjectNode root = ((ObjectNode) given).deepCopy();
            root.set("components", DOCUMENT.get("components").deepCopy());
            closeObjects(root);
            return FACTORY.getSchema(root.put("unevaluatedProperties", false));
        });
        assertThat(schema.validate(value)).as("%s", value).isEmpty();
    }

    /** The published schemas leave room for new fields. Here, a field that they do not name is a mistake. */
    private static void closeObjects(JsonNode schema) {
        schema.forEach(OpenApi::closeObjects);
        List<JsonNode> values = new ArrayList<>();
        schema.path("properties").forEach(values::add);
        values.add(schema.path("items"));
        values.stream()
                .filter(value -> value.has("$ref"))
                .forEach(value -> ((ObjectNode) value).put("unevaluatedProperties", false));
    }
}
