package dev.tockwork.jdbc;

import dev.tockwork.Tockwork;
import dev.tockwork.Transaction;
import dev.tockwork.sql.Driver;
import dev.tockwork.sql.SqlOptions;
import dev.tockwork.sql.SqlStore;
import java.sql.Connection;
import java.util.Objects;
import javax.sql.DataSource;

/** Keeps jobs in PostgreSQL, MySQL, MariaDB, SQLite or H2, through the application's {@link DataSource}. */
public final class JdbcStore extends SqlStore<Connection, JdbcStore> {
    private final DataSource dataSource;

    private JdbcStore(DataSource dataSource, SqlOptions options) {
        super(options);
        this.dataSource = dataSource;
    }

    /** A node keeps two of the pool's connections, and needs at least one more. */
    public static JdbcStore of(DataSource dataSource) {
        return new JdbcStore(Objects.requireNonNull(dataSource, "dataSource"), SqlOptions.DEFAULTS);
    }

    /** The transaction that is open on this connection, for {@link Tockwork#within}. Autocommit must be off. */
    public static Transaction transaction(Connection connection) {
        return new JdbcDriver.Open(Objects.requireNonNull(connection, "connection"));
    }

    @Override
    protected JdbcStore with(SqlOptions options) {
        return new JdbcStore(dataSource, options);
    }

    @Override
    protected Driver<Connection> newDriver() {
        return new JdbcDriver(dataSource);
    }
}
