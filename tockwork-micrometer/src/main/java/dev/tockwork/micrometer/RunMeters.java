package dev.tockwork.micrometer;

import dev.tockwork.RunInfo;
import dev.tockwork.RunInfo.Result;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** One job type's timers and counters, looked up once so that a run builds no tags. */
final class RunMeters {
    /** All that a node tells its listeners. Each counter starts at zero, or a rate would miss the first failure. */
    private static final List<Result> RESULTS =
            List.of(Result.DONE, Result.FAILED, Result.SNOOZED, Result.INTERRUPTED, Result.CANCELLED);

    private final Timer lateness;
    private final Timer duration;
    private final Map<Result, Counter> results = new EnumMap<>(Result.class);

    RunMeters(MeterRegistry registry, String type) {
        lateness = Timer.builder("tockwork.run.lateness")
                .description("From when a job was due until its run started")
                .tag("type", type)
                .register(registry);
        duration = Timer.builder("tockwork.run.duration")
                .description("How long runs took")
                .tag("type", type)
                .register(registry);
        for (Result result : RESULTS) {
            results.put(
                    result,
                    Counter.builder("tockwork.runs")
                            .description("Runs that ended on this node")
                            .tags("type", type, "result", word(result))
                            .register(registry));
        }
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    void started(Duration late) {
        lateness.record(late);
    }

    void ended(RunInfo run) {
        duration.record(Duration.between(Objects.requireNonNull(run.startedAt()), run.endedAt()));
        Objects.requireNonNull(results.get(run.result()), run.result().name()).increment();
    }
}
