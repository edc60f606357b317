package dev.tockwork.spi;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request for jobs.
 *
 * @param number rises with each of the node's claims
 * @param maxBytes no further job is taken once the payloads add up to this
 */
public record Claim(long node, long epoch, long number, List<Part> parts, long maxBytes) {
    /**
     * Up to {@code limit} jobs of a type and priority, in order from a position, that are due within {@code ahead}.
     *
     * @param lease recorded with each job, as is {@code atMostOnce}, for whoever has to reclaim it
     */
    public record Part(
            String type,
            int priority,
            long fromDueAt,
            long fromId,
            int limit,
            long ahead,
            @Nullable Long lease,
            boolean atMostOnce) {}

    /**
     * What was claimed.
     *
     * @param now read no later than the reply was sent
     * @param later by index of part, when its first job beyond {@code ahead} is due
     */
    public record Reply(long now, List<Claimed> jobs, Map<Integer, Long> later) {}

    /**
     * A claimed job.
     *
     * @param part the index of the part that took it
     * @param bytes the size of its payload
     */
    public record Claimed(
            int part,
            long id,
            long token,
            long dueAt,
            @Nullable String key,
            String payload,
            int bytes,
            int failures,
            @Nullable String context,
            @Nullable String exclusion,
            @Nullable String suspicion,
            @Nullable String schedule,
            @Nullable String firing,
            @Nullable Long expiresAt) {}
}
