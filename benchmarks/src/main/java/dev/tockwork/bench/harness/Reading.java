package dev.tockwork.bench.harness;

/** One value from one trial. */
public record Reading(Metric metric, double value) {
    @Override
    public String toString() {
        return metric.label() + ": " + Report.format(value);
    }
}
