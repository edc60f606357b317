package dev.tockwork.engine.rules;

import dev.tockwork.JobInfo;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.Lock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The step between claiming and starting, for the few jobs that need one: it takes the job's exclusion, writes an
 * overlapping firing's successor, and marks a suspect as on trial. It can be repeated after a lost reply.
 */
public final class Admissions {
    private Admissions() {}

    /** Whether a job may start. */
    public sealed interface Verdict {
        /** It may, with this fresh view of its schedule. */
        record Start(@Nullable FiringNote note) implements Verdict {}

        /** It is no longer this node's: it waits for its exclusion, or was withdrawn or reclaimed. */
        record Gone() implements Verdict {}

        /** A row that the decision needs is locked. Try again. */
        record Busy() implements Verdict {}
    }

    /** Returns the verdicts in the order of the tickets. */
    public static CompletableFuture<List<Verdict>> admit(Edit edit, long node, List<? extends Ticket> tickets) {
        return edit.lock(tickets, Lock.SKIP)
                .thenCompose(done -> edit.tables
                        .jobs()
                        .exclusionHolders(tickets.stream()
                                .map(ticket -> edit.owned(node, ticket))
                                .map(job -> job == null ? null : job.exclusion)
                                .filter(Objects::nonNull)
                                .collect(Collectors.toSet())))
                .thenApply(
                        all -> all.stream().collect(Collectors.toMap(JobTable.Holder::exclusion, JobTable.Holder::id)))
                // With the holder locked, it cannot end between our seeing it and our joining its waiters.
                .thenCompose(holders -> edit.loadJobs(holders.values(), Lock.SKIP)
                        .thenApply(done -> {
                            Map<String, Long> held = new HashMap<>(holders);
                            return tickets.stream()
                                    .map(ticket -> admit(edit, node, ticket, held))
                                    .toList();
                        }));
    }

    /**
     * Makes waiters ready whose exclusion has no holder now, and had none when {@code seenBefore} was read. One look is
     * not enough, since it may fall between one holder and the next.
     */
    public static CompletableFuture<Integer> releaseStranded(Edit edit, Set<Long> seenBefore) {
        return edit.tables.jobs().strandedWaiters().thenCompose(ids -> {
            List<Long> stranded = ids.stream().filter(seenBefore::contains).toList();
            return edit.loadJobs(stranded, Lock.SKIP).thenApply(done -> {
                stranded.stream()
                        .map(edit::job)
                        .filter(Objects::nonNull)
                        .filter(job -> job.state == JobInfo.State.WAITING)
                        .forEach(edit::ready);
                return stranded.size();
            });
        });
    }

    private static Verdict admit(Edit edit, long node, Ticket ticket, Map<String, Long> holders) {
        JobRow job = edit.owned(node, ticket);
        if (edit.busy(ticket)) {
            return new Verdict.Busy();
        }
        if (job == null) {
            return new Verdict.Gone();
        }
        if (job.cancelled || job.followUp != null || Firings.withdrawn(edit, job) != null) {
            Endings.end(edit, job, Ending.handedBack(0));
            return new Verdict.Gone();
        }
        Long holderId = job.exclusion == null || job.holdsExclusion ? null : holders.get(job.exclusion);
        if (holderId != null && edit.busy(holderId)) {
            return new Verdict.Busy();
        }
        JobRow holder = edit.job(holderId);
        if (holder != null && !holder.holdsExclusion) {
            holder = null;
        }
        FiringNote note = Firings.starting(edit, job, holder);
        edit.save(job);
        if (holder != null) {
            job.owner = null;
            job.state = JobInfo.State.WAITING;
            return new Verdict.Gone();
        }
        if (job.exclusion != null) {
            job.holdsExclusion = true;
            holders.put(job.exclusion, job.id);
        }
        Suspicion suspicion = Suspicion.read(job.suspicion);
        if (suspicion.crowd() > 0) {
            job.suspicion = suspicion.trial(true).json();
        }
        return new Verdict.Start(note);
    }
}
