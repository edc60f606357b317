package dev.tockwork.web.json;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Reads the keys of one object. A key that is absent or null gives an empty result, and a key that nobody asked for is
 * refused. Every error, those of the functions passed in included, is a {@link FieldException}.
 */
public final class Fields {
    private final JsonNode object;
    private final JsonPointer pointer;
    private final Set<String> asked = new LinkedHashSet<>();

    private Fields(JsonNode object, JsonPointer pointer) {
        this.object = object;
        this.pointer = pointer;
    }

    public static <T> T read(JsonNode object, Function<Fields, T> reader) {
        return read(object, JsonPointer.empty(), reader);
    }

    /** For an object that stands at {@code pointer} in a larger document. */
    public static <T> T read(JsonNode object, JsonPointer pointer, Function<Fields, T> reader) {
        if (!object.isObject()) {
            throw new FieldException(pointer, "expected keys with values, but found " + kind(object), null);
        }
        Fields fields = new Fields(object, pointer);
        T value = at(() -> pointer, () -> reader.apply(fields));
        object.fieldNames().forEachRemaining(key -> {
            if (!fields.asked.contains(key)) {
                throw fields.unknown(key, fields.asked);
            }
        });
        return value;
    }

    public Optional<JsonNode> node(String key) {
        asked.add(key);
        return Optional.ofNullable(object.get(key)).filter(node -> !node.isNull());
    }

    public Optional<String> text(String key) {
        return value(key, text -> text);
    }

    /** Parses a value that is text, a number or a boolean. */
    public <T> Optional<T> value(String key, Function<String, T> parse) {
        return node(key).map(node -> at(() -> pointer.appendProperty(key), () -> parse.apply(scalar(node))));
    }

    /** Gives {@code target} with {@code option} applied to the key's value, or unchanged if there is none. */
    public <T, V> T with(T target, String key, Function<String, V> parse, BiFunction<T, V, T> option) {
        return value(key, text -> option.apply(target, parse.apply(text))).orElse(target);
    }

    public Optional<Duration> duration(String key) {
        return value(key, Values::duration);
    }

    public Optional<Instant> instant(String key) {
        return value(key, Values::instant);
    }

    public Optional<Boolean> bool(String key) {
        return value(key, Values::bool);
    }

    public Optional<Long> number(String key) {
        return value(key, Values::number);
    }

    public <E extends Enum<E>> Optional<E> choice(String key, Class<E> type) {
        return value(key, text -> Values.choice(type, text));
    }

    public <T> Optional<T> object(String key, Function<Fields, T> reader) {
        return node(key).map(node -> read(node, pointer.appendProperty(key), reader));
    }

    /** A list of plain values. One value alone counts as a list of one. */
    public <T> Optional<List<T>> list(String key, Function<String, T> parse) {
        return elements(key, (node, place) -> at(() -> place, () -> parse.apply(scalar(node))));
    }

    /** A list of objects. One object alone counts as a list of one. */
    public <T> Optional<List<T>> objects(String key, Function<Fields, T> reader) {
        return elements(key, (node, place) -> read(node, place, reader));
    }

    private <T> Optional<List<T>> elements(String key, BiFunction<JsonNode, JsonPointer, T> read) {
        return node(key).map(node -> {
            JsonPointer place = pointer.appendProperty(key);
            if (!node.isArray()) {
                return List.of(read.apply(node, place));
            }
            List<T> values = new ArrayList<>();
            node.forEach(element -> values.add(read.apply(element, place.appendIndex(values.size()))));
            return values;
        });
    }

    public <T> T required(String key, Optional<T> value) {
        return value.orElseThrow(() -> missing(List.of(key)));
    }

    /** Which of these keys is present, if exactly one is. */
    public String oneOf(String... keys) {
        List<String> present =
                List.of(keys).stream().filter(key -> node(key).isPresent()).toList();
        if (present.size() > 1) {
            throw error(present.get(1), "'" + present.get(0) + "' and '" + present.get(1) + "' exclude each other");
        }
        return present.stream().findFirst().orElseThrow(() -> missing(List.of(keys)));
    }

    /** An error at this key, to throw. */
    public FieldException error(String key, String reason) {
        return new FieldException(pointer.appendProperty(key), reason, null);
    }

    /** Blames on this key whatever {@code work} refuses. */
    public <T> T at(String key, Supplier<T> work) {
        return at(() -> pointer.appendProperty(key), work);
    }

    /** A missing key is most often a mistyped one. */
    private FieldException missing(List<String> keys) {
        for (String key : (Iterable<String>) object::fieldNames) {
            if (!asked.contains(key) && Spelling.nearest(key, keys).isPresent()) {
                return unknown(key, keys);
            }
        }
        String what = keys.size() == 1 ? "'" + keys.get(0) + "'" : "one of " + String.join(", ", keys);
        return new FieldException(pointer, what + " is needed", null);
    }

    private FieldException unknown(String key, Collection<String> known) {
        return error(key, "unknown key '" + key + "'; " + Spelling.hint(key, known));
    }

    private static <T> T at(Supplier<JsonPointer> place, Supplier<T> work) {
        try {
            return work.get();
        } catch (FieldException e) {
            throw e;
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            throw new FieldException(place.get(), String.valueOf(e.getMessage()), e);
        }
    }

    private static String scalar(JsonNode node) {
        if (node.isContainerNode() || node.isNull()) {
            throw new IllegalArgumentException("expected a single value, but found " + kind(node));
        }
        return node.asText();
    }

    private static String kind(JsonNode node) {
        return switch (node.getNodeType()) {
            case ARRAY -> "a list";
            case OBJECT -> "keys with values";
            case NULL, MISSING -> "nothing";
            default -> "a single value";
        };
    }
}
