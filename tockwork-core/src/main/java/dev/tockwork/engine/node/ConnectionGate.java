package dev.tockwork.engine.node;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Lets a transactional job through only when there is a connection for it: one that a probe of the pool has found, or
 * that another such job has just given back. A job that waits here has not started, and so can be handed back to a node
 * that has connections.
 */
final class ConnectionGate {
    private static final long FRESH_NANOS = Context.millis(100);

    final int limit;
    private final Context node;
    private final Consumer<List<Attempt>> start;
    private final Runnable changed;
    private final Deque<Attempt> waiting = new ArrayDeque<>();
    /** Let through, but still without their connections, which a probe would therefore count as free. */
    private final Set<Attempt> opening = new HashSet<>();

    private final Alarm impatience;
    private int passed;
    private boolean probing;
    private boolean exhausted;
    /** Connections that were seen to be free, and that no job has been let through for. */
    private int free;

    private long freeNanos;

    ConnectionGate(Context node, Consumer<List<Attempt>> start, Runnable changed) {
        this.node = node;
        this.start = start;
        this.changed = changed;
        limit = node.database.embedded()
                ? 1
                : Math.min(node.settings.concurrency(), node.settings.transactionalConcurrency());
        freeNanos = node.nanos() - FRESH_NANOS;
        impatience = new Alarm(node.platform, () -> {
            exhausted = true;
            changed.run();
        });
    }

    /** Whether a connection was free a moment ago, which makes a claim worth while. If not, it finds out. */
    boolean connectionsFlow() {
        if (!fresh()) {
            probe();
        }
        return fresh();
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
        opening.remove(attempt);
        advance();
    }

    void ended(Attempt attempt) {
        if (attempt.passedGate) {
            passed--;
        } else {
            waiting.remove(attempt);
        }
        if (attempt.committed) {
            found((fresh() ? free : 0) + 1);
        }
        opened(attempt);
    }

    private boolean fresh() {
        return node.nanos() - freeNanos < FRESH_NANOS;
    }

    private void found(int connections) {
        free = Math.min(connections, limit);
        freeNanos = node.nanos();
    }

    private void advance() {
        while (passed < limit && !waiting.isEmpty()) {
            if (free == 0 || !fresh()) {
                if (opening.isEmpty()) {
                    probe();
                }
                return;
            }
            Attempt next = waiting.remove();
            next.passedGate = true;
            opening.add(next);
            passed++;
            free--;
            start.accept(List.of(next));
        }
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
                    exhausted = false;
                    found(fresh() ? Math.max(free, 1) : 1);
                    probed();
                },
                failure -> node.platform.schedule(FRESH_NANOS, this::probed));
    }

    private void probed() {
        probing = false;
        advance();
        changed.run();
    }
}
