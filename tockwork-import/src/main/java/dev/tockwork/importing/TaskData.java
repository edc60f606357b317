package dev.tockwork.importing;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.github.kagkarlsson.scheduler.serializer.JacksonSerializer;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.helper.ScheduleAndData;
import com.github.kagkarlsson.scheduler.task.schedule.Schedule;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decodes db-scheduler's task data, which names neither its format nor its class. */
final class TaskData {
    /**
     * Reads what db-scheduler writes with Jackson, and with Gson, whose durations are whole milliseconds. It refuses an
     * unknown field rather than lose it.
     */
    static final ObjectMapper JSON = JacksonSerializer.getDefaultObjectMapper()
            .disable(
                    DeserializationFeature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS,
                    DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(
                    DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                    DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

    private final Map<Class<?>, AllowList> listsByType = new HashMap<>();
    private final List<String> allowed = new ArrayList<>(List.of("com.github.kagkarlsson.scheduler.task.**"));
    private Serializer serializer = new JacksonSerializer(JSON);

    /** A dynamic recurring task's data. */
    record Scheduled<T>(Schedule schedule, @Nullable T data) {}

    void allow(Collection<String> patterns) {
        allowed.addAll(patterns);
        listsByType.clear();
    }

    void use(Serializer serializer) {
        this.serializer = Objects.requireNonNull(serializer, "serializer");
    }

    /** With {@code Object.class}, JSON is given as a tree. */
    <T> @Nullable T read(byte @Nullable [] bytes, Class<T> type) throws IOException, ClassNotFoundException {
        if (isEmpty(bytes)) {
            return null;
        }
        Objects.requireNonNull(bytes);
        if (AllowList.isSerialized(bytes)) {
            return cast(deserialize(bytes, type), type);
        }
        if (type == Void.class) {
            throw new IllegalArgumentException("It has data, but its job type takes no payload");
        }
        return type == Object.class ? type.cast(JSON.readTree(bytes)) : serializer.deserialize(type, bytes);
    }

    /** Empty if the data holds no schedule. JSON is split first, since its untyped half would come back as a map. */
    <T> Optional<Scheduled<T>> readScheduled(byte @Nullable [] bytes, Class<T> type)
            throws IOException, ClassNotFoundException {
        if (isEmpty(bytes)) {
            return Optional.empty();
        }
        Objects.requireNonNull(bytes);
        if (AllowList.isSerialized(bytes)) {
            return deserialize(bytes, type) instanceof ScheduleAndData both
                    ? Optional.of(new Scheduled<>(both.getSchedule(), cast(both.getData(), type)))
                    : Optional.empty();
        }
        JsonNode tree = JSON.readTree(bytes);
        if (!tree.path("schedule").has("type")) {
            return Optional.empty();
        }
        if (tree.size() != (tree.has("data") ? 2 : 1)) {
            throw new IllegalArgumentException(
                    "Its data has fields besides 'schedule' and 'data', so map it with its own class");
        }
        Schedule schedule = serializer.deserialize(Schedule.class, JSON.writeValueAsBytes(tree.get("schedule")));
        return Optional.of(new Scheduled<>(
                schedule, read(tree.hasNonNull("data") ? JSON.writeValueAsBytes(tree.get("data")) : null, type)));
    }

    private static boolean isEmpty(byte @Nullable [] bytes) {
        // The JSON serializers write this for a task without data.
        return bytes == null || bytes.length == 0 || Arrays.equals(bytes, "null".getBytes(StandardCharsets.UTF_8));
    }

    private @Nullable Object deserialize(byte[] bytes, Class<?> type) throws IOException, ClassNotFoundException {
        boolean own = type.getClassLoader() != null;
        AllowList list = listsByType.computeIfAbsent(
                type,
                _ -> AllowList.of("DbSchedulerSource.allow(...)", allowed)
                        .plus(own ? List.of(type.getName(), type.getPackageName()) : List.of()));
        return list.read(
                bytes, own ? type.getClassLoader() : Thread.currentThread().getContextClassLoader());
    }

    private static <T> @Nullable T cast(@Nullable Object data, Class<T> type) {
        if (data != null && !type.isInstance(data)) {
            throw new IllegalArgumentException(
                    "Its data is a " + data.getClass().getName() + ", and not a " + type.getName());
        }
        return type.cast(data);
    }
}
