package dev.tockwork.importing;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputFilter.Status;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Java serialization of the listed classes only. The JDK's value types and collections, and Quartz's triggers, calendars
 * and maps, are always listed. An immutable value.
 */
public final class AllowList {
    private static final String BUILT_IN = String.join(
            ";",
            "java.lang.*",
            "java.math.*",
            "java.time.**",
            "java.util.*",
            "java.util.concurrent.Concurrent*",
            "java.util.concurrent.CopyOnWrite*",
            "java.util.concurrent.TimeUnit",
            "java.util.concurrent.atomic.*",
            "java.util.concurrent.locks.*",
            "java.net.URI",
            "java.sql.Date",
            "java.sql.Time",
            "java.sql.Timestamp",
            "sun.util.calendar.ZoneInfo",
            "org.quartz.*",
            "org.quartz.utils.*",
            "org.quartz.impl.JobDetailImpl",
            "org.quartz.impl.calendar.*",
            "org.quartz.impl.triggers.*");
    private static final byte[] HEADER = {(byte) 0xAC, (byte) 0xED, 0, 5};
    private static final int MAX_DEPTH = 200;

    private final String setting;
    private final List<String> patterns;
    private final ObjectInputFilter filter;

    private AllowList(String setting, List<String> patterns) {
        this.setting = setting;
        this.patterns = patterns;
        filter = ObjectInputFilter.Config.createFilter(String.join(";", patterns) + ";" + BUILT_IN + ";!*");
    }

    /**
     * Lists more classes than the built-in ones.
     *
     * @param setting what a user changes to list a class, for error messages
     * @param patterns as for {@link ObjectInputFilter}. A plain name covers that class with its nested classes, or that
     *     package with its subpackages.
     */
    public static AllowList of(String setting, Collection<String> patterns) {
        return new AllowList(setting, List.of()).plus(patterns);
    }

    public AllowList plus(Collection<String> more) {
        Stream<String> added = more.stream()
                .map(String::strip)
                .filter(pattern -> !pattern.isEmpty())
                .flatMap(pattern -> pattern.endsWith("*")
                        ? Stream.of(pattern)
                        : Stream.of(pattern, pattern + "$*", pattern + ".**"));
        return new AllowList(setting, Stream.concat(patterns.stream(), added).toList());
    }

    /**
     * Serializes a value that {@link #read} will accept.
     *
     * @throws InvalidClassException if it holds a class that is not listed
     */
    public byte[] write(Object value) throws IOException {
        List<Class<?>> refused = new ArrayList<>();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes) {
            @Override
            protected void annotateClass(Class<?> type) {
                if (filter.checkInput(new Candidate(type, -1, 0, 0, 0)) == Status.REJECTED) {
                    refused.add(type);
                }
            }
        }) {
            out.writeObject(value);
        }
        if (!refused.isEmpty()) {
            throw refusal(refused.get(0));
        }
        return bytes.toByteArray();
    }

    /**
     * Deserializes with this loader's classes. A filter that is set for the whole JVM applies too.
     *
     * @throws InvalidClassException on meeting a class that is not listed, before any of that class's code runs
     */
    public @Nullable Object read(byte[] bytes, ClassLoader loader) throws IOException, ClassNotFoundException {
        List<Class<?>> refused = new ArrayList<>();
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
                try {
                    return Class.forName(type.getName(), false, loader);
                } catch (ClassNotFoundException maybePrimitive) {
                    return super.resolveClass(type);
                }
            }
        }) {
            ObjectInputFilter own = info -> {
                // A damaged length must not exhaust the heap. A hash table has a few slots for each stored entry.
                if (info.depth() > MAX_DEPTH || info.arrayLength() > 1024 + 8L * bytes.length) {
                    return Status.REJECTED;
                }
                Status status = filter.checkInput(info);
                if (status == Status.REJECTED) {
                    refused.add(info.serialClass());
                }
                return status;
            };
            in.setObjectInputFilter(ObjectInputFilter.merge(own, in.getObjectInputFilter()));
            return in.readObject();
        } catch (InvalidClassException e) {
            throw refused.isEmpty() ? e : refusal(refused.get(0));
        }
    }

    /** Whether the bytes start as Java serialization does. Both old schedulers can mix formats in one table. */
    static boolean isSerialized(byte[] bytes) {
        return bytes.length >= HEADER.length && Arrays.equals(bytes, 0, HEADER.length, HEADER, 0, HEADER.length);
    }

    private InvalidClassException refusal(Class<?> type) {
        return new InvalidClassException(
                type.getTypeName() + " is not on the allow-list. Add the class or its package to " + setting);
    }

    private record Candidate(Class<?> serialClass, long arrayLength, long depth, long references, long streamBytes)
            implements ObjectInputFilter.FilterInfo {}
}
