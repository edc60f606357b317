package dev.tockwork.server;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tockwork.server.cli.Cli;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.stream.Stream;

/** A finished command, run in this JVM. */
record Invocation(int exit, String out, String err) {
    private static final ObjectMapper JSON = new ObjectMapper();

    static Invocation tockwork(Object... args) {
        return tockwork(Map.of(), args);
    }

    static Invocation tockwork(Map<String, String> environment, Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Cli.run(
                environment,
                new PrintWriter(out),
                new PrintWriter(err),
                Stream.of(args).map(String::valueOf).toArray(String[]::new));
        return new Invocation(exit, out.toString(), err.toString());
    }

    JsonNode json() {
        return parse(out);
    }

    static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (JsonProcessingException e) {
            throw new AssertionError("Not JSON: " + json, e);
        }
    }
}
