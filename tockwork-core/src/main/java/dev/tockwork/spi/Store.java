package dev.tockwork.spi;

import java.util.concurrent.CompletableFuture;

/**
 * Where jobs are kept, as configured by the application.
 *
 * @param <C> the kind of connection that transactional handlers are given
 */
public interface Store<C> {
    /** Checks the database and its schema, and with {@code migrate} brings the schema up to date. */
    CompletableFuture<Database<C>> open(boolean migrate);
}
