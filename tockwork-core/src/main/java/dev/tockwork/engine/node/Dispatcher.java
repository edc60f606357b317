package dev.tockwork.engine.node;

import dev.tockwork.engine.rules.Ending;
import dev.tockwork.spi.Adapter;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts ready jobs as slots come free. A worker that takes a job summons one more, so blocked handlers soon fill every
 * slot, while quick ones are run back to back by a few threads and cost no context switch each.
 */
final class Dispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    private final Context node;
    private final Runner<?> runner;
    private final Consumer<Attempt> ended;
    /** A monitor: to release a {@code Lock} can be to start a carrier for a worker, which the loop must not. */
    private final Object lock = new Object();

    private final Queue<Attempt> ready = new PriorityQueue<>(Dispatcher::compare);
    private long turns;
    private int running;
    private boolean summoned;

    /** Calls {@code ended} on any thread. */
    Dispatcher(Context node, Runner<?> runner, Consumer<Attempt> ended) {
        this.node = node;
        this.runner = runner;
        this.ended = ended;
    }

    private static int compare(Attempt a, Attempt b) {
        return a.priority != b.priority ? Integer.compare(b.priority, a.priority) : Long.compare(a.turn, b.turn);
    }

    void offer(List<Attempt> attempts) {
        change(() -> {
            for (Attempt attempt : attempts) {
                // These were claimed for a free slot or connection, which jobs that were fetched ahead must not take.
                boolean first = attempt.kind.transactional || attempt.kind.claimsLate();
                attempt.turn = (first ? Long.MIN_VALUE : 0) + turns++;
                attempt.offered = true;
                ready.add(attempt);
            }
        });
    }

    /** Forgets withdrawn jobs, and looks again after the lease has been in doubt. */
    void refresh() {
        change(() -> ready.removeIf(attempt -> !attempt.pending()));
    }

    /** Ends a run from outside its worker. Returns false if it had ended already. */
    boolean end(Attempt attempt, Ending ending) {
        boolean first = report(attempt, ending);
        if (first) {
            change(() -> running--);
        }
        return first;
    }

    int running() {
        synchronized (lock) {
            return running;
        }
    }

    private void change(Runnable change) {
        boolean summon;
        synchronized (lock) {
            change.run();
            summon = shouldSummon();
        }
        if (summon) {
            summon();
        }
    }

    /** If the JVM has no thread to give, the watchdog's next sweep asks again. */
    private void summon() {
        try {
            Adapter<?> adapter = node.settings.adapter();
            node.platform.workers().execute(adapter == null ? this::work : () -> adapter.host(this::work));
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.warn("Cannot start a thread for a handler: {}", e.toString());
            synchronized (lock) {
                summoned = false;
            }
        }
    }

    private boolean shouldSummon() {
        boolean summon = !summoned && !ready.isEmpty() && running < node.concurrency;
        summoned |= summon;
        return summon;
    }

    private void work() {
        boolean arriving = true;
        boolean slotFreed = false;
        while (true) {
            Attempt attempt = null;
            String payload = null;
            boolean summon = false;
            synchronized (lock) {
                summoned &= !arriving;
                running -= slotFreed ? 1 : 0;
                long nanos = node.nanos();
                if (running < node.concurrency && node.lease.allowsStart(nanos)) {
                    while (payload == null && (attempt = ready.poll()) != null) {
                        payload = attempt.start(nanos);
                    }
                }
                if (payload != null) {
                    running++;
                    summon = shouldSummon();
                }
            }
            if (attempt == null || payload == null) {
                return;
            }
            if (summon) {
                summon();
            }
            arriving = false;
            slotFreed = run(attempt, payload);
            if (attempt.kind.adapter != null && attempt.kind.adapter.hostsEachJob()) {
                int freed = slotFreed ? 1 : 0;
                change(() -> running -= freed);
                return;
            }
        }
    }

    /** Returns whether the run has ended and its slot is this worker's to free. */
    private boolean run(Attempt attempt, String payload) {
        node.settings.observers().started(attempt, node);
        CompletableFuture<Ending> ending = runner.run(attempt, payload);
        if (ending.isDone()) {
            return orHung(attempt, report(attempt, ending.join()));
        }
        ending.thenAccept(value -> orHung(attempt, end(attempt, value)));
        return false;
    }

    private boolean orHung(Attempt attempt, boolean endedNow) {
        if (!endedNow) {
            attempt.kind.hung.decrementAndGet();
        }
        return endedNow;
    }

    private boolean report(Attempt attempt, Ending ending) {
        boolean first = attempt.end(ending, node.nanos());
        if (first) {
            node.settings.observers().ended(attempt, ending, node);
            ended.accept(attempt);
        }
        return first;
    }
}
