package dev.tockwork.engine.operations;

import static dev.tockwork.JobInfo.State.BLOCKED;
import static dev.tockwork.JobInfo.State.CLAIMED;
import static dev.tockwork.JobInfo.State.FAILED;
import static dev.tockwork.JobInfo.State.READY;
import static dev.tockwork.JobInfo.State.WAITING;

import dev.tockwork.JobFilter;
import dev.tockwork.JobInfo;
import dev.tockwork.JobSummary;
import dev.tockwork.Operations.Dependency;
import dev.tockwork.Page;
import dev.tockwork.spi.EdgeTable;
import dev.tockwork.spi.EdgeTable.Edge;
import dev.tockwork.spi.Inspection.JobIndex;
import dev.tockwork.spi.Inspection.Position;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.Tables;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists jobs, through the narrowest indexes that hold all that a filter can match. */
public record JobPages(Tables tables) {
    public CompletableFuture<Page<JobSummary>> page(JobFilter filter, @Nullable String cursor, int limit) {
        return new Scan<>(legs(filter), JobPages::position, job -> matches(filter, job)).page(cursor, limit);
    }

    public CompletableFuture<Optional<JobSummary>> find(long id) {
        return tables.inspection()
                .jobs(List.of(id))
                .thenApply(jobs -> jobs.stream().findFirst());
    }

    /** The highest id that a job has. */
    public CompletableFuture<Long> newestId() {
        return leg(JobIndex.JOBS, JobFilter.all())
                .read(null, 1)
                .thenApply(jobs -> jobs.isEmpty() ? 0 : jobs.get(0).id());
    }

    public CompletableFuture<Page<Dependency>> parents(long id, @Nullable String cursor, int limit) {
        List<Scan.Leg<Edge>> legs = Stream.of(EdgeTable.State.OPEN, EdgeTable.State.MET)
                .<Scan.Leg<Edge>>map(
                        state -> (after, most) -> tables.inspection().parents(id, state, Scan.id(after, 0), most))
                .toList();
        return dependencies(legs, Edge::parent, cursor, limit);
    }

    public CompletableFuture<Page<Dependency>> dependants(long id, @Nullable String cursor, int limit) {
        Scan.Leg<Edge> leg = (after, most) -> tables.inspection().dependants(id, Scan.id(after, 0), most);
        return dependencies(List.of(leg), Edge::child, cursor, limit);
    }

    private CompletableFuture<Page<Dependency>> dependencies(
            List<Scan.Leg<Edge>> legs, Function<Edge, Long> other, @Nullable String cursor, int limit) {
        return new Scan<>(legs, edge -> Position.of(other.apply(edge)), edge -> true)
                .page(cursor, limit)
                .thenCompose(edges -> tables.inspection()
                        .jobs(edges.items().stream().map(other).toList())
                        .thenApply(jobs -> jobs.stream().collect(Collectors.toMap(JobSummary::id, job -> job)))
                        .thenApply(jobs -> Scan.map(
                                edges,
                                edge -> new Dependency(
                                        other.apply(edge),
                                        edge.name(),
                                        edge.state() == EdgeTable.State.MET,
                                        edge.cancels(),
                                        edge.result(),
                                        jobs.get(other.apply(edge))))));
    }

    private List<Scan.Leg<JobSummary>> legs(JobFilter filter) {
        JobInfo.State state = filter.state();
        String type = filter.type();
        if (state == CLAIMED) {
            return List.of(leg(JobIndex.CLAIMED_JOBS, filter));
        }
        if (filter.schedule() != null) {
            return List.of(leg(JobIndex.JOBS_OF_SCHEDULE, filter));
        }
        if (type == null) {
            if (state == null || state == READY) {
                return List.of(leg(JobIndex.JOBS, filter));
            }
            return List.of(leg(state == FAILED ? JobIndex.FAILED_JOBS : JobIndex.PARKED_JOBS, filter));
        }
        if (filter.key() != null) {
            // A failed job has given up its key, and so is in another index.
            return List.of(holder(new JobTable.Key(type, filter.key())), leg(JobIndex.FAILED_JOBS_OF_KEY, filter));
        }
        return Stream.of(READY, WAITING, BLOCKED, FAILED)
                .filter(each -> Scan.is(state, each))
                .map(each -> ofType(each, type))
                .toList();
    }

    private Scan.Leg<JobSummary> holder(JobTable.Key key) {
        return (after, most) -> tables.jobs()
                .holding(after == null ? List.of(key) : List.of(), Lock.NONE)
                .thenCompose(rows -> tables.inspection()
                        .jobs(rows.stream().map(row -> row.id).toList()));
    }

    Scan.Leg<JobSummary> ofType(JobInfo.State state, String type) {
        return leg(
                state == READY ? JobIndex.READY_JOBS : JobIndex.PARKED_JOBS_OF_TYPE,
                JobFilter.all().state(state).type(type));
    }

    private Scan.Leg<JobSummary> leg(JobIndex index, JobFilter filter) {
        return (after, most) -> tables.inspection().jobs(index, filter, after, most);
    }

    private static Position position(JobSummary job) {
        return new Position(
                job.type(),
                Objects.requireNonNullElse(job.tag(), ""),
                job.priority(),
                Micros.of(job.dueAt()),
                job.id());
    }

    public static boolean matches(JobFilter filter, JobSummary job) {
        return Scan.is(filter.state(), job.state())
                && Scan.is(filter.type(), job.type())
                && Scan.is(filter.key(), job.key())
                && Scan.is(filter.schedule(), job.schedule())
                && (filter.error() == null
                        || (job.error() != null && filter.error().equals(Failures.signature(job))))
                && (Scan.mentions(
                                filter.search(),
                                job.type(),
                                job.key(),
                                job.schedule(),
                                job.exclusion(),
                                job.payload(),
                                job.error())
                        || Long.toString(job.id()).equals(filter.search()));
    }
}
