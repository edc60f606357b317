package dev.tockwork;

import dev.tockwork.engine.Checks;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A kind of job: its stored name, its payload's type, and how its runs are treated. An immutable value, usually a
 * constant. Only the name is stored, so the options in force are those of the node that handles the job.
 */
public final class JobType<T> {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofHours(6);

    private final String name;
    private final Type payloadType;
    private final Retry retry;
    private final Duration timeout;
    private final @Nullable Duration lease;
    private final boolean atMostOnce;
    private final Limit limit;

    private JobType(
            String name,
            Type payloadType,
            Retry retry,
            Duration timeout,
            @Nullable Duration lease,
            boolean atMostOnce,
            Limit limit) {
        this.name = name;
        this.payloadType = Objects.requireNonNull(payloadType, "payloadType");
        this.retry = Objects.requireNonNull(retry, "retry");
        this.timeout = timeout;
        this.lease = lease;
        this.atMostOnce = atMostOnce;
        this.limit = Objects.requireNonNull(limit, "limit");
    }

    /** A type whose jobs carry a payload, stored as JSON. The name has at most 200 characters. */
    public static <T> JobType<T> of(String name, Class<T> payloadType) {
        return named(name, payloadType);
    }

    /** A type whose jobs carry no payload. Make them with {@link #job()}. */
    public static JobType<Void> of(String name) {
        return named(name, Void.class);
    }

    /** A type with a generic payload, such as {@code List<Invoice>}, which the caller vouches is a {@code T}. */
    public static <T> JobType<T> ofGeneric(String name, Type payloadType) {
        return named(name, payloadType);
    }

    private static <T> JobType<T> named(String name, Type payloadType) {
        return new JobType<>(
                Checks.name("job type name", name),
                payloadType,
                Retry.standard(),
                DEFAULT_TIMEOUT,
                null,
                false,
                Limit.none());
    }

    /** A job of this type, due now. */
    public Job<T> with(T payload) {
        return new Job<>(this, Objects.requireNonNull(payload, "payload"));
    }

    /** A job of a type that has no payload, due now. */
    public Job<T> job() {
        if (payloadType != Void.class) {
            throw new IllegalStateException("Job type '" + name + "' needs a payload: call with(payload)");
        }
        return new Job<>(this, null);
    }

    /** How failed runs are retried. The default is {@link Retry#standard()}. */
    public JobType<T> retry(Retry retry) {
        return new JobType<>(name, payloadType, retry, timeout, lease, atMostOnce, limit);
    }

    public Retry retry() {
        return retry;
    }

    /** A run that lasts longer is cancelled, and fails unless it still returns an outcome. The default is 6 hours. */
    public JobType<T> timeout(Duration timeout) {
        return new JobType<>(name, payloadType, retry, Checks.positive("timeout", timeout), lease, atMostOnce, limit);
    }

    public Duration timeout() {
        return timeout;
    }

    /**
     * Fixes how long a silent node keeps a job of this type; at least 5 seconds. By default it is a quarter of the
     * time that the job had run, between 5 seconds and 2 minutes.
     */
    public JobType<T> lease(Duration lease) {
        Checks.atLeast("lease", lease, Duration.ofSeconds(5));
        return new JobType<>(name, payloadType, retry, timeout, lease, atMostOnce, limit);
    }

    public Optional<Duration> lease() {
        return Optional.ofNullable(lease);
    }

    /** Never runs a job again by itself: one that throws, is interrupted or loses its node is kept as failed. */
    public JobType<T> atMostOnce() {
        return new JobType<>(name, payloadType, retry, timeout, lease, true, limit);
    }

    public boolean isAtMostOnce() {
        return atMostOnce;
    }

    /** How many of its jobs may run, unless {@link Limits#set} says otherwise. The default is {@link Limit#none()}. */
    public JobType<T> limit(Limit limit) {
        return new JobType<>(name, payloadType, retry, timeout, lease, atMostOnce, limit);
    }

    public Limit limit() {
        return limit;
    }

    public String name() {
        return name;
    }

    public Type payloadType() {
        return payloadType;
    }

    @Override
    public String toString() {
        return name;
    }
}
