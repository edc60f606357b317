package dev.tockwork.testing;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A real PostgreSQL server on loopback, with durable commits. It is removed on close, or when the JVM exits. */
public final class Postgres implements Server {
    private static final String HOST = "127.0.0.1";

    private static final Map<String, String> DEFAULTS = Map.of(
            "fsync", "on",
            "synchronous_commit", "on",
            "listen_addresses", HOST,
            "unix_socket_directories", "");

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
        try (Connection connection = DriverManager.getConnection(url("postgres"));
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + name);
        } catch (SQLException e) {
            throw new IllegalStateException("Could not create database " + name, e);
        }
        return url(name);
    }

    /** The R2DBC form of a JDBC URL that ends in {@code ?user=...}, or in that and {@code &password=...}. */
    public static String r2dbcUrl(String jdbcUrl) {
        return jdbcUrl.replace("&password=", ":")
                .replaceFirst("^jdbc:(\\w+://)([^?]*)\\?user=([^&]*)$", "r2dbc:$1$3@$2");
    }

    /** The loopback port, which stays the same across restarts. */
    @Override
    public int port() {
        return port;
    }

    /** The server's log file. */
    public Path log() {
        return home.resolve("server.log");
    }

    /** Stops the server at once, with no checkpoint, so that the next start must recover from the WAL. */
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

    /** Starts the server on the same port and data, crashing it first if it runs. Returns once it answers. */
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

    private Path data() {
        return home.resolve("data");
    }

    private String url(String database) {
        return "jdbc:postgresql://" + HOST + ":" + port + "/" + database + "?user=postgres";
    }
}
