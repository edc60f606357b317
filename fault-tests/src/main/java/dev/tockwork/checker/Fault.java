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
        /** SIGKILL. */
        KILL,
        /** A handler halted the JVM. */
        HALT,
        /** SIGSTOP past the lease. */
        FREEZE,
        /** SIGTERM, and a graceful shutdown. */
        TERMINATE,
        /** The node runs on, but nothing passes between it and the database until after the lease. */
        PARTITION,
        /** The node's connections are broken, and it can make new ones at once. */
        CUT,
        LOST_REPLY,
        DATABASE_CRASH,
        /** The primary crashes, and its synchronous standby is promoted. */
        FAILOVER,
        READ_ONLY,
        POOLER_CRASH,
        CLOCK_JUMP,
        POOL_EXHAUSTED,
        HANG,
        OUT_OF_MEMORY;

        boolean endsProcess() {
            return this == KILL || this == HALT || this == TERMINATE;
        }

        /** A full heap does, with one collection after another. */
        boolean stallsProcess() {
            return this == FREEZE || this == OUT_OF_MEMORY;
        }

        /** Whether the nodes that it strikes run on, and cannot write for as long as it lasts. */
        boolean isOutage() {
            return this == PARTITION
                    || this == DATABASE_CRASH
                    || this == FAILOVER
                    || this == READ_ONLY
                    || this == POOLER_CRASH;
        }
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
        return exposed
                && switch (type) {
                    case TERMINATE -> run.interrupted();
                    case CUT -> run.kind() == Kind.TRANSACTIONAL;
                    default -> mayCostTheLease();
                };
    }

    /** Under the others a node must keep its jobs. After a lost reply the commit stands, and it has to find that out. */
    boolean mayCostTheLease() {
        return type.isOutage() || type == Type.KILL || type == Type.HALT || type.stallsProcess();
    }
}
