package dev.tockwork.quartz;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.importing.AllowList;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.NotSerializableException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.quartz.JobDataMap;

/**
 * A job data map as JSON. Strings, booleans, ints and null stand for themselves. Any other value is an object with one
 * field, which names its type: {@code {"long": "5"}}, {@code {"list": [1, 2]}}, or {@code {"java": "rO0AB..."}}.
 */
final class JobData {
    private static final String SERIALIZED = "java";
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    /** Deeper collections are serialized, as are therefore those that contain themselves. */
    private static final int MAX_DEPTH = 16;

    private record Scalar<T>(String tag, Class<T> type, Function<T, String> print, Function<String, T> parse) {
        Scalar(String tag, Class<T> type, Function<String, T> parse) {
            this(tag, type, Object::toString, parse);
        }

        JsonNode write(Object value) {
            return NODES.objectNode().put(tag, print.apply(type.cast(value)));
        }
    }

    private static final List<Scalar<?>> SCALARS = List.of(
            new Scalar<>("long", Long.class, Long::valueOf),
            new Scalar<>("double", Double.class, Double::valueOf),
            new Scalar<>("float", Float.class, Float::valueOf),
            new Scalar<>("short", Short.class, Short::valueOf),
            new Scalar<>("byte", Byte.class, Byte::valueOf),
            new Scalar<>("char", Character.class, text -> text.charAt(0)),
            new Scalar<>("decimal", BigDecimal.class, BigDecimal::new),
            new Scalar<>("bigInteger", BigInteger.class, BigInteger::new),
            new Scalar<>("uuid", UUID.class, UUID::fromString),
            new Scalar<>(
                    "date", Date.class, date -> date.toInstant().toString(), text -> Date.from(Instant.parse(text))),
            new Scalar<>("instant", Instant.class, Instant::parse),
            new Scalar<>("duration", Duration.class, Duration::parse),
            new Scalar<>("localDate", LocalDate.class, LocalDate::parse),
            new Scalar<>("localTime", LocalTime.class, LocalTime::parse),
            new Scalar<>("localDateTime", LocalDateTime.class, LocalDateTime::parse),
            new Scalar<>("offsetDateTime", OffsetDateTime.class, OffsetDateTime::parse));
    private static final Map<Class<?>, Scalar<?>> BY_TYPE =
            SCALARS.stream().collect(Collectors.toMap(Scalar::type, scalar -> scalar));
    private static final Map<String, Scalar<?>> BY_TAG =
            SCALARS.stream().collect(Collectors.toMap(Scalar::tag, scalar -> scalar));

    private final Classes classes;
    private final boolean stringsOnly;

    JobData(Classes classes, boolean stringsOnly) {
        this.classes = classes;
        this.stringsOnly = stringsOnly;
    }

    /** Whether reading this data takes classes of the application's. */
    static boolean hasObjects(@Nullable ObjectNode data) {
        return data != null && data.findValue(SERIALIZED) != null;
    }

    /** Null for an empty map. */
    @Nullable
    ObjectNode write(JobDataMap map, AllowList allowed) throws IOException {
        if (map.isEmpty()) {
            return null;
        }
        ObjectNode data = NODES.objectNode();
        for (Map.Entry<String, Object> entry : map.getWrappedMap().entrySet()) {
            String key = entry.getKey();
            Object value = entry.getValue();
            if (key == null) {
                throw new IOException("job data has a null key");
            }
            if (stringsOnly && value != null && !(value instanceof String)) {
                throw new IOException("job data '" + key + "' is a "
                        + value.getClass().getName() + ", but org.quartz.jobStore.useProperties allows only strings");
            }
            if (value instanceof String text && text.length() > Json.MAX_CHARS) {
                throw new IOException(
                        "job data '" + key + "' is too long: there may be up to " + Json.MAX_CHARS + " characters");
            }
            JsonNode plain = plain(stringsOnly && value == null ? "" : value, 0);
            data.set(key, plain != null ? plain : serialized(key, value, allowed));
        }
        return data;
    }

