package dev.tockwork.bench.scenarios;

import static dev.tockwork.bench.contestants.Contestants.QUARTZ;
import static dev.tockwork.bench.contestants.Contestants.TOCKWORK;

import dev.tockwork.bench.harness.Lab;
import dev.tockwork.bench.harness.Metric;
import dev.tockwork.bench.harness.Reading;
import dev.tockwork.bench.harness.Scenario;
import dev.tockwork.bench.harness.Trial;
import java.util.List;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link CronBenchmark} under JMH, which forks a JVM for each expression. */
final class NextFiring implements Scenario {
    @Override
    public Plan plan() {
        return new Plan("next-firing", 0, List.of(), List.of(TOCKWORK, QUARTZ, "spring"));
    }

    @Override
    public List<Reading> measure(Trial trial, Lab lab) throws RunnerException {
        var options = new OptionsBuilder()
                .include(CronBenchmark.class.getName() + "." + trial.scheduler() + "$")
                .jvmArgs(lab.jvmFlags().toArray(String[]::new))
                .verbosity(VerboseMode.SILENT)
                .shouldFailOnError(true)
                .build();
        return new Runner(options)
                .run().stream()
                        .map(result -> Metric.rate(
                                        "Next firing of `" + result.getParams().getParam("expression") + "`, calls/ms")
                                .targetRatio(2)
                                .is(result.getPrimaryResult().getScore()))
                        .toList();
    }
}
