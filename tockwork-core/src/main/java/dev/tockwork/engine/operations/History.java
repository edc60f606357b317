package dev.tockwork.engine.operations;

import dev.tockwork.Activity;
import dev.tockwork.Page;
import dev.tockwork.RunFilter;
import dev.tockwork.RunInfo;
import dev.tockwork.engine.Checks;
import dev.tockwork.spi.Inspection;
import dev.tockwork.spi.Inspection.Entry;
import dev.tockwork.spi.Inspection.Position;
import dev.tockwork.spi.Inspection.RunIndex;
import dev.tockwork.spi.Inspection.Timed;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Tables;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the history. An index on time would slow every job down. But entries are written as runs end, so a time is
 * found by bisecting the ids.
 */
public record History(Tables tables) {
    /** How far an entry may lie from its place in time, since nodes write in batches. */
    private static final int DISORDER = 4000;

    /** Bisecting stops at a stretch of this many ids. */
    private static final int STRETCH = 256;

    public CompletableFuture<Page<RunInfo>> page(RunFilter filter, @Nullable String cursor, int limit) {
        // A job has few entries, so they need no narrowing by time.
        Instant from = filter.jobId() == null ? filter.from() : null;
        Instant to = filter.jobId() == null && cursor == null ? filter.to() : null;
        return bound(from, -DISORDER, Long.MIN_VALUE)
                .thenCompose(
                        low -> bound(to, DISORDER + STRETCH, Long.MAX_VALUE).thenApply(high -> leg(filter, low, high)))
                .thenCompose(leg -> new Scan<>(
                                List.of(leg), entry -> Position.of(entry.id()), entry -> matches(filter, entry.run()))
                        .page(cursor, limit))
                .thenApply(page -> Scan.map(page, Entry::run));
    }

    private Scan.Leg<Entry> leg(RunFilter filter, long low, long high) {
        String schedule = Objects.requireNonNullElse(filter.schedule(), "");
        long job = Objects.requireNonNullElse(filter.jobId(), 0L);
        return (after, most) -> tables.inspection()
                .runs(index(filter), schedule, job, Scan.id(after, high), most)
                .thenApply(entries ->
                        entries.stream().takeWhile(entry -> entry.id() >= low).toList());
    }

    private static RunIndex index(RunFilter filter) {
        if (filter.jobId() != null) {
            return RunIndex.RUNS_OF_JOB;
        }
        if (filter.schedule() != null) {
            return RunIndex.RUNS_OF_SCHEDULE;
        }
        return Scan.is(filter.result(), RunInfo.Result.DONE) ? RunIndex.RUNS : RunIndex.TROUBLED_RUNS;
    }

    private static boolean matches(RunFilter filter, RunInfo run) {
        return Scan.is(filter.type(), run.type())
                && Scan.is(filter.result(), run.result())
                && Scan.is(filter.key(), run.key())
                && Scan.is(filter.schedule(), run.schedule())
                && (filter.from() == null || !run.endedAt().isBefore(filter.from()))
                && (filter.to() == null || run.endedAt().isBefore(filter.to()));
    }

    private CompletableFuture<Long> bound(@Nullable Instant time, int margin, long open) {
        return time == null
                ? Stages.of(open)
                : tables.inspection()
                        .runIds()
                        .thenCompose(ids -> find(Micros.of(time), ids.oldest(), ids.newest() + 1))
                        .thenApply(id -> id + margin);
    }

    /**
     * An id up to a stretch before that of the first entry that ended at this time or later. An entry that was written
     * late looks early, and sends a bisection too far up. So some entries below the answer have to confirm it.
     */
    private CompletableFuture<Long> find(long time, long low, long high) {
        return bisect(time, low, high).thenCompose(found -> confirm(time, low, found, STRETCH));
    }

    private CompletableFuture<Long> confirm(long time, long low, long found, int back) {
        if (back > 4 * DISORDER + 4 * STRETCH || found - back < low) {
            return Stages.of(found);
        }
        return isBefore(found - back, time)
                .thenCompose(before -> before ? confirm(time, low, found, 4 * back) : find(time, low, found - back));
    }

    private CompletableFuture<Boolean> isBefore(long id, long time) {
        return tables.inspection()
                .runTimes(id, 1)
                .thenApply(probe -> !probe.isEmpty() && probe.get(0).endedAt() < time);
    }

    private CompletableFuture<Long> bisect(long time, long low, long high) {
        if (high - low <= STRETCH) {
            return Stages.of(low);
        }
        long middle = low + (high - low) / 2;
        return isBefore(middle, time)
                .thenCompose(before -> before ? bisect(time, middle, high) : bisect(time, low, middle));
    }

    public CompletableFuture<Activity> activity(Duration window, int buckets) {
        long step =
                Micros.of(Checks.atLeast("window", window, Duration.ofSeconds(1))) / Checks.page("buckets", buckets);
        Inspection history = tables.inspection();
        return tables.now()
                .thenCompose(now -> history.runIds().thenCompose(ids -> {
                    // Buckets start at multiples of their length, so that a chart does not shift at each reading.
                    long start = (now / step + 1 - buckets) * step;
                    return find(start, ids.oldest(), ids.newest() + 1).thenCompose(found -> {
                        long first = found - STRETCH;
                        long span = ids.newest() + 1 - first;
                        // A prime does not fall in step with a pattern in the work, or with ids that rise by 2 or 7.
                        long stride = span <= Scan.BUDGET + 2 * STRETCH
                                ? 1
                                : BigInteger.valueOf(Math.max(10, span / Inspection.SAMPLE))
                                        .nextProbablePrime()
                                        .longValue();
                        return (stride == 1 ? history.runTimes(first, (int) span) : history.sampleRuns(first, stride))
                                .thenApply(runs -> activity(runs, stride, start, step, buckets));
                    });
                }));
    }

    private static Activity activity(List<Timed> runs, long weight, long start, long step, int count) {
        Map<Long, List<Timed>> byBucket =
                runs.stream().collect(Collectors.groupingBy(run -> Math.floorDiv(run.endedAt() - start, step)));
        List<Activity.Bucket> buckets = LongStream.range(0, count)
                .mapToObj(i -> bucket(start + i * step, byBucket.getOrDefault(i, List.of()), weight))
                .toList();
        return new Activity(duration(step), buckets, weight > 1);
    }

    private static Activity.Bucket bucket(long start, List<Timed> runs, long weight) {
        long[] late = runs.stream()
                .filter(run -> run.startedAt() != null)
                .mapToLong(run -> Math.max(0, Objects.requireNonNull(run.startedAt()) - run.dueAt()))
                .sorted()
                .toArray();
        return new Activity.Bucket(
                Micros.instant(start),
                weight
                        * runs.stream()
                                .filter(run -> run.result() == RunInfo.Result.DONE)
                                .count(),
                weight
                        * runs.stream()
                                .filter(run -> run.result() == RunInfo.Result.FAILED)
                                .count(),
                duration(late.length == 0 ? 0 : late[late.length / 2]),
                duration(late.length == 0 ? 0 : late[late.length - 1]));
    }

    private static Duration duration(long micros) {
        return Duration.of(micros, ChronoUnit.MICROS);
    }
}
