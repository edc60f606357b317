package dev.tockwork.engine;

import dev.tockwork.Change;
import dev.tockwork.JobFilter;
import dev.tockwork.JobInfo;
import dev.tockwork.JobSummary;
import dev.tockwork.Operations;
import dev.tockwork.engine.operations.Actions;
import dev.tockwork.engine.operations.JobPages;
import dev.tockwork.engine.rules.JobEdits;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Tables;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One retry, cancel or discard of many jobs. Each of its transactions also brings the record of it up to date. */
final class BulkChange {
    private static final int SLICE = 500;
    private static final int PAGE = 1000;
    private static final int PASSES = 10;
    private static final int IDS_NAMED = 20;

    private final Scope scope;
    private final String who;
    private final JobEdits.Verb verb;
    private final Map<Change, Long> results = new EnumMap<>(Change.class);
    private @Nullable Long action;

    private record Written(List<Change> changes, @Nullable Long action) {}

    BulkChange(Scope scope, String who, JobEdits.Verb verb) {
        this.scope = scope;
        this.who = who;
        this.verb = verb;
    }

    CompletableFuture<Operations.Bulk> apply(Collection<Long> given) {
        long[] ids = given.stream().mapToLong(id -> id).sorted().distinct().toArray();
        String target = (ids.length == 1 ? "job " : "jobs ")
                + Arrays.stream(ids).limit(IDS_NAMED).mapToObj(Long::toString).collect(Collectors.joining(", "))
                + (ids.length > IDS_NAMED ? " and " + (ids.length - IDS_NAMED) + " more" : "");
        return change(ids, null, target).thenApply(_ -> outcome());
    }

    CompletableFuture<Operations.Bulk> apply(JobFilter filter) {
        boolean ofFailed = verb != JobEdits.Verb.CANCEL;
        if (filter.state() != null && (filter.state() == JobInfo.State.FAILED) != ofFailed) {
            throw new IllegalArgumentException("Cannot " + word(verb) + " jobs that are " + word(filter.state())
                    + (ofFailed ? ": only failed ones" : ": discard them"));
        }
        JobFilter narrowed = ofFailed ? filter.state(JobInfo.State.FAILED) : filter;
        // A type's jobs are listed state by state, so one that changes state meanwhile may need another pass.
        int passes = narrowed.state() == null && narrowed.type() != null ? PASSES : 1;
        return scope.read(tables -> new JobPages(tables).newestId())
                .thenCompose(newest -> pass(narrowed, describe(filter), newest, passes, true))
                .thenApply(_ -> outcome());
    }

    /** Lists before it changes anything, since a change moves other jobs: it frees a waiter, or arms a firing. */
    private CompletableFuture<Void> pass(JobFilter filter, String target, long newest, int passes, boolean first) {
        LongStream.Builder found = LongStream.builder();
        Deque<Optional<String>> cursors = new ArrayDeque<>(List.of(Optional.empty()));
        Iterable<Optional<String>> pages =
                () -> Stream.generate(cursors::poll).takeWhile(Objects::nonNull).iterator();
        return Stages.each(
                        pages,
                        cursor -> scope.read(tables -> new JobPages(tables).page(filter, cursor.orElse(null), PAGE))
                                .thenAccept(page -> {
                                    page.items().stream()
                                            .filter(job -> job.id() <= newest && (first || !job.cancelled()))
                                            .filter(job ->
                                                    verb != JobEdits.Verb.CANCEL || job.state() != JobInfo.State.FAILED)
                                            .forEach(job -> found.add(job.id()));
                                    if (page.next() != null) {
                                        cursors.add(Optional.of(page.next()));
                                    }
                                }))
                .thenCompose(listed -> {
                    long[] ids = found.build().sorted().distinct().toArray();
                    return change(ids, filter, target)
                            .thenCompose(_ -> ids.length == 0 || passes == 1
                                    ? Stages.done()
                                    : pass(filter, target, newest, passes - 1, false));
                });
    }

    private CompletableFuture<Void> change(long[] ids, @Nullable JobFilter filter, String target) {
        List<Integer> starts = IntStream.iterate(0, start -> start < ids.length, start -> start + SLICE)
                .boxed()
                .toList();
        return Stages.each(starts, start -> {
            List<Long> slice = Arrays.stream(ids, start, Math.min(ids.length, start + SLICE))
                    .boxed()
                    .toList();
            return scope.edit(edit -> JobEdits.apply(
                                    edit, verb, slice, tables -> noLongerMatching(tables, slice, filter))
                            .thenCompose(changes -> edit.afterWriting(tables -> record(tables, changes, target))))
                    .thenAccept(written -> {
                        action = written.action;
                        written.changes.forEach(change -> results.merge(change, 1L, Long::sum));
                    });
        });
    }

    /** A job may have changed since it was listed, so the filter is applied again under its lock. */
    private static CompletableFuture<Set<Long>> noLongerMatching(
            Tables tables, List<Long> ids, @Nullable JobFilter filter) {
        // A job keeps its type and key, and every verb checks for itself whether it has failed.
        if (filter == null
                || filter.type(null)
                        .key(null)
                        .equals(JobFilter.all()
                                .state(filter.state() == JobInfo.State.FAILED ? filter.state() : null))) {
            return Stages.of(Set.of());
        }
        return tables.inspection()
                .jobs(ids)
                .thenApply(jobs -> jobs.stream()
                        .filter(job -> !JobPages.matches(filter, job))
                        .map(JobSummary::id)
                        .collect(Collectors.toSet()));
    }

    private CompletableFuture<Written> record(Tables tables, List<Change> changes, String target) {
        long more = changes.stream()
                .filter(change -> change == Change.APPLIED || change == Change.MAY_STILL_RUN)
                .count();
        if (more == 0) {
            return Stages.of(new Written(changes, action));
        }
        Actions actions = new Actions(tables);
        long count = outcome().changed() + more;
        return (action == null ? actions.add(who, word(verb), target, count) : actions.recount(action, count))
                .thenApply(number -> new Written(changes, number));
    }

    private Operations.Bulk outcome() {
        return new Operations.Bulk(Collections.unmodifiableMap(new EnumMap<>(results)));
    }

    private static String describe(JobFilter filter) {
        String terms = Stream.of(
                        term("state", filter.state() == null ? null : word(filter.state())),
                        term("type", filter.type()),
                        term("key", filter.key()),
                        term("schedule", filter.schedule()),
                        term("error", filter.error()),
                        term("text", filter.search()))
                .flatMap(Optional::stream)
                .collect(Collectors.joining(", "));
        return terms.isEmpty() ? "all jobs" : "jobs with " + terms;
    }

    private static Optional<String> term(String name, @Nullable String value) {
        return Optional.ofNullable(value).map(text -> name + " '" + text + "'");
    }

    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
