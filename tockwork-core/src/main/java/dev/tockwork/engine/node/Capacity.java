package dev.tockwork.engine.node;

/** How much to claim: free slots, plus what the node will start in about the next 100 ms. */
final class Capacity implements Queues.Room {
    static final int MAX_BATCH = 2000;
    /** Of payloads, for one claim; and no more is fetched ahead while the node holds twice this. */
    static final long MAX_BYTES = 4 << 20;

    private final Context node;
    private final ConnectionGate gate;
    private final Pace pace = new Pace();
    private final Throttles throttles;
    private int active;
    private int activeTransactional;
    private long bytes;
    private double meanBytes;

    Capacity(Context node, ConnectionGate gate, Throttles throttles) {
        this.node = node;
        this.gate = gate;
        this.throttles = throttles;
    }

    void claimed(Attempt attempt) {
        count(attempt, 1);
        throttles.claimed(attempt.kind);
        meanBytes += (attempt.bytes - meanBytes) / 16;
    }

    void ended(Attempt attempt, long nanos) {
        count(attempt, -1);
        // A job that turned out to be a waiter counts as a quick one, so that a blocked key is passed in large steps.
        if (attempt.started() || attempt.ending == null) {
            pace.ended(attempt.runNanos(), nanos);
            attempt.kind.pace.ended(attempt.runNanos(), nanos);
        }
    }

    private void count(Attempt attempt, int change) {
        active += change;
        attempt.kind.active += change;
        activeTransactional += attempt.kind.transactional ? change : 0;
        bytes += (long) attempt.bytes * change;
    }

    @Override
    public int total(boolean freeSlotsOnly) {
        int slots = node.concurrency;
        int free = slots - active;
        if (freeSlotsOnly || bytes >= 2 * MAX_BYTES) {
            return Math.min(free, MAX_BATCH);
        }
        int fitting = (int) Math.clamp(MAX_BYTES / Math.max(1, meanBytes), 1, MAX_BATCH);
        int ahead = Math.min(pace.ahead(slots, node.nanos(), node.claimNanos), 2 * fitting);
        // Waiting until half has gone makes batches, where each free slot would otherwise cost a claim.
        return free + ahead < ahead / 2 ? 0 : Math.min(free + ahead, fitting);
    }

    @Override
    public int of(Kind kind) {
        int allowed = kind.hung.get() >= node.concurrency ? 0 : throttles.room(kind);
        return allowed <= 0 ? 0 : Math.min(allowed, fitting(kind));
    }

    private int fitting(Kind kind) {
        int slots = node.concurrency;
        int own = kind.transactional ? gate.limit : slots;
        int ahead = kind.claimsLate() ? 0 : kind.pace.ahead(own, node.nanos(), node.claimNanos);
        int room = own + ahead - (kind.transactional ? activeTransactional : kind.active);
        if (room <= 0 || room < Math.min(ahead, MAX_BATCH) / 2) {
            return own == slots ? FULL : 0;
        }
        if (!kind.transactional || gate.connectionsFlow()) {
            return room;
        }
        return gate.answerExpected() ? NOT_YET_KNOWN : 0;
    }
}
