package dev.tockwork.suite;

import static dev.tockwork.suite.fixture.Samples.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.RunInfo;
import dev.tockwork.Schedule;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.Timing;
import dev.tockwork.spi.Micros;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Recorder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** What the schedule tests share. Each has one schedule, called {@link #NAME}. */
final class Firings {
    static final String NAME = "report";
    static final Duration OFTEN = Duration.ofMillis(100);

    private Firings() {}

    static Schedule every(Duration interval) {
        return Schedule.of(NAME, Timing.every(interval), TEXT.with("regular"));
    }

    static ScheduleInfo info(Cluster cluster) {
        return cluster.client().schedules().find(NAME).orElseThrow();
    }

    /** The scheduled times of the calls, in the order in which they began. */
    static List<Instant> times(Recorder<?> recorder) {
        return recorder.calls().stream()
                .map(call -> call.run().firing().orElseThrow().scheduledAt())
                .toList();
    }

    static List<RunInfo> skipped(Cluster cluster) {
        return cluster.client().schedules().history(NAME, 1000).stream()
                .filter(run -> run.result() == RunInfo.Result.SKIPPED)
                .toList();
    }

    /** Each time is one interval after the one before: none is missing, and none repeated. */
    static void assertOnGrid(List<Instant> times, Duration interval) {
        for (int i = 1; i < times.size(); i++) {
            assertThat(times.get(i))
                    .as("firing %d of %s", i, times)
                    .isEqualTo(times.get(i - 1).plus(interval));
        }
    }

    /** Moves all that is stored into the past, as if no node had run for this long. Returns the pending firing. */
    static Instant rewind(Cluster cluster, Duration time) {
        long by = Micros.of(time);
        long at = cluster.database().number("SELECT next_at FROM tockwork_schedules");
        cluster.database()
                .execute(String.format(
                        Locale.ROOT,
                        "UPDATE tockwork_schedules SET starts_at = starts_at - %1$d, next_at = next_at - %1$d,"
                                + " decided_through = decided_through - %1$d",
                        by));
        cluster.database()
                .execute(String.format(
                        Locale.ROOT,
                        "UPDATE tockwork_jobs SET due_at = due_at - %1$d, expires_at = expires_at - %1$d,"
                                + " firing = replace(firing, '%2$d', '%3$d')",
                        by,
                        at,
                        at - by));
        return Micros.instant(at - by);
    }
}
