package dev.tockwork.spi;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request for jobs.
 *
 * @param parts each of a different type
 * @param number rises with each of the node's claims
 * @param maxBytes about how much payload to take; one job is taken whatever its size
 */
public record Claim(long node, long epoch, long number, List<Part> parts, long maxBytes) {
    /**
     * Up to {@code limit} jobs of a type, tag and priority, in order from a position, that are due within {@code ahead}.
     *
     * @param lease recorded with each job, as is {@code atMostOnce}, for whoever has to reclaim it
     */
    public record Part(
            String type,
            String tag,
            int priority,
            long fromDueAt,
            long fromId,
            int limit,
            long ahead,
            @Nullable Long lease,
            boolean atMostOnce) {
        public Part limitedTo(int most) {
            return new Part(type, tag, priority, fromDueAt, fromId, most, ahead, lease, atMostOnce);
        }
    }

    /**
     * What was claimed.
     *
     * @param now read no later than the reply was sent
     * @param jobs by part, and in order within each
     * @param later by index of part, when its first job beyond {@code ahead} is due
     * @param cutShort whether jobs were left because of {@code maxBytes}
     */
    public record Reply(long now, List<Claimed> jobs, Map<Integer, Long> later, boolean cutShort) {}

    /**
     * A claimed job.
     *
     * @param part the index of the part that took it
     * @param place where the store can find its row quickly, for as long as that does not change
     */
    public record Claimed(
            int part,
            long id,
            long token,
            long dueAt,
            @Nullable String key,
            String payload,
            String place,
            int failures,
            @Nullable String context,
            @Nullable String exclusion,
            @Nullable String suspicion,
            @Nullable String schedule,
            @Nullable String firing,
            @Nullable Long expiresAt) {}
}
