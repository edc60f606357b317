package dev.tockwork.r2dbc;

import dev.tockwork.Tockwork;
import dev.tockwork.Transaction;
import dev.tockwork.sql.Driver;
import dev.tockwork.sql.SqlOptions;
import dev.tockwork.sql.SqlStore;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.Wrapped;
import java.util.Objects;

/** Keeps jobs in PostgreSQL, MySQL or MariaDB, through the application's {@link ConnectionFactory}. */
public final class R2dbcStore extends SqlStore<Connection, R2dbcStore> {
    private final ConnectionFactory factory;

    private R2dbcStore(ConnectionFactory factory, SqlOptions options) {
        super(options);
        this.factory = factory;
    }

    /**
     * A node keeps two of the pool's connections, and needs at least one more. They must be those of
     * r2dbc-postgresql, r2dbc-mysql or r2dbc-mariadb, or lead to them through {@link Wrapped},
     * as those of r2dbc-pool, r2dbc-proxy and Spring do.
     */
    public static R2dbcStore of(ConnectionFactory factory) {
        return new R2dbcStore(Objects.requireNonNull(factory, "factory"), SqlOptions.DEFAULTS);
    }

    /** The transaction that is open on this connection, for {@link Tockwork#within}. */
    public static Transaction transaction(Connection connection) {
        return new R2dbcDriver.Open(Objects.requireNonNull(connection, "connection"));
    }

    @Override
    protected R2dbcStore with(SqlOptions options) {
        return new R2dbcStore(factory, options);
    }

    @Override
    protected Driver<Connection> newDriver() {
        return new R2dbcDriver(factory);
    }
}
