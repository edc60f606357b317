package dev.tockwork;

import java.time.Instant;
import java.util.Optional;

/**
 * A kind of timing of your own, for {@link Timing#custom}. Register it with {@link java.util.ServiceLoader} on every
 * node and client that handles its schedules. One instance is shared by all threads.
 */
public interface TimingKind {
    /** The name that is stored with each schedule. The class can be renamed; this cannot. */
    String name();

    /**
     * The first firing strictly later than {@code after}, or empty if none is left. It must be quick, and give the
     * same answer for the same arguments on every node.
     *
     * @param start the schedule's start; for the first firing, {@code after} is a microsecond before it
     */
    Optional<Instant> next(String config, Instant start, Instant after);

    /** Throws {@link IllegalArgumentException} if this kind cannot use {@code config}. */
    default void validate(String config) {}

    /** The timing in plain English. */
    default String describe(String config) {
        return config.isEmpty() ? name() : name() + " (" + config + ")";
    }
}
