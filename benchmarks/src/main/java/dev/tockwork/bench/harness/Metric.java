package dev.tockwork.bench.harness;

import org.jspecify.annotations.Nullable;

/** A row of the report. The label ends with the unit. */
public record Metric(
        String label, boolean higherIsBetter, @Nullable Target target) {
    /** What Tockwork should reach. */
    public sealed interface Target {
        double limit();
    }

    /** A limit on Tockwork's worst round. */
    record Absolute(double limit) implements Target {}

    /** A limit on Tockwork's median over the best peer's, which may come from another row. */
    record Relative(double limit, String baselineLabel) implements Target {}

    public static Metric rate(String label) {
        return new Metric(label, true, null);
    }

    public static Metric cost(String label) {
        return new Metric(label, false, null);
    }

    public Metric target(double limit) {
        return new Metric(label, higherIsBetter, new Absolute(limit));
    }

    public Metric targetRatio(double limit) {
        return targetRatio(limit, this);
    }

    public Metric targetRatio(double limit, Metric baseline) {
        return new Metric(label, higherIsBetter, new Relative(limit, baseline.label));
    }

    public Reading is(double value) {
        return new Reading(this, value);
    }
}
