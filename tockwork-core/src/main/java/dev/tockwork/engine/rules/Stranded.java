package dev.tockwork.engine.rules;

import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Tables;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * One look at the waiters whose exclusion has no holder, as when the next in line cannot run.
 *
 * @param after the exclusion that the look began after
 * @param next where the next look should begin, so that all get their turn
 */
public record Stranded(String after, Set<Long> waiters, String next) {
    private static final int PAGE = 1000;

    public static CompletableFuture<Stranded> look(Tables tables, String after) {
        return tables.jobs()
                .unheld(after, PAGE)
                .thenCompose(names -> tables.jobs()
                        .firstWaiters(names)
                        .thenApply(ids ->
                                new Stranded(after, Set.copyOf(ids), names.size() < PAGE ? "" : names.get(PAGE - 1))));
    }

    /** Makes those ready that a second look finds too. One is not enough, since it may fall between two holders. */
    public CompletableFuture<Void> release(Edit edit) {
        return look(edit.tables, after).thenCompose(again -> {
            List<Long> stranded =
                    again.waiters.stream().filter(waiters::contains).toList();
            return edit.loadJobs(stranded, Lock.SKIP)
                    .thenRun(() -> stranded.stream()
                            .map(edit::job)
                            .filter(Objects::nonNull)
                            .forEach(edit::requeueIfWaiting));
        });
    }
}
