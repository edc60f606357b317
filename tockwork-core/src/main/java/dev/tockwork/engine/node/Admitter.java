package dev.tockwork.engine.node;

import dev.tockwork.Limit;
import dev.tockwork.engine.rules.Admissions;
import dev.tockwork.engine.rules.Ending;
import dev.tockwork.engine.rules.Meter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Puts jobs through {@link Admissions}, in batches. */
final class Admitter implements BatchWriter.Writing<Attempt, Admitter.Reply> {
    private static final long PATIENCE_NANOS = Context.millis(3000);
    private static final long LEAST_SLACK_NANOS = Context.millis(50);

    /** What the admitter needs of the intake. */
    interface Host {
        void admitted(List<Attempt> attempts);

        void gone(Attempt attempt);

        boolean handBack(Attempt attempt);
    }

    record Reply(Admissions.Result result, Admissions.Terms terms, long sentNanos) {}

    private final Context node;
    private final Throttles throttles;
    private final Host host;
    private final BatchWriter<Attempt> writer;

    /** An adapter's jobs, which keep their order while the first waits for a slot. */
    private final Deque<Attempt> line = new ArrayDeque<>();

    /** By type under a rate, the admissions that failed since its meter was last reached. */
    private final Map<String, Set<Long>> unanswered = new HashMap<>();

    private long admissions;
    private int pastLine;
    private long tripNanos = LEAST_SLACK_NANOS;

    Admitter(Context node, Throttles throttles, Host host) {
        this.node = node;
        this.throttles = throttles;
        this.host = host;
        writer = new BatchWriter<>(node, "prepare a start", this);
    }

    /** Follow with {@link #flush()}. */
    void add(Attempt attempt) {
        if (attempt.kind.adapter == null) {
            submit(attempt);
        } else {
            line.add(attempt);
        }
    }

    void ended(Attempt attempt) {
        pastLine -= attempt.pastLine ? 1 : 0;
        if (attempt.ending != null && attempt.ending.kind() == Ending.Kind.HANDED_BACK) {
            refund(attempt);
        }
    }

    private void refund(Attempt attempt) {
        if (attempt.permit != null) {
            throttles.refund(attempt.kind, attempt.permit);
            attempt.permit = null;
        }
    }

    void flush() {
        for (Attempt first = line.peek(); first != null; first = line.peek()) {
            if (first.pending()) {
                if (first.once && pastLine >= node.concurrency) {
                    break;
                }
                first.pastLine = true;
                pastLine++;
                submit(first);
            }
            line.remove();
        }
        writer.flush();
    }

    private void submit(Attempt attempt) {
        attempt.patienceEndsNanos = node.nanos() + PATIENCE_NANOS;
        writer.add(attempt);
    }

    @Override
    public CompletableFuture<Reply> write(List<Attempt> batch) {
        Map<String, Limit> limits = new HashMap<>();
        for (Attempt attempt : batch) {
            limits.put(attempt.kind.type.name(), attempt.kind.limit);
            attempt.withAdapter = attempt.kind.adapter != null;
        }
        Set<Long> failed = new HashSet<>();
        limits.keySet().forEach(type -> failed.addAll(unanswered.getOrDefault(type, Set.of())));
        Admissions.Terms terms = new Admissions.Terms(
                node.id,
                ++admissions,
                failed,
                limits,
                (LEAST_SLACK_NANOS + 2 * tripNanos) / 1000,
                node.settings.adapter());
        long sentNanos = node.nanos();
        return node.edit(edit -> Admissions.admit(edit, terms, batch))
                .whenComplete((result, failure) -> {
                    if (failure != null) {
                        node.execute(() -> noteUnanswered(terms));
                    }
                })
                .thenApply(result -> new Reply(result, terms, sentNanos));
    }

    private void noteUnanswered(Admissions.Terms terms) {
        terms.limits().forEach((type, limit) -> {
            if (limit.rate() != null) {
                unanswered.computeIfAbsent(type, _ -> new HashSet<>()).add(terms.admission());
            }
        });
    }

    @Override
    public List<Attempt> written(List<Attempt> batch, Reply reply) {
        tripNanos = Math.max(node.nanos() - reply.sentNanos, tripNanos / 2);
        reply.result.permits().forEach(throttles::admitted);
        reply.result.permits().keySet().stream()
                .map(unanswered::get)
                .filter(Objects::nonNull)
                .forEach(failed -> failed.removeAll(reply.terms.unanswered()));
        batch.stream()
                .map(attempt -> attempt.kind)
                .distinct()
                .forEach(kind -> throttles.wakeWaitersIfRaised(
                        kind, Objects.requireNonNull(reply.terms.limits().get(kind.type.name()))));
        List<Attempt> admitted = new ArrayList<>();
        List<Attempt> locked = new ArrayList<>();
        for (int i = 0; i < batch.size(); i++) {
            Attempt attempt = batch.get(i);
            Admissions.Verdict verdict = reply.result.verdicts().get(i);
            if (verdict instanceof Admissions.Verdict.Start start) {
                attempt.note = start.note();
                attempt.prepared = start.prepared();
                attempt.permit = start.permit();
                if (!attempt.pending()) {
                    refund(attempt);
                }
                Limit.Rate rate = Objects.requireNonNull(reply.terms.limits().get(attempt.kind.type.name()))
                        .rate();
                if (rate != null) {
                    attempt.startBy(reply.sentNanos + Meter.slack(rate, reply.terms.slack()) * 1000);
                }
                admitted.add(attempt);
            } else if (verdict instanceof Admissions.Verdict.Busy) {
                attempt.lockedOut++;
                locked.add(attempt);
            } else {
                host.gone(attempt);
            }
            answered(attempt);
        }
        host.admitted(admitted);
        return locked;
    }

    @Override
    public boolean wanted(Attempt attempt) {
        return attempt.pending();
    }

    @Override
    public void refused(Attempt attempt) {
        answered(attempt);
    }

    private void answered(Attempt attempt) {
        attempt.withAdapter = false;
        if (attempt.recalled) {
            host.handBack(attempt);
        }
    }
}
