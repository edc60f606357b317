package dev.tockwork.engine.node;

/**
 * The database's time in a reply, and when that reply arrived. The time was read before the arrival, so counting on
 * from the arrival never runs ahead of the database.
 */
record ClockReading(long time, long arrivalNanos) {
    long timeAt(long nanos) {
        return time + Math.floorDiv(nanos - arrivalNanos, 1000);
    }
}
