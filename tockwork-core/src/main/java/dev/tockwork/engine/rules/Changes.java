package dev.tockwork.engine.rules;

import dev.tockwork.JobInfo;
import dev.tockwork.RunInfo;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.NewJob;
import dev.tockwork.spi.ScheduleRow;
import dev.tockwork.spi.ScheduleTable;
import dev.tockwork.spi.Tables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The writes of an {@link Edit}, gathered so that each kind takes one statement. */
final class Changes {
    final Map<Long, JobRow> updatedJobs = new LinkedHashMap<>();
    final Set<Long> deletedJobs = new LinkedHashSet<>();
    final List<Long> unlinked = new ArrayList<>();
    final List<Long> staleFailures = new ArrayList<>();
    final Promotions promotions = new Promotions();

    final Set<Long> vacaters = new HashSet<>();
    final Map<ScheduleRow, NewJob> firings = new LinkedHashMap<>();
    final Map<String, ScheduleRow> schedules = new LinkedHashMap<>();
    final List<RunInfo> runs = new ArrayList<>();
    final Map<Long, Map<Long, String>> extensions = new TreeMap<>();
    final List<Hint> hints = new ArrayList<>();

    Collection<Hint> hints() {
        return Hint.merge(hints);
    }

    CompletableFuture<Void> write(Tables tables, long now) {
        JobTable jobs = tables.jobs();
        return jobs.get(staleFailures, Lock.SKIP)
                .thenCompose(stale -> {
                    stale.stream()
                            .filter(job -> job.state == JobInfo.State.FAILED && !job.linked)
                            .forEach(job -> {
                                deletedJobs.add(job.id);
                                runs.add(entry(
                                        job,
                                        RunInfo.Result.DISCARDED,
                                        Ending.cancelled("A later firing failed too"),
                                        now));
                            });
                    return jobs.delete(deletedJobs);
                })
                .thenCompose(_ -> tables.edges().forget(unlinked))
                .thenCompose(_ -> jobs.update(inLockOrder()))
                .thenCompose(_ -> insertFirings(jobs))
                .thenCompose(_ -> promotions.write(tables).thenAccept(hints::addAll))
                .thenCompose(_ -> jobs.exclusionHolders(schedules.values().stream()
                        .filter(row -> row.deleted && row.takesTurns)
                        .map(Plan::turn)
                        .toList()))
                .thenCompose(held -> writeSchedules(
                        tables.schedules(),
                        held.stream().map(JobTable.Holder::exclusion).collect(Collectors.toSet())))
                .thenCompose(_ -> tables.runs().append(runs))
                .thenCompose(_ -> tables.runs()
                        .noteExtensions(extensions.entrySet().stream()
                                .map(job -> Map.entry(job.getKey(), Json.write(new Parents.Extension(job.getValue()))))
                                .toList()))
                .thenRun(this::clear);
    }

    /** Two nodes that take the same exclusions wait on their unique index, so both go in the same order. */
    private List<JobRow> inLockOrder() {
        List<JobRow> rows = new ArrayList<>(updatedJobs.values());
        rows.sort(Comparator.comparing(job -> job.holdsExclusion ? Objects.requireNonNull(job.exclusion) : ""));
        return rows;
    }

    private CompletableFuture<Void> insertFirings(JobTable jobs) {
        return jobs.insert(List.copyOf(firings.values())).thenAccept(results -> {
            Iterator<Optional<JobTable.Inserted>> inserted = results.iterator();
            firings.forEach((schedule, job) -> {
                JobTable.Inserted row = inserted.next().orElseThrow();
                schedule.jobId = row.id();
                hints.add(Hint.of(job, row));
            });
        });
    }

    /** A deleted schedule's row stays while its last job runs, so that one created in its place waits for that job. */
    private CompletableFuture<Void> writeSchedules(ScheduleTable table, Set<String> turnsHeld) {
        List<ScheduleRow> kept = new ArrayList<>();
        List<String> gone = new ArrayList<>();
        for (ScheduleRow row : schedules.values()) {
            if (row.deleted && row.jobId == null && !turnsHeld.contains(Plan.turn(row))) {
                gone.add(row.name);
            } else {
                kept.add(row);
            }
        }
        return table.update(kept).thenCompose(_ -> table.delete(gone));
    }

    private void clear() {
        Stream.of(deletedJobs, unlinked, staleFailures, vacaters, runs).forEach(Collection::clear);
        Stream.of(updatedJobs, extensions, firings, schedules).forEach(Map::clear);
        List<Hint> merged = List.copyOf(hints());
        hints.clear();
        hints.addAll(merged);
    }

    static RunInfo entry(JobRow job, RunInfo.Result result, @Nullable Ending ending, long now) {
        Ending.Span span = ending == null ? null : ending.span();
        return new RunInfo(
                job.id,
                job.type,
                job.key,
                job.failures + 1,
                result,
                ending == null ? null : ending.node(),
                Micros.instant(job.dueAt),
                span == null ? null : Micros.instant(span.startedAt()),
                Micros.instant(span == null ? now : span.endedAt()),
                ending == null ? null : ending.detail(),
                job.schedule,
                job.firing == null ? null : Micros.instant(FiringNote.of(job).at()));
    }
}