    JobDataMap read(@Nullable ObjectNode data, AllowList allowed) throws IOException, ClassNotFoundException {
        JobDataMap map = new JobDataMap();
        if (data != null) {
            readInto(map.getWrappedMap(), data, allowed);
        }
        return map;
    }

    private JsonNode serialized(String key, Object value, AllowList allowed) throws IOException {
        try {
            return NODES.objectNode().put(SERIALIZED, classes.serialize(value, allowed));
        } catch (NotSerializableException e) {
            throw new IOException(
                    "job data '" + key + "' holds a " + e.getMessage() + ", which is not Serializable", e);
        } catch (InvalidClassException | ClassNotFoundException e) {
            throw new IOException("in job data '" + key + "', " + e.getMessage(), e);
        }
    }

    /** Null unless the value and all in it can be read back from JSON as they are. */
    private static @Nullable JsonNode plain(@Nullable Object value, int depth) {
        if (value == null) {
            return NODES.nullNode();
        } else if (value instanceof Boolean flag) {
            return NODES.booleanNode(flag);
        } else if (value instanceof Integer number) {
            return NODES.numberNode(number);
        } else if (value instanceof String text) {
            return storable(text) ? NODES.textNode(text) : null;
        } else if (depth == MAX_DEPTH || (value instanceof Character c && Character.isSurrogate(c))) {
            return null;
        }
        Class<?> type = value.getClass();
        if (type == ArrayList.class || type == HashSet.class) {
            ArrayNode items = NODES.arrayNode();
            for (Object item : (Collection<?>) value) {
                JsonNode node = plain(item, depth + 1);
                if (node == null) {
                    return null;
                }
                items.add(node);
            }
            return NODES.objectNode().set(type == ArrayList.class ? "list" : "set", items);
        }
        if (type == HashMap.class) {
            ObjectNode fields = NODES.objectNode();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                JsonNode node = plain(entry.getValue(), depth + 1);
                if (node == null || !(entry.getKey() instanceof String key) || !storable(key)) {
                    return null;
                }
                fields.set(key, node);
            }
            return NODES.objectNode().set("map", fields);
        }
        Scalar<?> scalar = BY_TYPE.get(type);
        return scalar == null ? null : scalar.write(value);
    }

    /** Half a surrogate pair would not survive UTF-8. */
    private static boolean storable(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return StandardCharsets.UTF_8.newEncoder().canEncode(text);
            }
        }
        return true;
    }

    private @Nullable Object value(JsonNode node, AllowList allowed) throws IOException, ClassNotFoundException {
        if (node.isNull()) {
            return null;
        } else if (node.isTextual()) {
            return node.textValue();
        } else if (node.isBoolean()) {
            return node.booleanValue();
        } else if (node.isInt()) {
            return node.intValue();
        }
        String tag = node.isObject() && node.size() == 1 ? node.fieldNames().next() : "";
        JsonNode content = node.path(tag);
        Scalar<?> scalar = BY_TAG.get(tag);
        if (scalar != null) {
            return scalar.parse.apply(content.asText());
        }
        return switch (tag) {
            case "list" -> readInto(new ArrayList<>(), content, allowed);
            case "set" -> readInto(new HashSet<>(), content, allowed);
            case "map" -> readInto(new HashMap<>(), content, allowed);
            case SERIALIZED -> classes.deserialize(content.asText(), allowed);
            default -> throw new IOException("job data has a value of no known type: " + node);
        };
    }

    private Object readInto(Collection<Object> items, JsonNode array, AllowList allowed)
            throws IOException, ClassNotFoundException {
        for (JsonNode item : array) {
            items.add(value(item, allowed));
        }
        return items;
    }

    private Object readInto(Map<String, Object> map, JsonNode fields, AllowList allowed)
            throws IOException, ClassNotFoundException {
        for (Map.Entry<String, JsonNode> field : fields.properties()) {
            map.put(field.getKey(), value(field.getValue(), allowed));
        }
        return map;
    }
}
