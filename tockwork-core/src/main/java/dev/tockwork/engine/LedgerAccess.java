package dev.tockwork.engine;

import dev.tockwork.Transaction;
import dev.tockwork.engine.rules.EditLedger;
import dev.tockwork.spi.Ledger;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives an adapter its ledgers. */
record LedgerAccess(Hub hub, String type) implements Ledger.Access {
    @Override
    public <T> CompletableFuture<T> edit(
            @Nullable Transaction transaction, Function<Ledger, CompletableFuture<T>> work) {
        return hub.scope(transaction).edit(edit -> work.apply(new EditLedger(edit, type)));
    }

    @Override
    public <T> CompletableFuture<T> read(
            @Nullable Transaction transaction, Function<Ledger, CompletableFuture<T>> work) {
        return hub.scope(transaction).view(edit -> work.apply(new EditLedger(edit, type)));
    }
}
