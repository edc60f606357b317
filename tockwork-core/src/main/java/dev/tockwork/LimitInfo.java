package dev.tockwork;

import java.time.Instant;
import java.util.Map;

/**
 * What has been set through {@link Limits}.
 *
 * @param limits by job type
 * @param pauses by job type
 * @param nodes concurrency, by node name
 */
public record LimitInfo(Map<String, Limit> limits, Map<String, Pause> pauses, Map<String, Integer> nodes) {
    /** Who paused a type, and when. */
    public record Pause(String by, Instant at) {}
}
