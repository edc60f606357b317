package dev.tockwork.engine.node;

import dev.tockwork.StoreException;
import dev.tockwork.spi.Stages;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes items in batches: at once when idle, so that batches grow only under load. It keeps every item until
 * it is written. A batch that the database refuses is halved until the item at fault is alone.
 */
final class BatchWriter<T> {
    private static final Logger LOG = LoggerFactory.getLogger(BatchWriter.class);
    private static final long FIRST_DEFERRAL_NANOS = Context.millis(2);
    private static final long LAST_DEFERRAL_NANOS = Context.millis(200);
    private static final long LAST_REFUSAL_NANOS = Context.millis(60_000);

    /** The particular write. */
    interface Writing<T, R> {
        CompletableFuture<R> write(List<T> batch);

        /** On the loop. Returns the items to try again shortly, because their rows were locked. */
        List<T> written(List<T> batch, R result);

        /** Whether the item still needs writing. */
        boolean wanted(T item);

        /** The database refused this very item, which will be tried again. */
        default void refused(T item) {}
    }

    /** {@code sinceNanos} is when its items were first tried. */
    private record Batch<T>(List<T> items, int refusals, long sinceNanos) {}

    private final Context node;
    private final String activity;
    private final Writing<T, ?> writing;
    private final Deque<T> queue = new ArrayDeque<>();
    private final Deque<Batch<T>> retries = new ArrayDeque<>();
    private final List<T> deferred = new ArrayList<>();
    private final Alarm undefer;
    private int deferrals;
    private Set<T> lastUndeferred = Set.of();
    private int failures;
    private int writes;

    BatchWriter(Context node, String activity, Writing<T, ?> writing) {
        this.node = node;
        this.activity = activity;
        this.writing = writing;
        undefer = new Alarm(node.platform, () -> {
            lastUndeferred = Set.copyOf(deferred);
            queue.addAll(deferred);
            deferred.clear();
            flush();
        });
    }

    /** Follow with {@link #flush()}. */
    void add(T item) {
        queue.add(item);
    }

    int backlog() {
        return queue.size();
    }

    void flush() {
        while (mayWrite()) {
            Batch<T> batch = retries.isEmpty() ? fresh() : retries.remove();
            List<T> items = new ArrayList<>(batch.items);
            items.removeIf(item -> !writing.wanted(item));
            if (!items.isEmpty()) {
                write(writing, new Batch<>(items, batch.refusals, batch.sinceNanos));
            }
        }
    }

    /** A second write at once, for a large backlog, lets the database work on one batch while we prepare the other. */
    private boolean mayWrite() {
        if (writes == 0) {
            return !retries.isEmpty() || !queue.isEmpty();
        }
        return writes == 1 && failures == 0 && retries.isEmpty() && queue.size() >= Capacity.MAX_BATCH / 2;
    }

    private Batch<T> fresh() {
        List<T> items = new ArrayList<>();
        while (items.size() < Capacity.MAX_BATCH && !queue.isEmpty()) {
            items.add(queue.remove());
        }
        return new Batch<>(items, 0, node.nanos());
    }

    private <R> void write(Writing<T, R> writing, Batch<T> batch) {
        writes++;
        node.then(
                () -> writing.write(batch.items),
                (result, arrivalNanos) -> {
                    failures = 0;
                    node.outage.succeeded(activity);
                    List<T> again = batch.items;
                    try {
                        again = writing.written(batch.items, result);
                    } finally {
                        defer(again);
                        resume();
                    }
                },
                failure -> failed(batch, failure));
    }

    private void defer(List<T> items) {
        if (items.isEmpty()) {
            return;
        }
        // Only a lock that lasts is backed off from. A busy schedule's many short ones must not add up.
        boolean again = lastUndeferred.containsAll(items);
        deferrals = again ? Math.min(deferrals + 1, Integer.SIZE) : 0;
        deferred.addAll(items);
        undefer.within(Backoff.delay(FIRST_DEFERRAL_NANOS, LAST_DEFERRAL_NANOS, deferrals, 0));
    }

    private void failed(Batch<T> batch, Throwable failure) {
        List<T> items = batch.items;
        // If renewals get through and this batch keeps failing, the trouble is the batch's, whatever the error says.
        boolean persistent = failures >= 2
                && node.lease.steadySince(batch.sinceNanos, node.nanos())
                && !Stages.is(StoreException.Kind.BUSY, failure);
        if (failure instanceof StoreException e && e.kind() != StoreException.Kind.REJECTED && !persistent) {
            node.outage.stumbled(activity, failure);
            retries.addFirst(batch);
            node.platform.schedule(Backoff.afterTrouble(failures++), this::resume);
            return;
        }
        failures = 0;
        if (items.size() > 1) {
            retries.addFirst(new Batch<>(items.subList(items.size() / 2, items.size()), 0, batch.sinceNanos));
            retries.addFirst(new Batch<>(items.subList(0, items.size() / 2), 0, batch.sinceNanos));
        } else {
            LOG.error("Cannot {} for {}. Trying again later.", activity, items.get(0), failure);
            if (!persistent) {
                writing.refused(items.get(0));
            }
            node.platform.schedule(Backoff.delay(Context.millis(250), LAST_REFUSAL_NANOS, batch.refusals, 0), () -> {
                retries.add(new Batch<>(items, batch.refusals + 1, batch.sinceNanos));
                flush();
            });
        }
        resume();
    }

    private void resume() {
        writes--;
        flush();
    }
}
