package dev.tockwork;

import dev.tockwork.engine.Checks;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A job to enqueue, made by {@link JobType#with}. An immutable value: each option returns a changed copy. */
public final class Job<T> {
    private final JobType<T> type;
    private final @Nullable T payload;

    // Set only on a fresh copy, before it is returned.
    private @Nullable String key;
    private boolean replaces;
    private @Nullable Instant at;
    private Duration delay = Duration.ZERO;
    private int priority;
    private @Nullable String exclusion;
    private Map<String, String> context = Map.of();
    private @Nullable String tag;
    private @Nullable Instant expiresAt;
    private @Nullable Duration expiresAfter;
    private List<Long> parents = List.of();
    private boolean cancelledByFailure;

    Job(JobType<T> type, @Nullable T payload) {
        this.type = type;
        this.payload = payload;
    }

    private Job<T> copy(Consumer<Job<T>> change) {
        Job<T> copy = new Job<>(type, payload);
        copy.key = key;
        copy.replaces = replaces;
        copy.at = at;
        copy.delay = delay;
        copy.priority = priority;
        copy.exclusion = exclusion;
        copy.context = context;
        copy.tag = tag;
        copy.expiresAt = expiresAt;
        copy.expiresAfter = expiresAfter;
        copy.parents = parents;
        copy.cancelledByFailure = cancelledByFailure;
        change.accept(copy);
        return copy;
    }

    /**
     * Makes the job unique among those of its type: while another holds the key, that one is kept and this one is not
     * stored. A key has at most 200 characters, and is free once its job has finished or failed for good.
     */
    public Job<T> key(String key) {
        return keyed(key, false);
    }

    public Optional<String> key() {
        return Optional.ofNullable(key);
    }

    /**
     * Like {@link #key(String)}, but this job replaces the key's holder. If a node has already claimed the holder, this
     * job is stored as its one follow-up, and runs after it.
     */
    public Job<T> replacing(String key) {
        return keyed(key, true);
    }

    private Job<T> keyed(String key, boolean replaces) {
        return copy(job -> {
            job.key = Checks.name("key", key);
            job.replaces = replaces;
        });
    }

    public boolean replaces() {
        return replaces;
    }

    /** Of a burst of jobs with this key, only the last runs, once none has come for {@code quiet}. */
    public Job<T> debounce(String key, Duration quiet) {
        return replacing(key).after(quiet);
    }

    /** Makes the job due at this time by the database's clock. */
    public Job<T> at(Instant at) {
        return copy(job -> {
            job.at = Checks.time("at", at);
            job.delay = Duration.ZERO;
        });
    }

    public Optional<Instant> at() {
        return Optional.ofNullable(at);
    }

    /** Makes the job due this long after it is enqueued. */
    public Job<T> after(Duration delay) {
        return copy(job -> {
            job.at = null;
            job.delay = Checks.atLeast("delay", delay, Duration.ZERO);
        });
    }

    public Duration delay() {
        return delay;
    }

    /** No run of the job, first or retry, starts after this time. It ends as expired instead. */
    public Job<T> expiresAt(Instant time) {
        return copy(job -> {
            job.expiresAt = Checks.time("expiresAt", time);
            job.expiresAfter = null;
        });
    }

    public Optional<Instant> expiresAt() {
        return Optional.ofNullable(expiresAt);
    }

    /** Like {@link #expiresAt(Instant)}, this long after the due time that it is enqueued with. */
    public Job<T> expiresAfter(Duration lifetime) {
        return copy(job -> {
            job.expiresAt = null;
            job.expiresAfter = Checks.positive("expiresAfter", lifetime);
        });
    }

    public Optional<Duration> expiresAfter() {
        return Optional.ofNullable(expiresAfter);
    }

    /** From -100 to 100, and 0 by default. Among due jobs, those of higher priority start first. */
    public Job<T> priority(int priority) {
        return copy(job -> job.priority = (int) Checks.between("priority", priority, -100, 100));
    }

    public int priority() {
        return priority;
    }

    /**
     * Jobs that share an exclusion, whatever their type, run one at a time across the cluster, unless {@link
     * Limit#perExclusion(int)} allows more.
     */
    public Job<T> exclusion(String exclusion) {
        return copy(job -> job.exclusion = Checks.name("exclusion", exclusion));
    }

    public Optional<String> exclusion() {
        return Optional.ofNullable(exclusion);
    }

    /** Leaves the job to the nodes that have this among their {@link Tockwork.Builder#tags}. */
    public Job<T> tag(String tag) {
        return copy(job -> job.tag = Checks.name("tag", tag));
    }

    public Optional<String> tag() {
        return Optional.ofNullable(tag);
    }

    /**
     * Holds the job until each of these is done. An id that is neither stored nor shown as done in the history is
     * refused at enqueueing. To enqueue jobs together with their parents, use a {@link Workflow}.
     */
    public Job<T> waitFor(long... jobIds) {
        return copy(
                job -> job.parents = LongStream.of(jobIds).distinct().boxed().toList());
    }

    /** The ids given to {@link #waitFor}. */
    public List<Long> parents() {
        return parents;
    }

    /** Cancels the job if one that it waits for fails for good. By default it is held, in case that one is retried. */
    public Job<T> cancelIfParentFails() {
        return copy(job -> job.cancelledByFailure = true);
    }

    public boolean isCancelledIfParentFails() {
        return cancelledByFailure;
    }

    /**
     * Adds a note that travels with the job to {@link Run#context()}, such as a trace's id or a tenant. All of a job's notes
     * may take 8 KiB.
     */
    public Job<T> context(String name, String value) {
        Map<String, String> more = new HashMap<>(context);
        more.put(Checks.name("context name", name), value);
        return copy(job -> job.context = Map.copyOf(more));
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
        return Arrays.asList(
                type.name(),
                payload,
                key,
                replaces,
                at,
                delay,
                priority,
                exclusion,
                context,
                tag,
                expiresAt,
                expiresAfter,
                parents,
                cancelledByFailure);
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
