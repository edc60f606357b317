package dev.tockwork.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A client of one application. Each exchange that succeeds is also held against the OpenAPI document. */
public record Http(String base, Map<String, String> headers) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final JsonMapper LOOSE = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .build();

    public record Reply(HttpResponse<String> response) {
        public int status() {
            return response.statusCode();
        }

        public List<String> header(String name) {
            return response.headers().allValues(name);
        }

        public JsonNode ok() {
            assertThat(status()).as(response.body()).isBetween(200, 201);
            return json(response.body());
        }

        /** Checks that it is a problem with this status, whose detail has this text. */
        public JsonNode refused(int status, String text) {
            assertThat(status())
                    .as("%s %s", response.request(), response.body())
                    .isEqualTo(status);
            assertThat(header("Content-Type")).containsExactly("application/problem+json");
            assertThat(json(response.body()).path("detail").asText()).contains(text);
            return json(response.body());
        }

        /** As a browser would send them back. */
        public String cookies() {
            return header("Set-Cookie").stream()
                    .map(cookie -> cookie.split(";", 2)[0])
                    .collect(Collectors.joining("; "));
        }
    }

    public Http(String base) {
        this(base, Map.of());
    }

    /** Reads JSON in which quotes may be single, and left off keys. */
    public static JsonNode json(String text) {
        try {
            return LOOSE.readTree(text);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Http header(String name, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(name, value);
        return new Http(base, more);
    }

    public Reply get(String path) {
        return send("GET", path, "");
    }

    public Reply post(String path) {
        return send("POST", path, "");
    }

    public Reply post(String path, String looseJson) {
        return send("POST", path, json(looseJson).toString());
    }

    public Reply put(String path, String looseJson) {
        return send("PUT", path, json(looseJson).toString());
    }

    public Reply delete(String path) {
        return send("DELETE", path, "");
    }

    public Reply send(String method, String path, String body) {
        Reply reply = send(method, path, BodyPublishers.ofString(body));
        if (reply.status() < 300 && base.endsWith("/api")) {
            OpenApi.check(method, path, body, reply.status(), reply.ok());
        }
        return reply;
    }

    public Reply send(String method, String path, BodyPublisher body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + path))
                .method(method, body)
                .timeout(Duration.ofMinutes(1));
        headers.forEach(request::header);
        return new Reply(CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join());
    }
}
