package dev.tockwork.sql;

import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Stages;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/** Checks the schema's version, and creates or migrates it under a lock. */
record Migration(Statements statements, boolean migrate) {
    private static final String VERSION = "schema_version";
    /** H2 has no lock that lasts through DDL, and is nearly always in this JVM. */
    private static final Permits H2_LOCK = new Permits(1, ForkJoinPool.commonPool());

    <C> CompletableFuture<Void> run(Transactions<C> transactions) {
        return transactions.withLink(link -> {
            SqlTables sql = new SqlTables(link, statements);
            // Looking first means that a current schema needs neither the lock nor the right to change it.
            return transactions
                    .retrying(
                            Transactions.POOL_LIMIT, () -> useWriteAheadLog(sql).thenCompose(_ -> version(sql)))
                    .thenCompose(found ->
                            found == Statements.SCHEMA_VERSION ? Stages.done() : underLock(transactions, link));
        });
    }

    private <C> CompletableFuture<Void> underLock(Transactions<C> transactions, Link<C> link) {
        Callable<CompletableFuture<Void>> upgrade = () -> transactions.inTransaction(
                link, transactions.isolated(statements.script("schema.lock")), Transactions.POOL_LIMIT, this::upgrade);
        if (statements.dialect == Dialect.H2) {
            return H2_LOCK.with(upgrade);
        }
        return Stages.always(
                Stages.attempt(upgrade),
                failure -> statements.has("schema.unlock") && !Transactions.breaksLink(failure)
                        ? link.script(statements.script("schema.unlock"))
                        : Stages.done());
    }

    private CompletableFuture<Void> useWriteAheadLog(SqlTables sql) {
        if (!statements.has("schema.durability")) {
            return Stages.done();
        }
        return sql.query("schema.durability")
                .list(row -> row.text("journal_mode"))
                .thenAccept(mode -> {
                    if (!mode.equals(List.of("wal"))) {
                        throw new IllegalStateException("SQLite needs a file in WAL mode, but its journal mode is "
                                + mode + ". An in-memory database cannot keep jobs.");
                    }
                });
    }

    private CompletableFuture<Void> upgrade(SqlTables sql) {
        return version(sql)
                .thenCompose(found -> found == Statements.SCHEMA_VERSION
                        ? Stages.done()
                        : createNamespace(sql).thenCompose(_ -> sql.session().script(statements.migrations(found))));
    }

    /** IF NOT EXISTS would need the right to create schemas even when there is one. */
    private CompletableFuture<Void> createNamespace(SqlTables sql) {
        String schema = statements.options.schema();
        if (schema == null) {
            return Stages.done();
        }
        return sql.query("schema.namespace_exists")
                .with("schema", schema)
                .list(row -> row.text("name"))
                .thenCompose(found -> found.isEmpty()
                        ? sql.session().script("CREATE SCHEMA " + statements.dialect.quoted(schema))
                        : Stages.done());
    }

    /** 0 if there are no tables. Refuses a version that this code cannot use or may not change. */
    private CompletableFuture<Integer> version(SqlTables sql) {
        String table = statements.options.tablePrefix() + "settings";
        return sql.query("schema.exists")
                .with("table", table)
                .with("schema", Objects.requireNonNullElse(statements.options.schema(), ""))
                .list(row -> row.text("name"))
                .thenCompose(tables -> tables.isEmpty()
                        ? Stages.of(Map.of(VERSION, "0"))
                        : sql.settings().get(List.of(VERSION), Lock.NONE))
                // Where DDL commits at once, the version is written last, and a script that was cut off can run again.
                .thenApply(values ->
                        checked(table, values.isEmpty() && statements.dialect.generated() ? "0" : values.get(VERSION)));
    }

    private int checked(String table, @Nullable String stored) {
        if (stored == null || !stored.matches("\\d{1,9}")) {
            throw new IllegalStateException("Table " + table + " has no readable " + VERSION + ": " + stored);
        }
        int found = Integer.parseInt(stored);
        if (found > Statements.SCHEMA_VERSION) {
            throw new IllegalStateException("The schema in " + table + " is version " + found
                    + ", which is newer than this code's version " + Statements.SCHEMA_VERSION + ". Upgrade Tockwork.");
        }
        if (found < Statements.SCHEMA_VERSION && !migrate) {
            String state =
                    found == 0 ? "Table " + table + " is missing" : "The schema in " + table + " is version " + found;
            throw new IllegalStateException(state + ", and this code needs schema version " + Statements.SCHEMA_VERSION
                    + ". Apply the store's ddl(), or leave out verifySchemaOnly().");
        }
        return found;
    }
}
