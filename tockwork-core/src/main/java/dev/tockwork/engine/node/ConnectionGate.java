package dev.tockwork.engine.node;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets transactional jobs through one at a time, each after the pool has shown a free connection. A job that waits here
 * has not started, and so can be handed back to a node that has connections.
 */
final class ConnectionGate {
    private static final long FRESH_NANOS = Context.millis(100);

    final int limit;
    private final Context node;
    private final Consumer<List<Attempt>> start;
    private final Runnable changed;
    private final Deque<Attempt> waiting = new ArrayDeque<>();
    private @Nullable Attempt opening;
    private int passed;
    private final Alarm impatience;
    private boolean probing;
    private boolean exhausted;
    /** Whether a probe has found a connection that no job has taken since. */
    private boolean free;

    private boolean everFree;
    private long freeNanos;

    ConnectionGate(Context node, Consumer<List<Attempt>> start, Runnable changed) {
        this.node = node;
        this.start = start;
        this.changed = changed;
        impatience = new Alarm(node.platform, () -> {
            exhausted = true;
            changed.run();
        });
        limit = node.database.embedded()
                ? 1
                : Math.min(node.settings.concurrency(), node.settings.transactionalConcurrency());
    }

    /** Whether a connection was free a moment ago, which makes a claim worth while. If not, it finds out. */
    boolean connectionsFlow() {
        boolean flowing = everFree && node.nanos() - freeNanos < FRESH_NANOS;
        if (!flowing) {
            probe();
        }
        return flowing;
    }

    /** Whether a probe has only just been sent. One that takes longer has found the pool exhausted. */
    boolean answerExpected() {
        return probing && !exhausted;
    }

    void add(Attempt attempt) {
        waiting.add(attempt);
        advance();
    }

    void opened(Attempt attempt) {
        if (opening == attempt) {
            opening = null;
            free = false;
            advance();
        }
    }

    void ended(Attempt attempt) {
        if (attempt.passedGate) {
            passed--;
        } else {
            waiting.remove(attempt);
        }
        opened(attempt);
        advance();
    }

    private void advance() {
        if (opening != null || passed >= limit || waiting.isEmpty()) {
            return;
        }
        if (!free || !connectionsFlow()) {
            probe();
            return;
        }
        Attempt next = waiting.remove();
        opening = next;
        next.passedGate = true;
        passed++;
        start.accept(List.of(next));
    }

    private void probe() {
        if (probing) {
            return;
        }
        probing = true;
        impatience.within(FRESH_NANOS);
        node.then(
                node.database::awaitFreeConnection,
                (done, arrivalNanos) -> {
                    impatience.cancel();
                    probing = false;
                    exhausted = false;
                    free = true;
                    everFree = true;
                    freeNanos = node.nanos();
                    advance();
                    changed.run();
                },
                failure -> node.platform.schedule(FRESH_NANOS, () -> {
                    probing = false;
                    advance();
                    changed.run();
                }));
    }
}
