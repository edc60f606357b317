package dev.tockwork.time;

/**
 * Bounds one search for an allowed firing. Calendars can exclude every firing between them in ways that only trying
 * reveals.
 */
final class Search {
    private static final int MOST_STEPS = 500_000;
    private static final long FURTHEST = 100L * 366 * Times.DAY;

    private int steps;
    private long horizon = Times.NEVER;

    /** Counts a step, and tells whether this epoch second is still worth looking at. */
    boolean goesOnTo(long second) {
        if (steps == 0) {
            horizon = Math.min(second + FURTHEST, Times.LATEST.getEpochSecond());
        }
        return ++steps <= MOST_STEPS && second <= horizon;
    }
}
