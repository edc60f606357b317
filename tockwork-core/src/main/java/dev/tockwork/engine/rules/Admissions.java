package dev.tockwork.engine.rules;

import dev.tockwork.JobInfo;
import dev.tockwork.Limit;
import dev.tockwork.spi.Adapter;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The step between claiming and starting, for the few jobs that need one: it takes the job's exclusion, counts it
 * against its type's limit, writes an overlapping firing's successor, marks a suspect as on trial, and asks an adapter.
 * It can be repeated after a lost reply.
 */
public final class Admissions {
    /** How long a job stays out of the way while someone keeps its exclusion's holder locked. */
    private static final long STAND_ASIDE = 1_000_000;

    private final Edit edit;
    private final Terms terms;
    private final Map<String, List<JobRow>> holders = new HashMap<>();
    private final Set<String> busyExclusions = new HashSet<>();
    private final Map<String, Meter> meters = new TreeMap<>();

    /** How many places of each exclusion are left after this batch. */
    private final Map<String, Integer> spare = new HashMap<>();

    /**
     * What the node goes by.
     *
     * @param admission the number of this request, among the node's
     * @param unanswered the numbers of earlier ones that failed, and so may have been committed unseen
     * @param limits by type
     * @param slack the least that it needs between asking and starting: see {@link Meter#slack}
     */
    public record Terms(
            long node,
            long admission,
            Set<Long> unanswered,
            Map<String, Limit> limits,
            long slack,
            @Nullable Adapter<?> adapter) {}

    /** The verdicts in the order of the tickets, and what is left for each type that was counted. */
    public record Result(List<Verdict> verdicts, Map<String, Meter.Permits> permits) {}

    /** Whether a job may start. */
    public sealed interface Verdict {
        /** It may, with this fresh view of its schedule, what its adapter has prepared, and its permit under a rate. */
        record Start(
                @Nullable FiringNote note,
                @Nullable Object prepared,
                @Nullable Long permit) implements Verdict {}

        /** It is no longer this node's: it waits for its exclusion or its limit, or was withdrawn or reclaimed. */
        record Gone() implements Verdict {}

        /** A row that the decision needs is locked. Try again. */
        record Busy() implements Verdict {}
    }

    private Admissions(Edit edit, Terms terms) {
        this.edit = edit;
        this.terms = terms;
    }

    public static CompletableFuture<Result> admit(Edit edit, Terms terms, List<? extends Ticket> tickets) {
        return edit.lock(tickets, Lock.SKIP).thenCompose(_ -> new Admissions(edit, terms).admit(tickets));
    }

    private CompletableFuture<Result> admit(List<? extends Ticket> tickets) {
        List<JobRow> jobs = tickets.stream()
                .map(ticket -> edit.owned(terms.node, ticket))
                .filter(Objects::nonNull)
                .toList();
        return lockHolders(jobs)
                .thenCompose(_ -> lockMeters(jobs))
                .thenCompose(
                        _ -> adapt(tickets, tickets.stream().map(this::admit).toList()))
                .thenCompose(verdicts -> {
                    spare.forEach((exclusion, places) -> edit.promote(exclusion, places));
                    Map<String, Meter.Permits> permits = new HashMap<>();
                    meters.forEach((type, meter) -> permits.put(type, meter.permits()));
                    return Stages.each(meters.values(), meter -> meter.write(edit.tables))
                            .thenApply(_ -> new Result(verdicts, permits));
                });
    }

    /** With the holders locked, none can end between our seeing it and our joining its waiters. */
    private CompletableFuture<Void> lockHolders(List<JobRow> jobs) {
        Set<String> wanted =
                jobs.stream().map(job -> job.exclusion).filter(Objects::nonNull).collect(Collectors.toSet());
        return edit.tables
                .jobs()
                .exclusionHolders(wanted)
                .thenCompose(found -> edit.loadJobs(
                                found.stream().map(JobTable.Holder::id).toList(), Lock.SKIP)
                        .thenRun(() -> {
                            for (JobTable.Holder holder : found) {
                                JobRow job = edit.job(holder.id());
                                if (edit.busy(holder.id())) {
                                    busyExclusions.add(holder.exclusion());
                                } else if (job != null && job.holdsExclusion) {
                                    holdersOf(holder.exclusion()).add(job);
                                }
                            }
                        }));
    }

