package dev.tockwork.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A real MySQL or MariaDB server. It keeps its default isolation level and a collation that ignores case, and its time
 * zone is far from UTC. The program is {@code -Dmysqld=PATH} or {@code -Dmariadbd=PATH}, or else is looked for on PATH.
 */
public final class Mysql implements Server {
    /** MariaDB's JDBC driver insists on TLS unless it is told otherwise. MySQL's takes the same word. */
    static final String WITHOUT_TLS = "&sslMode=DISABLED";

    private static final List<String> ALWAYS = List.of(
            "--bind-address=127.0.0.1",
            "--max-connections=1000",
            "--max-allowed-packet=64M",
            "--default-time-zone=+09:30",
            "--character-set-server=utf8mb4",
            "--collation-server=utf8mb4_general_ci",
            "--loose-mysqlx=OFF");

    /** For tests that never crash the server, and make hundreds of databases. */
    private static final List<String> HASTY = List.of(
            "--innodb-flush-log-at-trx-commit=0",
            "--innodb-doublewrite=0",
            "--innodb-file-per-table=0",
            "--innodb-stats-persistent=0",
            "--innodb-use-native-aio=0",
            "--loose-innodb-flush-method=nosync",
            "--loose-innodb-log-writer-threads=OFF",
            "--performance-schema=OFF",
            "--skip-log-bin");

    private static final Map<Dbms, Mysql> SHARED = new EnumMap<>(Dbms.class);

    private final AtomicInteger databases = new AtomicInteger();
    private final Dbms dbms;
    private final Path home;
    private final int port;
    private final List<String> serve;
    private volatile Process process;

    private Mysql(Dbms dbms, List<String> options) throws IOException {
        this.dbms = dbms;
        Path program = program(dbms).orElseThrow(() -> new IllegalStateException(missing(dbms)));
        home = Files.createTempDirectory("tockwork-" + dbms.word());
        port = Os.freePort();
        List<String> install = dbms == Dbms.MYSQL
                ? command(program, "--initialize-insecure")
                : command(installer(program), "--auth-root-authentication-method=normal", "--skip-test-db");
        if (launch(install).onExit().join().exitValue() != 0) {
            throw failure();
        }
        serve = command(program, "--port=" + port, "--socket=" + home.resolve("socket"));
        // Without TLS, a Proxy can follow the conversation.
        serve.add(dbms == Dbms.MYSQL ? "--tls-version=" : "--skip-ssl");
        serve.addAll(ALWAYS);
        serve.addAll(options);
        process = launch(serve);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Starts a server of the caller's own, whose commits are durable unless these options say otherwise. */
    public static Mysql start(Dbms dbms, List<String> options) {
        try {
            Mysql server = new Mysql(dbms, options);
            Os.await(dbms + " to start", server::answers);
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The server that this JVM's tests share. Take a {@link #newDatabase()}, and do not close it. */
    public static synchronized Mysql shared(Dbms dbms) {
        return SHARED.computeIfAbsent(dbms, _ -> start(dbms, HASTY));
    }

    @Override
    public String newDatabase() {
        String name = "test" + databases.incrementAndGet();
        try (Connection connection = DriverManager.getConnection(url(""));
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + name);
        } catch (SQLException e) {
            throw new IllegalStateException("Could not create database " + name, e);
        }
        return url(name);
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
    public void crash() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public synchronized void restart() {
        crash();
        try {
            process = launch(serve);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Os.await(dbms + " to start", this::answers);
    }

    /** The server's process, for measuring it. */
    public ProcessHandle process() {
        return process.toHandle();
    }

    @Override
    public synchronized void close() {
        crash();
        Os.deleteTree(home);
    }

    static Optional<Path> program(Dbms dbms) {
        String given = System.getProperty(programName(dbms), "");
        // MariaDB installs itself as mysqld too.
        return (given.isEmpty() ? onPath(programName(dbms)) : Stream.of(Path.of(given)))
                .filter(Files::isExecutable)
                .filter(program -> version(program).contains("MariaDB") == (dbms == Dbms.MARIADB))
                .findFirst();
    }

    static String missing(Dbms dbms) {
        return "its " + programName(dbms) + " was not found. Put it on PATH, or give -D" + programName(dbms) + "=FILE.";
    }

    private static String programName(Dbms dbms) {
        return dbms == Dbms.MYSQL ? "mysqld" : "mariadbd";
    }

    private static Stream<Path> onPath(String name) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(directory -> Path.of(directory, name));
    }

    private static Path installer(Path server) {
        return Stream.concat(
                        Stream.of(server.resolveSibling("../bin/mariadb-install-db")), onPath("mariadb-install-db"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("mariadb-install-db was not found"));
    }

    private static String version(Path program) {
        try {
            Process process = new ProcessBuilder(program.toString(), "--version").start();
            return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<String> command(Path program, String... options) {
        List<String> command = new ArrayList<>(List.of(
                program.toString(),
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + home.resolve("data"),
                // A server that starts deletes the temporary tables that it finds, even another's.
                "--tmpdir=" + home));
        command.addAll(List.of(options));
        return command;
    }

    private Process launch(List<String> command) throws IOException {
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log().toFile()))
                .start();
    }

    private boolean answers() {
        if (!process.isAlive()) {
            throw failure();
        }
        try (Connection connection = DriverManager.getConnection(url(""))) {
            return !connection.isClosed();
        } catch (SQLException e) {
            if (String.valueOf(e.getMessage()).startsWith("No suitable driver")) {
                throw new IllegalStateException("The JDBC driver for " + dbms + " is not on the class path", e);
            }
            return false;
        }
    }

    private IllegalStateException failure() {
        try {
            return new IllegalStateException(dbms + " did not start:\n" + Files.readString(log()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String url(String database) {
        return "jdbc:" + dbms.word() + "://127.0.0.1:" + port + "/" + database + "?user=root" + WITHOUT_TLS;
    }
}
