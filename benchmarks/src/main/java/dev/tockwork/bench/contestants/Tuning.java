package dev.tockwork.bench.contestants;

/** What a peer is tuned for. Tockwork ignores it, and always runs on its defaults. */
public enum Tuning {
    THROUGHPUT,
    /** Polls as often as is practical. */
    LATENCY,
    /** As {@link #LATENCY}, and looks for dead nodes with a heartbeat of a second. */
    RECOVERY
}
