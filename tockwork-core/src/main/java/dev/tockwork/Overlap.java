package dev.tockwork;

/** What happens when a firing comes due while the schedule's previous run has not ended. */
public enum Overlap {
    /** Leave the firing out, and note that in the history. */
    SKIP,
    /** Run it when the previous run has ended. If it is then too late, the {@link Missed} policy applies. */
    QUEUE,
    /** Run it alongside. */
    ALLOW,
    /** Cancel the previous run, and start when that has stopped. */
    REPLACE
}
