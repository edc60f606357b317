package dev.tockwork;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Recent throughput and lateness, read from the history. Runs that it leaves out or has pruned are not counted.
 *
 * @param step the length of a bucket
 * @param buckets oldest first; the last holds the present, and so is not yet full
 * @param sampled whether there were more than 5,000 runs, so that the figures are estimates from an even sample
 */
public record Activity(Duration step, List<Bucket> buckets, boolean sampled) {
    /** The runs that ended in one step. Lateness is from when a run was due to when it started; zero without runs. */
    public record Bucket(Instant start, long done, long failed, Duration medianLateness, Duration maxLateness) {}
}
