package dev.tockwork.engine.rules;

import dev.tockwork.JobInfo;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Tables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Makes the next waiters of exclusions ready. One that no node would claim does not use up the turn. It stays ready,
 * where it costs nothing, and joins the line again once a node reaches it.
 */
final class Promotions {
    /** How far down a line each round looks for a waiter that can run. */
    private static final List<Integer> REACHES = List.of(8, 64, 512);

    private static final Comparator<JobRow> LINE = Comparator.comparingInt((JobRow job) -> -job.priority)
            .thenComparingLong(job -> job.dueAt)
            .thenComparingLong(job -> job.id);

    private final Map<String, Integer> places = new TreeMap<>();
    private final Takers takers = new Takers();
    private final List<Hint> hints = new ArrayList<>();
    /** The exclusions whose turn has yet to reach a waiter that can run. */
    private final Set<String> stuck = new TreeSet<>();

    void add(String exclusion, int waiters) {
        places.merge(exclusion, waiters, Integer::sum);
    }

    /** Notes that jobs like this one are being claimed, which spares asking the database. */
    void moves(JobRow job) {
        takers.assume(job.type, job.tag);
    }

    CompletableFuture<List<Hint>> write(Tables tables) {
        if (places.isEmpty()) {
            return Stages.of(List.of());
        }
        Map<String, Integer> wanted = new TreeMap<>(places);
        places.clear();
        hints.clear();
        return promote(tables, wanted)
                .thenCompose(_ -> Stages.each(REACHES, reach -> stuck.isEmpty() ? Stages.done() : pass(tables, reach)))
                .thenCompose(_ -> stuck.isEmpty() ? Stages.done() : oneOfEachQueue(tables))
                .thenApply(_ -> hints);
    }

    private CompletableFuture<Void> promote(Tables tables, Map<String, Integer> wanted) {
        stuck.clear();
        return tables.jobs().promote(wanted).thenCompose(promoted -> {
            promoted.forEach(waiter -> {
                hints.add(waiter.hint());
                stuck.add(waiter.exclusion());
                if (waiter.managed()) {
                    // Only an adapter knows which tags it serves.
                    takers.assume(waiter.hint().type(), waiter.hint().tag());
                }
            });
            return takers.learn(tables, hints)
                    .thenRun(() -> promoted.stream()
                            .filter(waiter -> takers.take(waiter.hint()))
                            .forEach(waiter -> stuck.remove(waiter.exclusion())));
        });
    }

    /** Promotes the waiters up to the first that can run. */
    private CompletableFuture<Void> pass(Tables tables, int reach) {
        return tables.jobs()
                .waiters(stuck.stream().collect(Collectors.toMap(name -> name, name -> reach)), Lock.NONE)
                .thenCompose(waiters -> takers.learn(
                                tables, waiters.stream().map(Hint::of).toList())
                        .thenCompose(_ -> {
                            Map<String, Integer> wanted = new TreeMap<>();
                            waiters.stream()
                                    .sorted(LINE)
                                    .filter(job -> stuck.contains(job.exclusion))
                                    .forEach(job -> {
                                        wanted.merge(Objects.requireNonNull(job.exclusion), 1, Integer::sum);
                                        if (takers.take(Hint.of(job))) {
                                            stuck.remove(job.exclusion);
                                        }
                                    });
                            return promote(tables, wanted);
                        }));
    }

    /** Reads the whole line, which is why it comes last. Each turn shortens the stretch that cannot run. */
    private CompletableFuture<Void> oneOfEachQueue(Tables tables) {
        return tables.jobs()
                .firstWaiters(stuck)
                .thenCompose(ids -> tables.jobs().get(ids, Lock.SKIP))
                .thenCompose(jobs -> {
                    List<JobRow> waiting = jobs.stream()
                            .filter(job -> job.state == JobInfo.State.WAITING)
                            .toList();
                    for (JobRow job : waiting) {
                        job.state = JobInfo.State.READY;
                        hints.add(Hint.of(job));
                    }
                    return tables.jobs().update(waiting);
                });
    }
}
