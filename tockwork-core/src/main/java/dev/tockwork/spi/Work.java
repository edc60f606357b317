package dev.tockwork.spi;

import java.util.concurrent.CompletableFuture;

/** Steps on the rows of one transaction, each begun when the one before has completed. It may be run again. */
@FunctionalInterface
public interface Work<T> {
    CompletableFuture<T> run(Tables tables);
}
