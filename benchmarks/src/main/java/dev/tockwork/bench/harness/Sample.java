package dev.tockwork.bench.harness;

import java.util.stream.DoubleStream;

/** Order statistics of one or more values. */
public final class Sample {
    private final double[] sorted;

    public Sample(DoubleStream values) {
        sorted = values.sorted().toArray();
        if (sorted.length == 0) {
            throw new IllegalArgumentException("A sample needs at least one value");
        }
    }

    public double median() {
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** The smallest value that at least this share (1 to 100) of the values do not exceed. */
    public double percentile(int percent) {
        return sorted[(int) ((sorted.length * (long) percent + 99) / 100) - 1];
    }

    public double min() {
        return sorted[0];
    }

    public double max() {
        return sorted[sorted.length - 1];
    }
}
