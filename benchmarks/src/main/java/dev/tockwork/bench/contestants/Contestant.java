package dev.tockwork.bench.contestants;

import java.time.Instant;
import java.time.LocalTime;
import java.util.List;

/** A scheduler with its tables created. Until it is started, it only enqueues. Every job is keyed by its id. */
public interface Contestant extends AutoCloseable {
    void start() throws Exception;

    /** Stores one job, due now. */
    void enqueue(Payload payload) throws Exception;

    /** Stores jobs in the scheduler's fastest way, each due at its payload's time. */
    void enqueueAll(List<Payload> payloads) throws Exception;

    /**
     * A query that returns a row while any job's completion is uncommitted. It should look at the newest jobs first, so
     * that it finds the last few without wading through the dead rows of the others.
     */
    String anyUnfinishedJob();

    /** A contestant that takes part in the scenarios about schedules. */
    interface Recurring extends Contestant {
        /** Stores a cron schedule for each payload, which fires daily at this time in UTC. */
        void scheduleDaily(List<Payload> payloads, LocalTime time);

        /** A query with a row for each stored firing that is due by this time. */
        String firingsDueBy(Instant time);
    }

    @Override
    void close();
}
