package dev.tockwork.engine;

import dev.tockwork.engine.rules.ErrorText;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Refuses input past a limit, naming it. */
public final class Checks {
    private static final int NAME_LIMIT = 200;
    public static final Duration LONGEST = Duration.ofDays(36_500);
    private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59Z");

    private Checks() {}

    public static String name(String what, String name) {
        int length = Objects.requireNonNull(name, what).codePointCount(0, name.length());
        if (length == 0 || length > NAME_LIMIT) {
            throw new IllegalArgumentException(
                    what + " must have 1 to " + NAME_LIMIT + " characters, but has " + length);
        }
        for (int i = 0; i < name.length(); i += Character.charCount(name.codePointAt(i))) {
            if (!ErrorText.storable(name.codePointAt(i))) {
                throw new IllegalArgumentException(
                        what + " has a NUL or half a surrogate pair at index " + i + ", which cannot be stored");
            }
        }
        return name;
    }

    public static void optionalName(String what, @Nullable String name) {
        if (name != null) {
            name(what, name);
        }
    }

    public static Instant time(String what, Instant time) {
        if (Objects.requireNonNull(time, what).isBefore(EARLIEST) || time.isAfter(LATEST)) {
            throw new IllegalArgumentException(what + " must be in the years 1 to 9999, but is " + time);
        }
        return time;
    }

    public static Duration positive(String what, Duration duration) {
        return atLeast(what, duration, Duration.ofMillis(1));
    }

    public static Duration atLeast(String what, Duration duration, Duration least) {
        if (Objects.requireNonNull(duration, what).compareTo(least) < 0 || duration.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(what + " must be from " + least + " to 100 years, but is " + duration);
        }
        return duration;
    }

    public static long between(String what, long value, long least, long most) {
        if (value < least || value > most) {
            String range = most >= Integer.MAX_VALUE ? "at least " + least : "from " + least + " to " + most;
            throw new IllegalArgumentException(what + " must be " + range + ", but is " + value);
        }
        return value;
    }

    static int concurrency(String what, int handlers) {
        return (int) between(what, handlers, 1, 1_000_000);
    }

    public static int page(String what, int size) {
        return (int) between(what, size, 1, 1000);
    }
}
