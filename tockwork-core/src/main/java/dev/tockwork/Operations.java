package dev.tockwork;

import dev.tockwork.spi.Stages;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * What an operator asks of the cluster and does to it. Nothing here blocks; to wait, use {@link #await}. No reading
 * grows in cost with the tables.
 *
 * <p>A {@code cursor} is null for the first page, and then the {@link Page#next()} of the page before, with the same
 * filter. A {@code limit} is from 1 to 1,000. A wrong argument fails the stage with {@link IllegalArgumentException}.
 */
public interface Operations {
    /** How many of the latest actions are kept. */
    int KEPT_ACTIONS = 10_000;

    /** Waits for a result, and throws a failure as a blocking method would. */
    static <T> T await(CompletionStage<T> stage) {
        return Stages.await(stage);
    }

    /** The same operations, recorded under this name. Without it they are recorded as by "application". */
    Operations as(String who);

    /** Jobs that have not finished: newest first, or in the order of their queues when a type or state narrows them. */
    CompletionStage<Page<JobSummary>> jobs(JobFilter filter, @Nullable String cursor, int limit);

    /** One job. {@link Client#find(long)} has its whole payload and error. */
    CompletionStage<Optional<JobSummary>> job(long id);

    /** The history, latest first. */
    CompletionStage<Page<RunInfo>> runs(RunFilter filter, @Nullable String cursor, int limit);

    /** By name. */
    CompletionStage<Page<ScheduleInfo>> schedules(ScheduleFilter filter, @Nullable String cursor, int limit);

    /** All that is stored of a schedule, as an editor needs it. */
    CompletionStage<Optional<StoredSchedule>> schedule(String name);

    /**
     * The latest {@code runs} and coming {@code firings} (up to 100 each) of up to 1,000 schedules. Those that do not
     * exist are left out.
     */
    CompletionStage<List<Outlook>> outlooks(Collection<String> schedules, int runs, int firings);

    /** The names of the stored calendars, in order. */
    CompletionStage<Page<String>> calendars(@Nullable String cursor, int limit);

    /** The nodes that have not left or been cleared away, by id. */
    CompletionStage<Page<NodeInfo>> nodes(NodeFilter filter, @Nullable String cursor, int limit);

    default CompletionStage<Page<NodeInfo>> nodes(@Nullable String cursor, int limit) {
        return nodes(NodeFilter.all(), cursor, limit);
    }

    /** Why a job is not running, or where it is, with the most decisive reason first. Never empty. */
    CompletionStage<List<Reason>> explain(long jobId);

    /** The same for a schedule and its pending firing. */
    CompletionStage<List<Reason>> explainSchedule(String name);

    /** The jobs that this one waits for, then those that it has waited for. */
    CompletionStage<Page<Dependency>> parents(long jobId, @Nullable String cursor, int limit);

    /** The jobs that still wait for this one. */
    CompletionStage<Page<Dependency>> dependants(long jobId, @Nullable String cursor, int limit);

    /** Failed jobs by type and error, largest group first. Covers the first 200 types, by name, that have any. */
    CompletionStage<List<FailureGroup>> failures();

    /** The runs of the last {@code window}, in 1 to 1,000 buckets of equal length. */
    CompletionStage<Activity> activity(Duration window, int buckets);

    /**
     * Does {@link Client#retry} to each, in transactions of up to 500 jobs. If the stage fails, earlier transactions
     * stay committed.
     */
    CompletionStage<Bulk> retry(Collection<Long> ids);

    /** Retries every failed job that matches. Jobs that are enqueued meanwhile are left alone. */
    CompletionStage<Bulk> retry(JobFilter filter);

    /** Does {@link Client#cancel(long)} to each, on the terms of {@link #retry(Collection)}. */
    CompletionStage<Bulk> cancel(Collection<Long> ids);

    /** Cancels every job that matches and has not failed. */
    CompletionStage<Bulk> cancel(JobFilter filter);

    /** Does {@link Client#discard} to each, on the terms of {@link #retry(Collection)}. */
    CompletionStage<Bulk> discard(Collection<Long> ids);

    /** Discards every failed job that matches. */
    CompletionStage<Bulk> discard(JobFilter filter);

    /** {@link Schedules#pause}, noting who did it. */
    CompletionStage<Change> pauseSchedule(String name);

    CompletionStage<Change> resumeSchedule(String name);

    /** Stops jobs of this type from starting, on every node, noting who did it. */
    CompletionStage<Void> pauseType(String type);

    CompletionStage<Void> resumeType(String type);

    /** Adds an action that was taken by other means, such as ("run now", "schedule nightly"). Long text is cut. */
    CompletionStage<Void> record(String action, String target);

    /** Who did what through this interface, latest first. */
    CompletionStage<Page<Action>> actions(@Nullable String cursor, int limit);

    /**
     * What a bulk change did.
     *
     * @param results how many jobs had each result; one that none had is left out
     */
    record Bulk(Map<Change, Long> results) {
        public long count(Change result) {
            return results.getOrDefault(result, 0L);
        }

        /** How many jobs were changed, including those that may still run. */
        public long changed() {
            return count(Change.APPLIED) + count(Change.MAY_STILL_RUN);
        }
    }

    /**
     * A schedule's recent past and near future, each oldest first.
     *
     * @param coming empty unless the schedule is active and this JVM can work out its timing
     */
    record Outlook(String schedule, List<RunInfo> recent, List<Instant> coming) {}

    /**
     * Something that someone did.
     *
     * @param count for a bulk change, how many jobs it changed
     */
    record Action(
            Instant at,
            String who,
            String action,
            String target,
            @Nullable Long count) {}

    /**
     * The other end of an edge of a workflow.
     *
     * @param name what the dependant calls the parent
     * @param met whether the parent is done
     * @param cancels whether the parent's failure cancels the dependant, which is otherwise held
     * @param result the parent's JSON, once it is done
     * @param job null if it has finished
     */
    record Dependency(
            long id,
            String name,
            boolean met,
            boolean cancels,
            @Nullable String result,
            @Nullable JobSummary job) {}

    /**
     * Failed jobs of one type whose errors differ only in numbers and ids.
     *
     * @param error the first line of the errors, with # for each number or id; see {@link JobFilter#error(String)}
     * @param capped whether only the type's newest failed jobs were read, so that {@code count} may be too low
     * @param newest the group's job with the highest id
     */
    record FailureGroup(String type, String error, long count, boolean capped, JobSummary newest) {
        /** Matches the whole group, however large. */
        public JobFilter filter() {
            return JobFilter.all().state(JobInfo.State.FAILED).type(type).error(error);
        }
    }
}
