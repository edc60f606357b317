package dev.tockwork.web.api;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.web.json.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;

/** The API's JSON, on a mapper of its own, so that it is the same whichever Jackson an application has and sets up. */
public final class Json {
    private static final int MAX_DEPTH = 100;
    /** Bounds the memory of a tree, which for tiny values is many times their text. */
    private static final int MAX_TOKENS = 1_000_000;

    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .maxTokenCount(MAX_TOKENS)
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .addModule(new SimpleModule()
                    .addSerializer(Instant.class, as(Instant::toString))
                    .addSerializer(Duration.class, as(duration -> duration.getSeconds() + duration.getNano() / 1e9))
                    .addSerializer(Enum.class, as(constant -> Values.text((Enum<?>) constant))))
            .build();

    private Json() {}

    private static <T> JsonSerializer<T> as(Function<T, Object> plain) {
        return new JsonSerializer<>() {
            @Override
            public void serialize(T value, JsonGenerator json, SerializerProvider provider) throws IOException {
                provider.defaultSerializeValue(plain.apply(value), json);
            }
        };
    }

    static JsonNode read(byte[] text) {
        try {
            return MAPPER.readTree(text);
        } catch (StreamConstraintsException e) {
            throw new IllegalArgumentException(
                    "The JSON is past a limit: " + e.getOriginalMessage().replaceAll(", from `.*`", ""), e);
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            String cause = e.getOriginalMessage().replaceFirst("(?s) \\((start marker|for|bound as) .*", "");
            throw new IllegalArgumentException("The body is not valid JSON" + place + ": " + cause, e);
        } catch (IOException e) {
            throw new IllegalArgumentException("The body is not valid JSON: " + e.getMessage(), e);
        }
    }

    /** Times are ISO 8601, durations are seconds, and enum constants are in lower case. */
    public static byte[] write(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static ObjectNode tree(Object record) {
        return MAPPER.valueToTree(record);
    }

    static ObjectNode object() {
        return MAPPER.createObjectNode();
    }
}
