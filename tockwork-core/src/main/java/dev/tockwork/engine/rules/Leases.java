package dev.tockwork.engine.rules;

import org.jspecify.annotations.Nullable;

/** How long a silent node keeps a job. In microseconds. */
public final class Leases {
    public static final long SHORTEST = 5_000_000;
    private static final long LONGEST = 120_000_000;

    /** How long after its last renewal what a node has published still counts. */
    public static final long ALIVE = 2 * SHORTEST;

    private Leases() {}

    /** Counts from the node's last renewal, when the job had been held for {@code heldFor}. */
    public static long length(long heldFor, @Nullable Long fixed) {
        return fixed != null ? fixed : Math.clamp(heldFor / 4, SHORTEST, LONGEST);
    }
}
