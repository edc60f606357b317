package dev.tockwork.quartz;

import static java.util.Objects.requireNonNull;

import dev.tockwork.importing.AllowList;
import java.io.IOException;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.quartz.Calendar;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.PersistJobDataAfterExecution;
import org.quartz.Trigger;
import org.quartz.spi.ClassLoadHelper;
import org.quartz.utils.ClassUtils;

/** Finds the classes that entries name, and says which may be deserialized. */
final class Classes {
    /** Second parts of package names that many owners share, as in org.apache.fineract or uk.co.acme. */
    private static final Set<String> SHARED = Set.of(
            "ac",
            "alibaba",
            "apache",
            "co",
            "codehaus",
            "com",
            "eclipse",
            "edu",
            "github",
            "gitlab",
            "google",
            "gov",
            "jboss",
            "net",
            "org",
            "sf",
            "sun");

    private static final List<String> PLATFORM =
            List.of("java.", "javax.", "jdk.", "sun.", "org.quartz.", "org.springframework.");

    /** What a job's annotations ask for. JobDetail's own accessor is spelled differently from version to version. */
    record Traits(boolean exclusive, boolean persistsData) {}

    private static final ClassValue<Traits> TRAITS = new ClassValue<>() {
        @Override
        protected Traits computeValue(Class<?> type) {
            return new Traits(
                    ClassUtils.isAnnotationPresent(type, DisallowConcurrentExecution.class),
                    ClassUtils.isAnnotationPresent(type, PersistJobDataAfterExecution.class));
        }
    };

    private final Map<String, String> aliases;
    private final AllowList allowed;
    private final ClassLoader loader;
    private final Map<String, Class<?>> loaded = new ConcurrentHashMap<>();
    private final Map<Set<Class<?>>, AllowList> allowedBeside = new ConcurrentHashMap<>();

    Classes(ClassLoadHelper helper, Map<String, String> aliases, AllowList allowed) {
        this.aliases = aliases;
        this.allowed = allowed;
        loader = new ClassLoader(null) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                return helper.loadClass(name);
            }
        };
    }

    static Traits traits(Class<?> job) {
        return TRAITS.get(job);
    }

    /** Refuses now what could not be read later, such as a graph that is too deep. */
    String serialize(Object value, AllowList list) throws IOException, ClassNotFoundException {
        byte[] bytes = list.write(value);
        list.read(bytes, loader);
        return Base64.getEncoder().encodeToString(bytes);
    }

    Object deserialize(String text, AllowList list) throws IOException, ClassNotFoundException {
        return requireNonNull(list.read(Base64.getDecoder().decode(text), loader));
    }

    /** Knows no aliases, which a serialized object cannot follow. */
    ClassLoader loader() {
        return loader;
    }

    /** The class that has this name now. The exception's message is the name. */
    Class<?> load(String name) throws ClassNotFoundException {
        Class<?> type = loaded.get(name);
        if (type == null) {
            try {
                type = loader.loadClass(aliases.getOrDefault(name, name));
            } catch (ClassNotFoundException | LinkageError e) {
                throw new ClassNotFoundException(name, e);
            }
            loaded.put(name, type);
        }
        return type;
    }

    Optional<Class<?>> find(String name) {
        try {
            return Optional.of(load(name));
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        }
    }

    /**
     * The allow-list, with the application's own packages: those around its jobs, triggers and calendars. Other classes
     * widen nothing, so whoever can edit a row cannot name a library here.
     */
    AllowList allowedBeside(Collection<Class<?>> owners) {
        return allowedBeside.computeIfAbsent(
                Set.copyOf(owners),
                all -> allowed.plus(all.stream()
                        .filter(type -> Stream.of(Job.class, Trigger.class, Calendar.class)
                                .anyMatch(kind -> kind.isAssignableFrom(type)))
                        .flatMap(type -> around(type).stream())
                        .toList()));
    }

    /** The allow-list's entry for the application that this class belongs to; none if it is the platform's. */
    static Optional<String> around(Class<?> type) {
        if (PLATFORM.stream().anyMatch(type.getName()::startsWith)) {
            return Optional.empty();
        } else if (type.getPackageName().isEmpty()) {
            return Optional.of(type.getNestHost().getName());
        }
        List<String> parts = List.of(type.getPackageName().split("\\.", -1));
        int length = parts.size() > 1 && SHARED.contains(parts.get(1)) ? 3 : 2;
        return Optional.of(String.join(".", parts.subList(0, Math.min(length, parts.size()))));
    }
}
