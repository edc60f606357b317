package dev.tockwork.testing;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A real PostgreSQL server on loopback, with durable commits. It is removed on close, or when the JVM exits. */
public final class Postgres implements Server {
    private static final String HOST = "127.0.0.1";

    private static final Map<String, String> DEFAULTS = Map.of(
            "fsync", "on",
            "synchronous_commit", "on",
            "listen_addresses", HOST,
            "unix_socket_directories", "");

    private static final Pattern NOT_BACKED_UP =
            Pattern.compile("postmaster\\..*|epg-lock|pg_wal/[0-9A-F]{24}|pg_replslot/.+");

    private static @Nullable Postgres shared;

    private final Map<String, String> settings = new HashMap<>(DEFAULTS);
    private final AtomicInteger databases = new AtomicInteger();
    private final Path home;
    private final int port;
    private @Nullable EmbeddedPostgres server;

    private Postgres(Map<String, String> overrides) throws IOException {
        settings.putAll(overrides);
        home = Files.createTempDirectory("tockwork-postgres");
        port = Os.freePort();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Starts a server of the caller's own. */
    public static Postgres start() {
        return start(Map.of());
    }

    /** Starts a server with these postgresql.conf settings. A value must not contain spaces. */
    public static Postgres start(Map<String, String> settings) {
        try {
            Postgres postgres = new Postgres(settings);
            postgres.restart();
            return postgres;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The server that this JVM's tests share. Take a {@link #newDatabase()}, and neither crash nor close it. */
    public static synchronized Postgres shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    @Override
    public String newDatabase() {
        String name = "test" + databases.incrementAndGet();
        administer("CREATE DATABASE " + name);
        return url(name);
    }

    /** Runs a statement in the maintenance database, and returns the first value that it gives, if any. */
    public String administer(String sql) {
        try (Connection connection = DriverManager.getConnection(url("postgres"))) {
            return run(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException("Could not run " + sql, e);
        }
    }

    /** Starts a copy of this server, and returns once every commit here waits for it. */
    public Postgres newSynchronousStandby() {
        try (Connection connection = DriverManager.getConnection(url("postgres"))) {
            Postgres standby = new Postgres(settings);
            standby.databases.set(databases.get());
            // Until the standby has caught up, only the slot keeps the WAL that it needs.
            run(connection, "SELECT pg_create_physical_replication_slot('standby', true)");
            // The embedded binaries have no pg_basebackup.
            boolean old = connection.getMetaData().getDatabaseMajorVersion() < 15;
            run(connection, old ? "SELECT pg_start_backup('', true, false)" : "SELECT pg_backup_start('', true)");
            Os.copyTree(data(), standby.data(), NOT_BACKED_UP.asMatchPredicate());
            String stop = old ? "pg_stop_backup(false, false)" : "pg_backup_stop(false)";
            Files.writeString(standby.data().resolve("backup_label"), run(connection, "SELECT labelfile FROM " + stop));
            Files.createFile(standby.data().resolve("standby.signal"));
            Files.writeString(
                    standby.data().resolve("postgresql.auto.conf"),
                    "primary_conninfo = 'host=%s port=%d user=postgres'%nprimary_slot_name = standby%n"
                            .formatted(HOST, port));
            standby.restart();
            run(connection, "ALTER SYSTEM SET synchronous_standby_names = '*'");
            run(connection, "SELECT pg_reload_conf()");
            Os.await(
                    "the standby to catch up",
                    () -> administer("SELECT state || sync_state FROM pg_stat_replication")
                            .equals("streamingsync"));
            return standby;
        } catch (SQLException | IOException e) {
            throw new IllegalStateException("Could not start a standby", e);
        }
    }

    /** Makes this standby a primary. */
    public void promote() {
        if (!administer("SELECT pg_promote()").equals("t")) {
            throw new IllegalStateException("The standby was not promoted");
        }
    }

    /** The R2DBC form of a JDBC URL that ends in {@code ?user=...}, or in that and {@code &password=...}. */
    public static String r2dbcUrl(String jdbcUrl) {
        return jdbcUrl.replace(Mysql.WITHOUT_TLS, "")
                .replace("&password=", ":")
                .replaceFirst("^jdbc:(\\w+://)([^?]*)\\?user=([^&]*)$", "r2dbc:$1$3@$2");
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public Path log() {
        return home.resolve("server.log");
    }

    @Override
    public synchronized void crash() {
        if (server == null) {
            throw new IllegalStateException("The server is not running");
        }
        Path pidFile = data().resolve("postmaster.pid");
        try {
            Os.signal("QUIT", Long.parseLong(Files.readAllLines(pidFile).get(0)));
            Os.await("PostgreSQL to stop", () -> Files.notExists(pidFile));
            // The launcher would otherwise release its lock only by stopping a server that is gone.
            Files.delete(data().resolve("epg-lock"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server = null;
    }

    @Override
    public synchronized void restart() {
        if (server != null) {
            crash();
        }
        Redirect toLog = Redirect.appendTo(log().toFile());
        EmbeddedPostgres.Builder builder = EmbeddedPostgres.builder()
                .setPort(port)
                .setDataDirectory(data())
                .setCleanDataDirectory(false)
                .setRegisterShutdownHook(false)
                .setPGStartupWait(Os.PATIENCE)
                .setOutputRedirector(toLog)
                .setErrorRedirector(toLog);
        settings.forEach(builder::setServerConfig);
        try {
            server = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void close() {
        if (Files.notExists(home)) {
            return;
        }
        try {
            if (server != null) {
                server.close();
                server = null;
                Os.await("PostgreSQL to stop", () -> Files.notExists(data().resolve("postmaster.pid")));
            }
            Os.deleteTree(home);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null) {
            return rows != null && rows.next() ? rows.getString(1) : "";
        }
    }

    private Path data() {
        return home.resolve("data");
    }

    private String url(String database) {
        return "jdbc:postgresql://" + HOST + ":" + port + "/" + database + "?user=postgres";
    }
}
