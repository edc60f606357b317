package dev.tockwork.engine.node;

import dev.tockwork.engine.rules.Ending;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes claimed jobs to the point where they can start: due, admitted, and with a connection if they need one. */
final class Intake implements Admitter.Host {
    /** How long a due job may wait for a slot before it is handed back to the other nodes. */
    private static final long PATIENCE_NANOS = Context.millis(250);

    /** A suspect that found no room stands aside, or it would be claimed again at once, ahead of the other jobs. */
    private static final long SUSPECT_DELAY = 1_000_000;

    private static final long RETURN_NANOS = Context.millis(1000);

    private final Context node;
    private final Consumer<List<Attempt>> start;
    private final ConnectionGate gate;
    private final Consumer<Attempt> ended;
    private final Admitter admitter;
    private final Deque<Attempt> suspects = new ArrayDeque<>();
    private final List<Attempt> onTrial = new ArrayList<>();

    /** An adapter's jobs until they are due. Timers that are microseconds apart would not keep their order. */
    private final Queue<Attempt> ordered = new PriorityQueue<>(
            Comparator.comparingLong((Attempt attempt) -> attempt.dueAt).thenComparingLong(Attempt::jobId));

    private final Set<Attempt> returning = new HashSet<>();
    private long returnedNanos;
    private boolean returnedDuringClaim;

    Intake(
            Context node,
            Consumer<List<Attempt>> start,
            ConnectionGate gate,
            Throttles throttles,
            Consumer<Attempt> ended) {
        this.node = node;
        this.start = start;
        this.gate = gate;
        this.ended = ended;
        admitter = new Admitter(node, throttles, this);
    }

    void accept(List<Attempt> claimed) {
        List<Attempt> due = new ArrayList<>(claimed.size());
        Map<Long, List<Attempt>> ahead = new HashMap<>();
        long nanos = node.nanos();
        claimed.forEach(attempt -> {
            long waitNanos = Math.max(0, attempt.dueAt - attempt.batch.clock.timeAt(nanos)) * 1000;
            attempt.patienceEndsNanos = nanos + waitNanos + PATIENCE_NANOS;
            if (attempt.kind.adapter != null) {
                ordered.add(attempt);
            }
            (waitNanos == 0 ? due : ahead.computeIfAbsent(waitNanos, _ -> new ArrayList<>())).add(attempt);
        });
        due(due);
        ahead.forEach(
                (waitNanos, attempts) -> node.platform.schedule(nanos + waitNanos - node.nanos(), () -> due(attempts)));
    }

    /** Replaces an adapter's jobs with all of its own that are due no later, and have not gone on yet. */
    private List<Attempt> inOrder(List<Attempt> due) {
        if (node.settings.adapter() == null) {
            return due;
        }
        List<Attempt> all = new ArrayList<>(due.size());
        for (Attempt attempt : due) {
            if (attempt.kind.adapter == null) {
                all.add(attempt);
            } else {
                while (!ordered.isEmpty() && ordered.element().dueAt <= attempt.dueAt) {
                    all.add(ordered.remove());
                }
            }
        }
        return all;
    }

    private void due(List<Attempt> attempts) {
        List<Attempt> ready = new ArrayList<>(attempts.size());
        inOrder(attempts).forEach(attempt -> {
            if (attempt.expiresAt != null && attempt.batch.clock.timeAt(node.nanos()) > attempt.expiresAt) {
                withdraw(attempt, Ending.expired(node.settings.name(), attempt.schedule() != null));
            } else if (attempt.crowd > 0) {
                suspects.add(attempt);
            } else if (attempt.needsAdmission()) {
                admitter.add(attempt);
            } else {
                ready.add(attempt);
            }
        });
        ready(ready);
        trySuspects();
    }

    private void trySuspects() {
        suspects.removeIf(attempt -> !attempt.pending());
        while (!suspects.isEmpty()
                && onTrial.size() < suspects.element().crowd
                && onTrial.stream().allMatch(other -> onTrial.size() < other.crowd)) {
            onTrial.add(suspects.element());
            admitter.add(suspects.remove());
        }
        admitter.flush();
    }

    private void ready(List<Attempt> attempts) {
        List<Attempt> plain = new ArrayList<>(attempts.size());
        attempts.forEach(attempt -> {
            if (!attempt.kind.transactional) {
                plain.add(attempt);
            } else if (attempt.pending()) {
                gate.add(attempt);
            }
        });
        if (!plain.isEmpty()) {
            start.accept(plain);
        }
    }

    /** A trial lasts until the ending is stored, since until then a crash would count against the job. */
    void settled(Attempt attempt) {
        if (!returning.isEmpty()) {
            returning.remove(attempt);
        }
        if (attempt.crowd > 0 && onTrial.remove(attempt)) {
            trySuspects();
        }
    }

    /** Follow with {@link #flush()}. */
    void ended(Attempt attempt) {
        admitter.ended(attempt);
    }

    void flush() {
        admitter.flush();
    }

    /** Gives the job back unless it has started, and says whether it did, or will once its adapter has answered. */
    @Override
    public boolean handBack(Attempt attempt) {
        if (attempt.withAdapter) {
            attempt.recalled = true;
            return true;
        }
        return withdraw(attempt, Ending.handedBack(attempt.crowd > 0 ? SUSPECT_DELAY : 0));
    }

    /** Gives back the adapter's jobs that would overtake one due at this time, which has just been given back. */
    void handBackLater(long dueAt) {
        node.holdings.forEachAttempt(attempt -> {
            if (attempt.kind.adapter != null && attempt.dueAt > dueAt) {
                handBack(attempt);
            }
        });
    }

    /** Whether a claim now would miss an adapter's jobs that are on their way back. A locked one is not waited for. */
    boolean returning() {
        return !returning.isEmpty() && node.nanos() - returnedNanos < RETURN_NANOS;
    }

    void claimSent() {
        returnedDuringClaim = false;
    }

    /** Whether the last claim may have passed an adapter's jobs that were given back while it was under way. */
    boolean claimOvertakes() {
        return returnedDuringClaim;
    }

    private boolean withdraw(Attempt attempt, @Nullable Ending ending) {
        boolean withdrawn = attempt.withdraw(ending);
        if (withdrawn) {
            if (ending != null && attempt.kind.adapter != null) {
                returnedNanos = returning.isEmpty() ? node.nanos() : returnedNanos;
                returning.add(attempt);
                returnedDuringClaim = true;
            }
            ended.accept(attempt);
        }
        return withdrawn;
    }

    @Override
    public void admitted(List<Attempt> attempts) {
        attempts.forEach(attempt -> attempt.patienceEndsNanos = node.nanos() + PATIENCE_NANOS);
        ready(attempts);
    }

    @Override
    public void gone(Attempt attempt) {
        withdraw(attempt, null);
    }
}
