package dev.tockwork.sql;

import dev.tockwork.spi.Stages;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out, once, whether a connection has a session to itself. Behind a pooler in transaction mode it has not, and a
 * LISTEN would stay with some session, whose notifications flood the pooler's log or pile up in other clients.
 */
final class SessionProbe<C> {
    private static final Logger LOG = LoggerFactory.getLogger(SessionProbe.class);
    private static final int ROUNDS = 3;

    private final Transactions<C> transactions;
    private final Lane<C> other;
    private volatile @Nullable Boolean answer;

    SessionProbe(Transactions<C> transactions, Lane<C> other) {
        this.transactions = transactions;
        this.other = other;
    }

    /** A pooler that hands out its sessions in turn gives the link several; one that reuses the last shares it. */
    CompletableFuture<Boolean> ownsItsSession(Link<C> link) {
        Boolean known = answer;
        if (known != null) {
            return Stages.of(known);
        }
        Set<Long> own = new HashSet<>();
        Set<Long> others = new HashSet<>();
        return Stages.each(
                        Collections.nCopies(ROUNDS, link),
                        same -> session(same)
                                .thenAccept(own::add)
                                .thenCompose(_ -> session(same))
                                .thenAccept(own::add)
                                .thenCompose(_ -> other.submit(Transactions.Mode.BARE, SessionProbe::session))
                                .thenAccept(others::add))
                .thenApply(_ -> {
                    boolean owns = own.size() == 1 && Collections.disjoint(own, others);
                    if (!owns) {
                        LOG.info(
                                "A pooler shares this node's sessions, so it will poll for the jobs that others enqueue");
                    }
                    answer = owns;
                    return owns;
                });
    }

    private CompletableFuture<Long> session(Link<C> link) {
        return transactions.run(link, Transactions.Mode.BARE, Duration.ZERO, SessionProbe::session);
    }

    private static CompletableFuture<Long> session(SqlTables sql) {
        return sql.query("session.id").list(row -> row.number("id")).thenApply(ids -> ids.get(0));
    }
}
