package dev.tockwork.server.work;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tockwork.web.json.Fields;
import dev.tockwork.web.json.Spelling;
import dev.tockwork.web.json.Values;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/**
 * Reads the keys that say what a job does.
 *
 * @param templates reads text that may refer to secrets
 */
public record WorkReader(Function<String, Template> templates) {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration HTTP_TIMEOUT = Duration.ofMinutes(5);
    private static final List<String> METHODS = List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");
    private static final Pattern SECRET = Pattern.compile("(?<!\\$)\\$\\{(env:[A-Za-z_]|file:[./~])");

    /** Reads a job of a file. Its {@code timeout} stands in for that of a call that has none. */
    public Work read(Fields job, Function<String, Path> paths) {
        if (job.oneOf("http", "command").equals("command")) {
            return command(job, paths);
        }
        Duration timeout = job.duration("timeout").orElse(HTTP_TIMEOUT);
        return job.required("http", job.object("http", http -> http(http, timeout)));
    }

    private Command command(Fields job, Function<String, Path> paths) {
        List<String> words = job.required("command", job.list("command", WorkReader::argument));
        if (words.isEmpty() || words.get(0).isBlank() || words.get(0).startsWith("-")) {
            throw job.error("command", "it must start with a program");
        }
        boolean list = job.node("command").orElseThrow().isArray();
        return new Command(
                list ? words : List.of("/bin/sh", "-c", words.get(0)),
                entries(job, "env", (name, value) -> {
                    if (!name.matches("[^=\\x00]+") || value.indexOf(0) >= 0) {
                        throw new IllegalArgumentException("a variable cannot have = in its name, or a NUL");
                    }
                }),
                job.value("directory", paths).orElse(Path.of("")).toAbsolutePath(),
                job.value("input", templates).orElse(Template.literal("")));
    }

    private static String argument(String text) {
        if (SECRET.matcher(text).find()) {
            throw new IllegalArgumentException(
                    "every user of the machine can see a command's arguments, so give it secrets under 'env'");
        }
        if (text.indexOf(0) >= 0) {
            throw new IllegalArgumentException("a command cannot contain a NUL");
        }
        return text;
    }

    HttpCall http(Fields http) {
        return http(http, HTTP_TIMEOUT);
    }

    private HttpCall http(Fields http, Duration timeout) {
        Optional<JsonNode> body = http.node("body");
        boolean json = body.filter(JsonNode::isContainerNode).isPresent();
        Map<String, Template> headers = entries(http, "headers", HttpCall::checkHeader);
        headers.forEach((name, value) -> {
            if (json
                    && name.equalsIgnoreCase("Content-Type")
                    && !value.toString().matches("(?i).*json.*")) {
                throw http.error("body", "keys and lists are sent as JSON. For " + value + ", write the body as text");
            }
        });
        return new HttpCall(
                http.value("method", WorkReader::method).orElse(body.isPresent() ? "POST" : "GET"),
                http.required("url", http.value("url", this::url)),
                headers,
                body.map(node -> http.at("body", () -> templates.apply(json ? node.toString() : node.asText())))
                        .orElse(null),
                json,
                http.value("connectTimeout", WorkReader::timeLimit).orElse(CONNECT_TIMEOUT),
                http.value("timeout", WorkReader::timeLimit).orElse(timeout),
                http.list("success", WorkReader::statuses)
                        .filter(given -> !given.isEmpty())
                        .<IntPredicate>map(given -> status -> given.stream().anyMatch(one -> one.test(status)))
                        .orElse(status -> status / 100 == 2),
                http.bool("followRedirects").orElse(false));
    }

    private Template url(String text) {
        Template url = templates.apply(text.strip());
        // A URL that starts with a secret cannot be judged before it is used.
        if (url.secrets().isEmpty() || !text.strip().startsWith("${")) {
            HttpCall.uri(url.fill(secret -> "1").replaceFirst("^(\\w+://[^/]*\\.)1\\b", "$1a"));
        }
        return url;
    }

    private Map<String, Template> entries(Fields parent, String key, BiConsumer<String, String> check) {
        Map<String, Template> entries = new LinkedHashMap<>();
        parent.object(key, fields -> {
            parent.node(key).orElseThrow().fieldNames().forEachRemaining(name -> {
                Template value = fields.value(name, templates).orElse(Template.literal(""));
                entries.put(name, fields.at(name, () -> {
                    check.accept(name, value.toString());
                    return value;
                }));
            });
            return entries;
        });
        return entries;
    }

    private static String method(String text) {
        String method = text.strip().toUpperCase(Locale.ROOT);
        if (!METHODS.contains(method)) {
            throw new IllegalArgumentException("'" + text + "' is not known; " + Spelling.hint(text, METHODS));
        }
        return method;
    }

    private static Duration timeLimit(String text) {
        Duration limit = Values.duration(text);
        if (limit.compareTo(Duration.ofMillis(1)) < 0 || limit.compareTo(Duration.ofDays(365)) > 0) {
            throw new IllegalArgumentException("a timeout is from 1ms to 365d, but this is " + text);
        }
        return limit;
    }

    private static IntPredicate statuses(String text) {
        String range = text.strip().toLowerCase(Locale.ROOT).replaceFirst("^([1-5])xx$", "$100-$199");
        if (range.matches("[1-5]\\d\\d(\\s*-\\s*[1-5]\\d\\d)?")) {
            int from = Integer.parseInt(range.substring(0, 3));
            int to = Integer.parseInt(range.substring(range.length() - 3));
            if (from <= to) {
                return status -> status >= from && status <= to;
            }
        }
        throw new IllegalArgumentException("'" + text + "' is not a status such as 204, 2xx or 200-204");
    }
}
