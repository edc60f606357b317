package dev.tockwork.sql;

import dev.tockwork.spi.Database;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Store;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * A store in a SQL database. An immutable value: each option returns a changed copy.
 *
 * @param <C> the driver's kind of connection
 * @param <S> the subclass
 */
public abstract class SqlStore<C, S extends SqlStore<C, S>> implements Store<C> {
    private final SqlOptions options;

    protected SqlStore(SqlOptions options) {
        this.options = options;
    }

    protected abstract S with(SqlOptions options);

    protected abstract Driver<C> newDriver();

    /** Keeps the tables in this schema (on MySQL, this database), which is created if need be. By default, the connection's own. */
    public S schema(String schema) {
        return with(new SqlOptions(schema, options.tablePrefix(), options.idleTransactionTimeout(), options.clock()));
    }

    /** Starts each table's name with this. The default is {@code tockwork_}. */
    public S tablePrefix(String prefix) {
        return with(new SqlOptions(options.schema(), prefix, options.idleTransactionTimeout(), options.clock()));
    }

    /**
     * How long a transactional handler may leave its transaction idle before the server ends it, which frees the locks of
     * a frozen node. The default is 2 minutes.
     */
    public S idleTransactionTimeout(Duration timeout) {
        return with(new SqlOptions(options.schema(), options.tablePrefix(), timeout, options.clock()));
    }

    /** The time of SQLite or H2, for tests. A server has a clock of its own, and ignores this one. */
    public S clock(Clock clock) {
        return with(new SqlOptions(options.schema(), options.tablePrefix(), options.idleTransactionTimeout(), clock));
    }

    /** The script that creates the tables in this database, for those who apply it themselves. */
    public String ddl() {
        Driver<C> driver = newDriver();
        try {
            return Stages.await(statements(driver)).migrations(0);
        } finally {
            driver.close();
        }
    }

    /** The same without a connection, for {@code postgresql}, {@code mysql}, {@code mariadb}, {@code sqlite} or {@code h2}. */
    public static String ddl(String database, SqlOptions options) {
        options.check();
        return new Statements(Dialect.named(database), options, index -> "?").migrations(0);
    }

    @Override
    public CompletableFuture<Database<C>> open(boolean migrate) {
        Driver<C> driver = newDriver();
        CompletableFuture<Database<C>> opened = statements(driver).thenCompose(statements -> {
            Transactions<C> transactions = new Transactions<>(driver, statements);
            return new Migration(statements, migrate)
                    .run(transactions)
                    .thenCompose(_ -> hasStrictSnapshots(statements, transactions))
                    .thenApplyAsync(
                            strict -> new SqlDatabase<>(driver, statements, transactions, strict), driver.executor());
        });
        return opened.whenComplete((database, failure) -> {
            if (failure != null) {
                driver.close();
            }
        });
    }

    /** Whether the server has the setting, whatever its value. It came to each of MariaDB's series in a patch. */
    private CompletableFuture<Boolean> hasStrictSnapshots(Statements statements, Transactions<C> transactions) {
        return statements.dialect != Dialect.MARIADB
                ? Stages.of(false)
                : transactions.onPool(
                        Transactions.Mode.READ,
                        sql -> sql.query("schema.strict_snapshots")
                                .list(row -> true)
                                .thenApply(rows -> !rows.isEmpty()));
    }

    private CompletableFuture<Statements> statements(Driver<C> driver) {
        return Stages.attempt(() -> {
            options.check();
            return driver.connect()
                    .thenCompose(link -> Stages.always(
                            Stages.attempt(() -> Stages.of(link.product())), failure -> link.close(false)))
                    // This reads files, which an event loop must not.
                    .thenApplyAsync(
                            product -> new Statements(
                                    Dialect.of(product), options, index -> driver.marker(product, index)),
                            driver.executor());
        });
    }
}
