package dev.tockwork.time;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Reads the fields of one JSON object. Errors name the field, and a field that nobody asked for is an error. */
final class JsonFields {
    private final JsonNode object;
    private final Set<String> asked = new HashSet<>();

    private JsonFields(JsonNode object) {
        this.object = object;
    }

    static <T> T read(JsonNode object, Function<JsonFields, T> reader) {
        if (!object.isObject()) {
            throw new IllegalArgumentException("Expected a JSON object but found " + typeOf(object));
        }
        JsonFields fields = new JsonFields(object);
        T value = reader.apply(fields);
        object.fieldNames().forEachRemaining(name -> {
            if (!fields.asked.contains(name)) {
                throw new IllegalArgumentException(
                        "Unknown field '" + name + "'; the fields are " + English.list(new TreeSet<>(fields.asked)));
            }
        });
        return value;
    }

    static ObjectNode ofKind(String kind) {
        return JsonNodeFactory.instance.objectNode().put("kind", kind);
    }

    static ObjectNode withTexts(ObjectNode object, String name, Collection<?> values) {
        ArrayNode array = object.putArray(name);
        values.forEach(value -> array.add(value.toString()));
        return object;
    }

    String text(String name) {
        return value(name, text -> text);
    }

    ZoneId zone() {
        return value("zone", ZoneId::of);
    }

    List<DayOfWeek> weekdays() {
        return values("days", day -> constant(DayOfWeek.class, day));
    }

    <T> T value(String name, Function<String, T> parse) {
        asked.add(name);
        return parse(name, object.path(name), parse);
    }

    <T> List<T> values(String name, Function<String, T> parse) {
        return elements(name, element -> parse(name, element, parse));
    }

    <T> List<T> elements(String name, Function<JsonNode, T> read) {
        asked.add(name);
        JsonNode array = object.path(name);
        if (!array.isArray()) {
            throw new IllegalArgumentException("Expected an array in '" + name + "' but found " + typeOf(array));
        }
        List<T> values = new ArrayList<>();
        array.forEach(element -> values.add(read.apply(element)));
        return values;
    }

    static <E extends Enum<E>> E constant(Class<E> type, String text) {
        for (E constant : type.getEnumConstants()) {
            if (constant.name().equalsIgnoreCase(text)) {
                return constant;
            }
        }
        throw new IllegalArgumentException("the choices are " + English.list(EnumSet.allOf(type)));
    }

    private static <T> T parse(String name, JsonNode node, Function<String, T> parse) {
        if (!node.isTextual() && !node.isIntegralNumber()) {
            throw new IllegalArgumentException("Expected text in '" + name + "' but found " + typeOf(node));
        }
        try {
            return parse.apply(node.asText());
        } catch (DateTimeException | IllegalArgumentException e) {
            throw new IllegalArgumentException("Cannot read " + node + " in '" + name + "': " + e.getMessage(), e);
        }
    }

    private static String typeOf(JsonNode node) {
        return node.isMissingNode() ? "nothing" : node.getNodeType().name().toLowerCase(Locale.ROOT);
    }
}
