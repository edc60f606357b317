package dev.tockwork.engine;

import dev.tockwork.Activity;
import dev.tockwork.Change;
import dev.tockwork.JobFilter;
import dev.tockwork.JobSummary;
import dev.tockwork.NodeFilter;
import dev.tockwork.NodeInfo;
import dev.tockwork.Operations;
import dev.tockwork.Page;
import dev.tockwork.Reason;
import dev.tockwork.RunFilter;
import dev.tockwork.RunInfo;
import dev.tockwork.ScheduleFilter;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.StoredSchedule;
import dev.tockwork.engine.operations.Actions;
import dev.tockwork.engine.operations.Directory;
import dev.tockwork.engine.operations.Explanation;
import dev.tockwork.engine.operations.Failures;
import dev.tockwork.engine.operations.History;
import dev.tockwork.engine.operations.JobPages;
import dev.tockwork.engine.rules.Edit;
import dev.tockwork.engine.rules.JobEdits.Verb;
import dev.tockwork.engine.rules.LimitEdits;
import dev.tockwork.engine.rules.ScheduleEdits;
import dev.tockwork.engine.rules.ScheduleReading;
import dev.tockwork.spi.Stages;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The operations, on behalf of someone. */
record OperationsClient(Scope scope, String who) implements Operations {
    @Override
    public Operations as(String who) {
        return new OperationsClient(scope, Checks.name("who", who));
    }

    @Override
    public CompletionStage<Page<JobSummary>> jobs(JobFilter filter, @Nullable String cursor, int limit) {
        return scope.read(tables -> new JobPages(tables).page(filter, cursor, limit));
    }

    @Override
    public CompletionStage<Optional<JobSummary>> job(long id) {
        return scope.read(tables -> new JobPages(tables).find(id));
    }

    @Override
    public CompletionStage<Page<RunInfo>> runs(RunFilter filter, @Nullable String cursor, int limit) {
        return scope.read(tables -> new History(tables).page(filter, cursor, limit));
    }

    @Override
    public CompletionStage<Page<ScheduleInfo>> schedules(ScheduleFilter filter, @Nullable String cursor, int limit) {
        return scope.read(tables -> new Directory(tables).schedules(filter, cursor, limit));
    }

    @Override
    public CompletionStage<Optional<StoredSchedule>> schedule(String name) {
        return scope.read(tables -> ScheduleReading.find(tables, scheduleName(name)));
    }

    @Override
    public CompletionStage<List<Outlook>> outlooks(Collection<String> schedules, int runs, int firings) {
        return scope.view(edit -> {
            Checks.between("the number of schedules", schedules.size(), 0, 1000);
            List<String> names = schedules.stream()
                    .map(OperationsClient::scheduleName)
                    .distinct()
                    .toList();
            return ScheduleReading.outlooks(edit, names, (int) Checks.between("runs", runs, 0, 100), (int)
                    Checks.between("firings", firings, 0, 100));
        });
    }

    @Override
    public CompletionStage<Page<String>> calendars(@Nullable String cursor, int limit) {
        return scope.read(tables -> new Directory(tables).calendars(cursor, limit));
    }

    @Override
    public CompletionStage<Page<NodeInfo>> nodes(NodeFilter filter, @Nullable String cursor, int limit) {
        return scope.read(tables -> new Directory(tables).nodes(filter, cursor, limit));
    }

    @Override
    public CompletionStage<List<Reason>> explain(long jobId) {
        return scope.read(tables -> Explanation.ofJob(tables, jobId));
    }

    @Override
    public CompletionStage<List<Reason>> explainSchedule(String name) {
        return scope.read(tables -> Explanation.ofSchedule(tables, scheduleName(name)));
    }

    @Override
    public CompletionStage<Page<Dependency>> parents(long jobId, @Nullable String cursor, int limit) {
        return scope.read(tables -> new JobPages(tables).parents(jobId, cursor, limit));
    }

    @Override
    public CompletionStage<Page<Dependency>> dependants(long jobId, @Nullable String cursor, int limit) {
        return scope.read(tables -> new JobPages(tables).dependants(jobId, cursor, limit));
    }

    @Override
    public CompletionStage<List<FailureGroup>> failures() {
        return scope.read(Failures::read);
    }

    @Override
    public CompletionStage<Activity> activity(Duration window, int buckets) {
        return scope.read(tables -> new History(tables).activity(window, buckets));
    }

    @Override
    public CompletionStage<Bulk> retry(Collection<Long> ids) {
        return bulk(Verb.RETRY, change -> change.apply(ids));
    }

    @Override
    public CompletionStage<Bulk> retry(JobFilter filter) {
        return bulk(Verb.RETRY, change -> change.apply(filter));
    }

    @Override
    public CompletionStage<Bulk> cancel(Collection<Long> ids) {
        return bulk(Verb.CANCEL, change -> change.apply(ids));
    }

    @Override
    public CompletionStage<Bulk> cancel(JobFilter filter) {
        return bulk(Verb.CANCEL, change -> change.apply(filter));
    }

    @Override
    public CompletionStage<Bulk> discard(Collection<Long> ids) {
        return bulk(Verb.DISCARD, change -> change.apply(ids));
    }

    @Override
    public CompletionStage<Bulk> discard(JobFilter filter) {
        return bulk(Verb.DISCARD, change -> change.apply(filter));
    }

    @Override
    public CompletionStage<Change> pauseSchedule(String name) {
        return recorded(
                "pause", "schedule " + name, edit -> ScheduleEdits.pause(edit, List.of(scheduleName(name)), true, who));
    }

    @Override
    public CompletionStage<Change> resumeSchedule(String name) {
        return recorded(
                "resume", "schedule " + name, edit -> ScheduleEdits.pause(edit, List.of(scheduleName(name)), false));
    }

    @Override
    public CompletionStage<Void> pauseType(String type) {
        return recorded(
                        "pause",
                        "type " + type,
                        edit -> LimitEdits.pause(edit, typeName(type), who).thenApply(_ -> Change.APPLIED))
                .thenRun(() -> {});
    }

    @Override
    public CompletionStage<Void> resumeType(String type) {
        return recorded(
                        "resume",
                        "type " + type,
                        edit -> LimitEdits.resume(edit, typeName(type)).thenApply(_ -> Change.APPLIED))
                .thenRun(() -> {});
    }

    @Override
    public CompletionStage<Void> record(String action, String target) {
        return recorded(action, target, edit -> Stages.of(Change.APPLIED)).thenRun(() -> {});
    }

    @Override
    public CompletionStage<Page<Action>> actions(@Nullable String cursor, int limit) {
        return scope.read(tables -> new Actions(tables).page(cursor, limit));
    }

    private CompletableFuture<Bulk> bulk(Verb verb, Function<BulkChange, CompletableFuture<Bulk>> steps) {
        return Stages.attempt(() -> steps.apply(new BulkChange(scope, who, verb)));
    }

    /** The change and its record commit together. */
    private CompletableFuture<Change> recorded(
            String action, String target, Function<Edit, CompletableFuture<Change>> steps) {
        return scope.edit(edit -> steps.apply(edit)
                .thenCompose(change -> change == Change.NOT_FOUND
                        ? Stages.of(change)
                        : edit.afterWriting(tables -> new Actions(tables).add(who, action, target, null))
                                .thenApply(number -> change)));
    }

    private static String typeName(String type) {
        return Checks.name("job type name", type);
    }

    private static String scheduleName(String name) {
        return Checks.name("schedule name", name);
    }
}
