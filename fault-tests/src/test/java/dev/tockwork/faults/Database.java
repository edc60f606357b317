package dev.tockwork.faults;

import dev.tockwork.testing.Dbms;
import dev.tockwork.testing.Mysql;
import dev.tockwork.testing.PgBouncer;
import dev.tockwork.testing.Postgres;
import dev.tockwork.testing.Proxy;
import dev.tockwork.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One cluster's database, with durable commits, and the ways to it. */
final class Database implements AutoCloseable {
    /** What the nodes talk to. */
    enum Setup {
        POSTGRESQL,
        /** PostgreSQL behind PgBouncer in transaction mode. */
        PGBOUNCER,
        MARIADB,
        MYSQL,
        SQLITE;

        /** SQLite has one writer at a time, which a few processes can keep busy. */
        List<NodeMain.Slot> slots() {
            return this == SQLITE ? List.of(NodeMain.Slot.JDBC, NodeMain.Slot.R2DBC) : List.of(NodeMain.Slot.values());
        }

        /** MariaDB and MySQL are left out as in the other modules, and {@code -Dservers} insists on them. */
        boolean isAvailable() {
            return (this != MARIADB && this != MYSQL) || Dbms.found().contains(Dbms.valueOf(name()));
        }
    }

    /** One client's way to the database. On SQLite it has no network. */
    record Route(String url, Proxy network) {}

    final Setup setup;
    final PgBouncer pooler;

    private final Path directory;
    private final List<Proxy> networks = new ArrayList<>();
    private Server server;
    private String url;
    private int retired;

    Database(Setup setup, Path directory) {
        this.setup = setup;
        this.directory = directory;
        server = switch (setup) {
            case POSTGRESQL, PGBOUNCER -> Postgres.start();
            case MARIADB, MYSQL -> Mysql.start(Dbms.valueOf(setup.name()), List.of());
            case SQLITE -> null;
        };
        url = server == null ? "jdbc:sqlite:" + directory.resolve("jobs.db") : server.newDatabase();
        pooler = setup == Setup.PGBOUNCER ? PgBouncer.before(postgres()) : null;
    }

    Server server() {
        return server;
    }

    Postgres postgres() {
        return (Postgres) server;
    }

    /** Reads the present primary, past every proxy. */
    Rows rows() {
        return new Rows(url);
    }

    Route newRoute(boolean reactive) {
        if (server == null) {
            return new Route(url, null);
        }
        Proxy network = Proxy.to(pooler == null ? server : pooler);
        networks.add(network);
        String jdbc = network.url(pooler == null ? url : pooler.url(url));
        if (pooler == null) {
            return new Route(reactive ? Postgres.r2dbcUrl(jdbc) : jdbc, network);
        }
        // Before 1.21, PgBouncer cannot follow a driver's named statements.
        return new Route(
                reactive ? Postgres.r2dbcUrl(jdbc) + "?preparedStatementCacheQueries=0" : jdbc + "&prepareThreshold=0",
                network);
    }

    /** Moves the database's address from the crashed primary to its promoted standby. */
    void moveTo(Postgres standby) {
        url = url.replace(":" + server.port() + "/", ":" + standby.port() + "/");
        networks.forEach(network -> network.redirect(standby));
        server = standby;
    }

    /** As after a failover: every session ends, and the new ones are read-only. */
    void turnReadOnly() {
        postgres().administer("ALTER DATABASE " + name() + " SET default_transaction_read_only = on");
        postgres()
                .administer("SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE datname = '" + name()
                        + "'");
    }

    /** Only new sessions can write. Those that the pools have opened meanwhile stay read-only for good. */
    void turnWritable() {
        postgres().administer("ALTER DATABASE " + name() + " RESET default_transaction_read_only");
    }

    @Override
    public void close() throws IOException {
        networks.forEach(Proxy::close);
        try {
            retire(pooler);
        } finally {
            retire(server);
        }
    }

    private String name() {
        return url.substring(url.lastIndexOf('/') + 1, url.indexOf('?'));
    }

    void retire(Server one) throws IOException {
        if (one != null) {
            try (one) {
                Files.copy(one.log(), directory.resolve("server" + ++retired + ".log"));
            }
        }
    }
}
