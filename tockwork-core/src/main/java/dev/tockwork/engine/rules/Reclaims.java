package dev.tockwork.engine.rules;

import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.NodeTable;
import dev.tockwork.spi.Stages;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Takes jobs back from nodes that have fallen silent. It waits for no lock. */
public final class Reclaims {
    private Reclaims() {}

    /** A stored claim. */
    public record Owned(long jobId, long token, @Nullable String schedule) implements Ticket {
        public static Owned of(JobRow job) {
            return new Owned(job.id, job.token, job.schedule);
        }
    }

    /** Takes those of the expired jobs that are {@code chosen}. Returns how many were taken from each node, by name. */
    public static CompletableFuture<Map<String, Integer>> reclaim(Edit edit, BooleanSupplier chosen) {
        Map<String, Integer> taken = new TreeMap<>();
        return edit.tables
                .nodes()
                .lockSilent(Leases.SHORTEST)
                .thenCompose(nodes -> Stages.each(nodes, node -> reclaim(edit, node, chosen, taken)))
                .thenApply(_ -> taken);
    }

    private static CompletableFuture<Void> reclaim(
            Edit edit, NodeTable.NodeRow node, BooleanSupplier chosen, Map<String, Integer> taken) {
        NodeTable nodes = edit.tables.nodes();
        return edit.readClock().thenCompose(_ -> nodes.jobsOf(node.id())).thenCompose(jobs -> {
            // Leases end one after another. Counted anew each time, the last job would look like the sole suspect.
            int held = Objects.requireNonNullElse(node.held(), jobs.size());
            int trials = Objects.requireNonNullElse(node.onTrial(), (int) jobs.stream()
                    .filter(job -> Suspicion.read(job.suspicion).onTrial())
                    .count());
            List<Owned> expired = jobs.stream()
                    .filter(job ->
                            edit.now() - node.renewedAt() >= Leases.length(node.renewedAt() - job.claimedAt, job.lease))
                    .filter(job -> chosen.getAsBoolean())
                    .map(Owned::of)
                    .toList();
            return edit.lock(expired, Lock.SKIP).thenCompose(locked -> {
                int count = 0;
                for (Owned ticket : expired) {
                    JobRow job = edit.owned(node.id(), ticket);
                    if (job != null && !edit.busy(ticket)) {
                        lose(edit, job, node, held, trials);
                        taken.merge(node.name(), 1, Integer::sum);
                        count++;
                    }
                }
                if (count == jobs.size()) {
                    return edit.write().thenCompose(_ -> nodes.delete(node.id()));
                }
                return count == 0
                        ? edit.write()
                        : edit.write().thenCompose(_ -> nodes.markReclaimed(node.id(), held, trials));
            });
        });
    }

    private static void lose(Edit edit, JobRow job, NodeTable.NodeRow node, int held, int trials) {
        Suspicion suspicion = Suspicion.read(job.suspicion).lost(held, trials);
        job.suspicion = suspicion.json();
        String verdict = null;
        if (job.atMostOnce) {
            verdict = "Its node fell silent, and its type runs at most once. It may or may not have run.";
        } else if (suspicion.strikes() >= Suspicion.STRIKES) {
            verdict = "Parked: " + Suspicion.STRIKES + " nodes died with this job as their sole suspect.";
        }
        Ending.Span span = new Ending.Span(Math.min(edit.now(), Math.max(job.claimedAt, job.dueAt)), edit.now());
        Long delay = verdict == null ? 0L : null;
        String detail = Objects.requireNonNullElse(verdict, "Its node fell silent.");
        Endings.end(edit, job, new Ending(Ending.Kind.LOST, node.name(), span, delay, detail));
    }
}
