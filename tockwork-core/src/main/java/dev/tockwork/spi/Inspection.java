package dev.tockwork.spi;

import dev.tockwork.JobFilter;
import dev.tockwork.JobSummary;
import dev.tockwork.Progress;
import dev.tockwork.RunInfo;
import dev.tockwork.engine.rules.Json;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Reads for operators. Each walks one index from a position and stops at a limit, so that no cost grows with the
 * tables. A store that lacks the index may also return rows that were not asked for, since the engine filters them.
 */
public interface Inspection {
    /** How many ids {@link #sampleRuns} looks at. */
    int SAMPLE = 1000;

    CompletableFuture<List<JobSummary>> jobs(Collection<Long> ids);

    /**
     * The jobs that follow a position, or the first.
     *
     * @param filter supplies the state, type, key or schedule that the index takes
     */
    CompletableFuture<List<JobSummary>> jobs(JobIndex index, JobFilter filter, @Nullable Position after, int limit);

    /** Latest first. {@code name} and {@code jobId} are for those indexes that take one. */
    CompletableFuture<List<Entry>> runs(RunIndex index, String name, long jobId, long beforeId, int limit);

    CompletableFuture<Ids> runIds();

    /** Oldest first. */
    CompletableFuture<List<Timed>> runTimes(long fromId, int limit);

    /** The entries that have one of the {@link #SAMPLE} ids that lie {@code stride} apart. */
    CompletableFuture<List<Timed>> sampleRuns(long fromId, long stride);

    /** By parent. */
    CompletableFuture<List<EdgeTable.Edge>> parents(long child, EdgeTable.State state, long afterId, int limit);

    /** The open edges, by child. */
    CompletableFuture<List<EdgeTable.Edge>> dependants(long parent, long afterId, int limit);

    /** A schedule that has not been deleted, payload included. */
    CompletableFuture<Optional<ScheduleRow>> schedule(String name);

    /** By id. */
    CompletableFuture<List<Member>> nodes(long afterId, int limit);

    /** How many jobs each node has claimed. */
    CompletableFuture<Map<Long, Long>> claimsByNode();

    /** Reads a job's column of that name. */
    static @Nullable Progress progress(@Nullable String stored) {
        return stored == null ? null : Json.read(stored, Progress.class);
    }

    /** Ways through the jobs, each newest first unless it says otherwise. Parked jobs are those in a state but ready. */
    enum JobIndex {
        JOBS,
        FAILED_JOBS,
        CLAIMED_JOBS,
        /** Of a type, claimed ones included: by tag, priority, due time and id. */
        READY_JOBS,
        /** In one state, type by type. */
        PARKED_JOBS,
        PARKED_JOBS_OF_TYPE,
        FAILED_JOBS_OF_KEY,
        JOBS_OF_SCHEDULE
    }

    /** Ways through the history. */
    enum RunIndex {
        RUNS,
        /** All but those that are done. */
        TROUBLED_RUNS,
        RUNS_OF_JOB,
        RUNS_OF_SCHEDULE
    }

    /** A row's place in any order. */
    record Position(String name, String tag, int priority, long dueAt, long id) {
        public static Position of(long id) {
            return new Position("", "", 0, 0, id);
        }

        public static Position of(String name) {
            return new Position(name, "", 0, 0, 0);
        }
    }

    /** A row of the history. */
    record Entry(long id, RunInfo run) {}

    /** The history's lowest and highest id, which are 0 if it is empty. */
    record Ids(long oldest, long newest) {}

    /** The times of an entry of the history. */
    record Timed(
            RunInfo.Result result, long dueAt, @Nullable Long startedAt, long endedAt) {}

    /** A node's row. The types and tags are JSON arrays. */
    record Member(long id, String name, long startedAt, long renewedAt, String types, String tags) {}
}