    private CompletableFuture<Void> lockMeters(List<JobRow> jobs) {
        Set<String> types = jobs.stream()
                .filter(job -> Meter.counts(limit(job)))
                .map(job -> job.type)
                .collect(Collectors.toCollection(TreeSet::new));
        return Stages.each(
                types,
                type -> Meter.lock(edit.tables, type, Objects.requireNonNull(terms.limits.get(type)))
                        .thenAccept(found -> found.ifPresent(meter -> {
                            meters.put(type, meter);
                            meter.undoUnanswered(terms);
                            jobs.forEach(job -> meter.forget(job.id));
                        })));
    }

    private Verdict admit(Ticket ticket) {
        JobRow job = edit.owned(terms.node, ticket);
        if (edit.busy(ticket)) {
            return new Verdict.Busy();
        }
        if (job == null) {
            return new Verdict.Gone();
        }
        if (job.cancelled && job.managed) {
            // It gets only as far as its adapter.
            return new Verdict.Start(null, null, null);
        }
        if (job.cancelled || job.followUp != null || Firings.withdrawn(edit, job) != null) {
            return handBack(job);
        }
        String wanted = job.holdsExclusion ? null : job.exclusion;
        Meter meter = meters.get(job.type);
        if (busyExclusions.contains(wanted) && ticket.impatient()) {
            Endings.end(edit, job, Ending.handedBack(STAND_ASIDE));
            return new Verdict.Gone();
        }
        if (busyExclusions.contains(wanted) || (meter == null && Meter.counts(limit(job)))) {
            return new Verdict.Busy();
        }
        if (wanted != null && holdersOf(wanted).size() >= limit(job).perExclusion()) {
            Firings.starting(edit, job, holdersOf(wanted).get(0));
            job.owner = null;
            job.state = JobInfo.State.WAITING;
            edit.save(job);
            return new Verdict.Gone();
        }
        if (meter != null && meter.permits().count() == 0) {
            return handBack(job);
        }
        Long permit = meter == null ? null : meter.take(job.id, terms);
        if (wanted != null) {
            hold(job, wanted);
        }
        Suspicion suspicion = Suspicion.read(job.suspicion);
        if (suspicion.crowd() > 0) {
            job.suspicion = suspicion.trial(true).json();
            edit.save(job);
        }
        return new Verdict.Start(Firings.starting(edit, job, null), null, permit);
    }

    private Verdict handBack(JobRow job) {
        Endings.end(edit, job, Ending.handedBack(0));
        return new Verdict.Gone();
    }

    /** Two nodes that race for the last place both choose the same, and the unique index decides. */
    private void hold(JobRow job, String exclusion) {
        List<JobRow> others = holdersOf(exclusion);
        BitSet taken = new BitSet();
        others.forEach(other -> taken.set(other.slot));
        job.slot = taken.nextClearBit(0);
        job.holdsExclusion = true;
        edit.save(job);
        others.add(job);
        int left = limit(job).perExclusion() - others.size();
        if (left > 0) {
            spare.put(exclusion, left);
        } else {
            spare.remove(exclusion);
        }
    }

    private CompletableFuture<List<Verdict>> adapt(List<? extends Ticket> tickets, List<Verdict> verdicts) {
        Map<Integer, JobRow> managed = new LinkedHashMap<>();
        for (int i = 0; i < verdicts.size(); i++) {
            JobRow job = edit.job(tickets.get(i).jobId());
            if (verdicts.get(i) instanceof Verdict.Start && job != null && job.managed) {
                managed.put(i, job);
            }
        }
        if (managed.isEmpty() || terms.adapter == null) {
            return Stages.of(verdicts);
        }
        return Adaptations.admit(edit, terms.adapter, List.copyOf(managed.values()))
                .thenApply(prepared -> {
                    List<Verdict> adapted = new ArrayList<>(verdicts);
                    managed.forEach((i, job) -> adapted.set(
                            i,
                            prepared.containsKey(job.id)
                                    ? new Verdict.Start(
                                            null, prepared.get(job.id), ((Verdict.Start) verdicts.get(i)).permit())
                                    : new Verdict.Gone()));
                    return adapted;
                });
    }

    private List<JobRow> holdersOf(String exclusion) {
        return holders.computeIfAbsent(exclusion, _ -> new ArrayList<>());
    }

    private Limit limit(JobRow job) {
        return terms.limits.getOrDefault(job.type, Limit.none());
    }
}
