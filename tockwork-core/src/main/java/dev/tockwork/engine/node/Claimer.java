package dev.tockwork.engine.node;

import dev.tockwork.spi.Claim;
import dev.tockwork.spi.Hint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Finds jobs and claims them, one request at a time. */
final class Claimer {
    private static final String ACTIVITY = "claim jobs";
    /** A survey wades through dead rows, so it gets no more than this share of the time. */
    private static final int SURVEY_SHARE = 20;

    /** A claim that keeps up with arrivals and still finds this many is followed by a rest, for the next to find more. */
    private static final int STREAM_JOBS = 8;

    private static final long LONGEST_REST_NANOS = Context.millis(8);

    /** What the claimer needs of the rest of the node. */
    interface Host {
        boolean mayClaim();

        void claimSent();

        void claimed(List<Attempt> attempts);

        /** The database may have jobs down as ours that we have not seen, or the reverse. */
        void needsReconciling();

        void idle();
    }

    private final Context node;
    private final Map<String, Kind> kinds;
    private final Queues.Room room;
    private final Host host;
    private final Queues queues;
    private final Alarm alarm;
    private final long pollNanos;
    /** Hints that came during a request, whose reply may predate them. */
    private List<Hint> hints = new ArrayList<>();

    private long surveyNanos;
    private long restEndsNanos;
    private long lastClaim;
    private int failures;
    private boolean busy;

    Claimer(Context node, Map<String, Kind> kinds, Queues.Room room, Host host) {
        this.node = node;
        this.kinds = kinds;
        this.room = room;
        this.host = host;
        queues = new Queues(kinds, node.settings.tags());
        alarm = new Alarm(node.platform, this::poke);
        Duration standard = Duration.ofMillis(node.database.tuned() ? 1000 : node.database.embedded() ? 100 : 200);
        pollNanos = Objects.requireNonNullElse(node.settings.pollInterval(), standard)
                .toNanos();
        surveyNanos = node.nanos();
        restEndsNanos = surveyNanos;
    }

    boolean busy() {
        return busy;
    }

    /** The number of the last claim whose request has ended. */
    long lastClaim() {
        return lastClaim;
    }

    void hint(Collection<Hint> fresh) {
        hints.addAll(fresh);
        if (hints.size() > Capacity.MAX_BATCH) {
            hints = new ArrayList<>(Hint.merge(hints));
        }
        poke();
    }

    /** Until the next job that it knows of, leaving out those that only wait for room. */
    long nanosUntilClaim() {
        long now = node.now();
        long next = queues.nextAfter(now);
        return next > now && next != Long.MAX_VALUE ? TimeUnit.MICROSECONDS.toNanos(next - now) : Long.MAX_VALUE;
    }

    void surveyNow() {
        surveyNanos = node.nanos();
        poke();
    }

    /** Does whatever is next. Called whenever there may be something to claim, or room for it. */
    void poke() {
        if (busy || kinds.isEmpty() || !host.mayClaim()) {
            return;
        }
        long untilSurvey = surveyNanos - node.nanos();
        if (untilSurvey <= 0) {
            survey();
            return;
        }
        long restNanos = restEndsNanos - node.nanos();
        if (restNanos > 0) {
            alarm.within(restNanos);
            return;
        }
        long now = node.now();
        hints.forEach(hint -> queues.note(hint, now));
        hints.clear();
        List<Claim.Part> parts = queues.plan(now, room);
        if (parts.isEmpty()) {
            long next = queues.nextAfter(now);
            alarm.within(next < now + untilSurvey / 1000 ? (next - now) * 1000 : untilSurvey);
        } else {
            claim(new Claim(node.id, node.lease.epoch, lastClaim + 1, parts, Capacity.MAX_BYTES));
        }
    }

    private void survey() {
        busy = true;
        long sentNanos = node.nanos();
        node.then(
                () -> node.store.survey(List.copyOf(kinds.keySet())),
                (survey, arrivalNanos) -> {
                    node.clock = new ClockReading(survey.now(), arrivalNanos);
                    queues.surveyed(survey.heads());
                    // Capped, since a reply that was merely held up says nothing of the survey's cost.
                    long rest = Math.min(SURVEY_SHARE * (arrivalNanos - sentNanos), 10 * pollNanos);
                    surveyNanos = arrivalNanos + Math.max(pollNanos, rest);
                    succeeded();
                },
                this::failed);
    }

    private void claim(Claim claim) {
        busy = true;
        host.claimSent();
        long sentNanos = node.nanos();
        Consumer<Throwable> unseen = failure -> {
            lastClaim = claim.number();
            host.needsReconciling();
            failed(failure);
        };
        node.then(
                () -> node.store.claim(claim),
                (reply, arrivalNanos) -> {
                    node.claimNanos = arrivalNanos - sentNanos;
                    node.settings.observers().claimed(node.claimNanos);
                    try {
                        reply.ifPresentOrElse(jobs -> take(claim, jobs, sentNanos, arrivalNanos), () -> {
                            node.lease.suspend();
                            host.needsReconciling();
                        });
                    } catch (RuntimeException | Error e) {
                        // Out of memory, say. A reply that could not be taken in is as good as lost.
                        unseen.accept(e);
                        return;
                    }
                    lastClaim = claim.number();
                    succeeded();
                },
                unseen);
    }

    private void take(Claim claim, Claim.Reply reply, long sentNanos, long arrivalNanos) {
        node.clock = new ClockReading(reply.now(), arrivalNanos);
        queues.claimed(claim, reply);
        if (queues.caughtUp() && !hints.isEmpty() && reply.jobs().size() >= STREAM_JOBS) {
            restEndsNanos = arrivalNanos + Math.min(3 * (arrivalNanos - sentNanos), LONGEST_REST_NANOS);
        }
        Holdings.Batch batch = new Holdings.Batch(claim.number(), node.clock);
        List<Attempt> attempts = new ArrayList<>(reply.jobs().size());
        for (Claim.Claimed job : reply.jobs()) {
            Claim.Part part = claim.parts().get(job.part());
            attempts.add(new Attempt(job, Objects.requireNonNull(kinds.get(part.type())), part.priority(), batch));
        }
        host.claimed(attempts);
    }

    private void succeeded() {
        failures = 0;
        node.outage.succeeded(ACTIVITY);
        resume();
    }

    private void failed(Throwable failure) {
        node.outage.stumbled(ACTIVITY, failure);
        node.platform.schedule(Backoff.afterTrouble(failures++), this::resume);
    }

    private void resume() {
        busy = false;
        host.idle();
        poke();
    }
}
