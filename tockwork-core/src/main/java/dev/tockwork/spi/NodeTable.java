package dev.tockwork.spi;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Nodes, and which jobs they own. */
public interface NodeTable {
    /**
     * Creates or renews a node's row, and raises its epoch above both the stored one and {@code knownEpoch}. Waits for
     * the node's claims in flight, and makes later ones under the old epoch fail.
     */
    CompletableFuture<Long> register(long id, Profile profile, long knownEpoch);

    /** Raises every node's epoch, on the same terms, so that each reads the limits again before it claims. */
    CompletableFuture<Void> raiseEpochs();

    /** Locks the nodes that have been silent for this long, skipping locked ones. */
    CompletableFuture<List<NodeRow>> lockSilent(long silence);

    /** Reads a node's jobs without walking the backlog. */
    CompletableFuture<List<JobRow>> jobsOf(long id);

    /** Raises the node's epoch, and notes what it held when it fell silent. */
    CompletableFuture<Void> markReclaimed(long id, int held, int onTrial);

    CompletableFuture<Void> delete(long id);

    /** What the nodes that renewed within this time declare. */
    CompletableFuture<List<String>> declarations(long within);

    /** What a node's row publishes. All but the name are JSON. */
    record Profile(String name, String types, String tags, String declarations) {}

    /** A silent node. The counts are null until some of its jobs have been reclaimed. */
    record NodeRow(
            long id,
            String name,
            long renewedAt,
            @Nullable Integer held,
            @Nullable Integer onTrial) {}
}
