package dev.tockwork.r2dbc;

import dev.tockwork.sql.Link;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.Wrapped;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** What R2DBC has no words for, from the driver's own connection under any pool and proxies. */
sealed interface Wire permits Postgresql, Mysql {
    /** Goes by packages, since only one of the drivers need be there. */
    @SuppressWarnings("ReferenceEquality") // A proxy may equal what it wraps.
    static Wire under(Connection connection) {
        String product = connection.getMetadata().getDatabaseProductName();
        Object layer = connection;
        while (true) {
            switch (layer.getClass().getPackageName()) {
                case "io.r2dbc.postgresql" -> {
                    return new Postgresql((Connection) layer);
                }
                case "io.asyncer.r2dbc.mysql", "org.mariadb.r2dbc" -> {
                    return new Mysql((Connection) layer);
                }
                default -> {
                    if (!(layer instanceof Wrapped<?> wrapped) || layer == wrapped.unwrap()) {
                        throw unsupported(product, layer);
                    }
                    layer = wrapped.unwrap();
                }
            }
        }
    }

    private static IllegalStateException unsupported(String product, Object layer) {
        boolean hidden = Set.of("PostgreSQL", "MySQL", "MariaDB").stream().anyMatch(product::contains);
        return new IllegalStateException(
                hidden
                        ? layer.getClass().getName() + " hides the connection of r2dbc-postgresql, r2dbc-mysql or"
                                + " r2dbc-mariadb. It must implement io.r2dbc.spi.Wrapped."
                        : product + " is not supported on R2DBC. Use PostgreSQL, MySQL or MariaDB.");
    }

    Connection physical();

    Link.Product product();

    /** A script in the pieces that the driver takes. */
    List<String> pieces(String script);

    /** Makes the call apart from, and after, this object's earlier ones. */
    <T> CompletableFuture<T> inTurn(Supplier<CompletableFuture<T>> call);

    void cancelStatement();

    /** Completes once a pool would discard the connection. The socket may close much later, on a dead network. */
    CompletableFuture<Void> destroy();
}
