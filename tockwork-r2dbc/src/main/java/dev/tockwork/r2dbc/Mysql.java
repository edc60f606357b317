package dev.tockwork.r2dbc;

import dev.tockwork.spi.Stages;
import dev.tockwork.sql.Link;
import dev.tockwork.sql.Session;
import io.r2dbc.spi.Connection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A connection of r2dbc-mysql or r2dbc-mariadb, to either server. */
record Mysql(Connection physical) implements Wire {
    /** r2dbc-mysql's name for the product is the packager's comment, such as "Debian 12". */
    @Override
    public Link.Product product() {
        return Link.Product.of("MySQL", physical.getMetadata().getDatabaseVersion());
    }

    @Override
    public List<String> pieces(String script) {
        return Session.statementsOf(script);
    }

    @Override
    public synchronized <T> CompletableFuture<T> inTurn(Supplier<CompletableFuture<T>> call) {
        return Stages.attempt(call::get);
    }

    /** Neither driver can. The server rolls back once the statement has ended and the connection is closed. */
    @Override
    public void cancelStatement() {}

    /** r2dbc-mysql closes only after the statement in flight, and until then a pool would lend the connection again. */
    @Override
    public CompletableFuture<Void> destroy() {
        return Stages.quietly(R2dbcSession.start(physical::close));
    }
}
