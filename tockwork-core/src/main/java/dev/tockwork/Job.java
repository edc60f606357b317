package dev.tockwork;

import dev.tockwork.engine.Checks;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job to enqueue, made by {@link JobType#with}. An immutable value: each option returns a changed copy. */
public final class Job<T> {
    private final JobType<T> type;
    private final @Nullable T payload;
    private final @Nullable String key;
    private final boolean replaces;
    private final @Nullable Instant at;
    private final Duration delay;
    private final int priority;
    private final @Nullable String exclusion;
    private final Map<String, String> context;

    Job(JobType<T> type, @Nullable T payload) {
        this(type, payload, null, false, null, Duration.ZERO, 0, null, Map.of());
    }

    private Job(
            JobType<T> type,
            @Nullable T payload,
            @Nullable String key,
            boolean replaces,
            @Nullable Instant at,
            Duration delay,
            int priority,
            @Nullable String exclusion,
            Map<String, String> context) {
        this.context = context;
        this.type = type;
        this.payload = payload;
        this.key = key;
        this.replaces = replaces;
        this.at = at;
        this.delay = delay;
        this.priority = priority;
        this.exclusion = exclusion;
    }

    /**
     * Makes the job unique among those of its type: while another holds the key, that one is kept and this one is not
     * stored. A key has at most 200 characters, and is free once its job has finished or failed for good.
     */
    public Job<T> key(String key) {
        return new Job<>(type, payload, Checks.name("key", key), false, at, delay, priority, exclusion, context);
    }

    public Optional<String> key() {
        return Optional.ofNullable(key);
    }

    /**
     * Like {@link #key(String)}, but this job replaces the key's holder. If a node has already claimed the holder, this
     * job is stored as its one follow-up, and runs after it.
     */
    public Job<T> replacing(String key) {
        return new Job<>(type, payload, Checks.name("key", key), true, at, delay, priority, exclusion, context);
    }

    public boolean replaces() {
        return replaces;
    }

    /** Makes the job due at this time by the database's clock. */
    public Job<T> at(Instant at) {
        return new Job<>(
                type, payload, key, replaces, Checks.time("at", at), Duration.ZERO, priority, exclusion, context);
    }

    public Optional<Instant> at() {
        return Optional.ofNullable(at);
    }

    /** Makes the job due this long after it is enqueued. */
    public Job<T> after(Duration delay) {
        Checks.atLeast("delay", delay, Duration.ZERO);
        return new Job<>(type, payload, key, replaces, null, delay, priority, exclusion, context);
    }

    public Duration delay() {
        return delay;
    }

    /** From -100 to 100, and 0 by default. Among due jobs, those of higher priority start first. */
    public Job<T> priority(int priority) {
        Checks.between("priority", priority, -100, 100);
        return new Job<>(type, payload, key, replaces, at, delay, priority, exclusion, context);
    }

    public int priority() {
        return priority;
    }

    /** Jobs that share an exclusion, whatever their type, run one at a time across the cluster. */
    public Job<T> exclusion(String exclusion) {
        return new Job<>(
                type, payload, key, replaces, at, delay, priority, Checks.name("exclusion", exclusion), context);
    }

    public Optional<String> exclusion() {
        return Optional.ofNullable(exclusion);
    }

    /**
     * Adds a note that travels with the job to {@link Run#context()}, such as a trace's id or a tenant. All of a job's notes
     * may take 8 KiB.
     */
    public Job<T> context(String name, String value) {
        Map<String, String> more = new HashMap<>(context);
        more.put(Checks.name("context name", name), value);
        return new Job<>(type, payload, key, replaces, at, delay, priority, exclusion, Map.copyOf(more));
    }

    public Map<String, String> context() {
        return context;
    }

    public JobType<T> type() {
        return type;
    }

    public Optional<T> payload() {
        return Optional.ofNullable(payload);
    }

    private List<?> values() {
        return Arrays.asList(type.name(), payload, key, replaces, at, delay, priority, exclusion, context);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Job<?> job && values().equals(job.values());
    }

    @Override
    public int hashCode() {
        return values().hashCode();
    }

    @Override
    public String toString() {
        return key == null ? type.name() : type.name() + "[" + key + "]";
    }
}
