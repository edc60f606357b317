package dev.tockwork;

import dev.tockwork.engine.Checks;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How many jobs of a type may run. An immutable value: start from {@link #none()}, and give it to {@link
 * JobType#limit(Limit)} or {@link Limits#set}. A null stands for no limit.
 *
 * @param concurrency at once, across the cluster
 * @param perNode at once, on each node
 * @param perExclusion at once, across the cluster, among those that share a {@link Job#exclusion(String)}
 */
public record Limit(
        @Nullable Integer concurrency,
        @Nullable Integer perNode,
        int perExclusion,
        @Nullable Rate rate) {
    private static final Limit NONE = new Limit(null, null, 1, null);

    public Limit {
        if (concurrency != null) {
            Checks.between("concurrency", concurrency, 1, 100_000);
        }
        if (perNode != null) {
            Checks.between("perNode", perNode, 1, 1_000_000);
        }
        Checks.between("perExclusion", perExclusion, 1, 1000);
    }

    /** No stretch of time as long as {@code period} (a second or more) holds more than this many starts. */
    public record Rate(int starts, Duration period) {
        public Rate {
            Checks.between("A rate's starts", starts, 1, Integer.MAX_VALUE);
            Checks.atLeast("A rate's period", period, Duration.ofSeconds(1));
        }
    }

    /** No limit, but that jobs which share an exclusion run one at a time. */
    public static Limit none() {
        return NONE;
    }

    public Limit concurrency(int jobs) {
        return new Limit(jobs, perNode, perExclusion, rate);
    }

    public Limit perNode(int jobs) {
        return new Limit(concurrency, jobs, perExclusion, rate);
    }

    public Limit perExclusion(int jobs) {
        return new Limit(concurrency, perNode, jobs, rate);
    }

    /** Across the cluster. Retries count too. */
    public Limit rate(int starts, Duration period) {
        return new Limit(concurrency, perNode, perExclusion, new Rate(starts, period));
    }
}
