package dev.tockwork.checker;

import org.jspecify.annotations.Nullable;

/**
 * A fault that was injected.
 *
 * @param node null if it struck the whole cluster
 */
public record Fault(Type type, @Nullable String node, long from, long to) {
    /** A run is exposed until its outcome is stored, which can wait 4 s for a row that a frozen peer has locked. */
    private static final long EXPOSURE = 5_000_000;

    /** A node may have been struck just as it was calling a handler, which then starts once the fault is over. */
    private static final long RESUMING = 2_000_000;

    /** What was done. */
    public enum Type {
        /** SIGKILL, or a halt. */
        KILL,
        /** SIGSTOP past the lease. */
        FREEZE,
        /** The node runs on, but nothing passes between it and the database until after the lease. */
        PARTITION,
        DATABASE_CRASH,
        LOST_REPLY,
        /** SIGTERM, and a graceful shutdown. */
        TERMINATE
    }

    boolean struck(@Nullable String other) {
        return node == null || node.equals(other);
    }

    /** Whether the handler was in progress when this fault began. */
    public boolean hit(Trace run) {
        return struck(run.node())
                && run.startedAt() <= from
                && (run.end() == Trace.End.UNFINISHED || run.endedAt() >= from);
    }

    /** Whether this fault is a fair reason for the run not to count. */
    boolean voids(Trace run) {
        boolean exposed = struck(run.node())
                && run.startedAt() <= to + RESUMING
                && (run.end() == Trace.End.UNFINISHED || run.endedAt() >= from - EXPOSURE);
        return switch (type) {
            case KILL, FREEZE, PARTITION, DATABASE_CRASH -> exposed;
            case TERMINATE -> exposed && run.end() == Trace.End.INTERRUPTED;
            case LOST_REPLY -> false; // The commit stands, and the node has to find that out.
        };
    }
}
