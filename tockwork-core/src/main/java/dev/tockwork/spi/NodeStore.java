package dev.tockwork.spi;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a running node does on the two connections that it keeps for itself. */
public interface NodeStore {
    /**
     * Renews the node's row; empty if that has gone. The store may forget claims up to {@code lastClaim} that are not
     * among the {@code openClaims}.
     */
    CompletableFuture<Optional<Renewal>> renew(long node, long lastClaim, List<Long> openClaims);

    /** Finds the first unclaimed job of each tag and priority of these types, whether due or not. */
    CompletableFuture<Survey> survey(List<String> types);

    /** Claims jobs; empty if the node's epoch has changed. */
    CompletableFuture<Optional<Claim.Reply>> claim(Claim claim);

    /** As {@link Database#transact}, but never left waiting for the pool. The work should not wait for locks. */
    <T> CompletableFuture<T> transact(Work<T> work);

    /** As {@link Database#once}, on the same terms. */
    <T> CompletableFuture<T> once(Work<T> work);

    /**
     * As {@link Database#transact}, on a connection from the pool, but gives up on a lock after a moment. It fails at once
     * where waits cannot be kept short.
     */
    <T> CompletableFuture<T> briefly(Work<T> work);

    CompletableFuture<Void> close();

    /**
     * The reply to a renewal.
     *
     * @param oldestPeer the earliest last renewal among the other nodes
     * @param oldestLivePeer the same among those that have renewed in the last 5 s; only an embedded database need say
     * @param membership changes when a node joins or leaves
     * @param cancelled this node's jobs that someone has cancelled
     */
    record Renewal(
            long epoch,
            long now,
            @Nullable Long oldestPeer,
            @Nullable Long oldestLivePeer,
            long membership,
            Set<Long> cancelled) {}

    /** The reply to a survey. */
    record Survey(long now, List<Head> heads) {}

    /** The first unclaimed job of a type, tag and priority. */
    record Head(String type, String tag, int priority, long dueAt, long id) {}
}
