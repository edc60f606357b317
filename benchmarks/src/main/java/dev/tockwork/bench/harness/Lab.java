package dev.tockwork.bench.harness;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tockwork.testing.ChildJvm;
import dev.tockwork.testing.Dbms;
import dev.tockwork.testing.Mysql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Gives one trial its databases and child JVMs. Closing it removes the databases that it made. */
public final class Lab implements AutoCloseable {
    /** PostgreSQL's defaults but for these, which suit a small server and keep checkpoints out of a trial. */
    public static final Map<String, String> POSTGRES_SETTINGS = Map.of(
            "fsync", "on",
            "synchronous_commit", "on",
            "full_page_writes", "on",
            "shared_buffers", "1GB",
            "max_wal_size", "8GB",
            "checkpoint_timeout", "30min",
            "random_page_cost", "1.1");

    /** Durable commits, and room as for PostgreSQL. The binary log stays as each comes: on for MySQL, off for MariaDB. */
    public static final List<String> MYSQL_OPTIONS = List.of(
            "--innodb-flush-log-at-trx-commit=1",
            "--innodb-buffer-pool-size=1G",
            "--loose-innodb-redo-log-capacity=1G",
            "--loose-innodb-log-file-size=1G");

    private final String serverUrl;
    private final Class<?> nodeMain;
    private final List<String> jvmFlags;
    private final List<String> databases = new ArrayList<>();
    private final List<Path> files = new ArrayList<>();
    private final List<Mysql> servers = new ArrayList<>();

    public Lab(String serverUrl, Class<?> nodeMain, List<String> jvmFlags) {
        this.serverUrl = serverUrl;
        this.nodeMain = nodeMain;
        this.jvmFlags = jvmFlags;
    }

    /** A lab for a part of the trial, to be closed sooner. */
    public Lab another() {
        return new Lab(serverUrl, nodeMain, jvmFlags);
    }

    /** Creates an empty PostgreSQL database, and returns its URL. */
    public String newDatabase() throws SQLException {
        String name = "tockwork_bench_" + UUID.randomUUID().toString().replace("-", "");
        try (Sql sql = new Sql(serverUrl)) {
            sql.execute("CREATE DATABASE " + name);
        }
        databases.add(name);
        return serverUrl.replaceFirst("(//[^/]*/)[^?]*", "$1" + name);
    }

    /** Creates an empty database of any kind, and returns its URL. H2's is in this JVM's memory. */
    public String newDatabase(Dbms dbms) throws SQLException, IOException {
        return switch (dbms) {
            case POSTGRESQL -> newDatabase();
            case MYSQL, MARIADB -> newMysqlDatabase(dbms);
            case SQLITE -> newSqliteDatabase();
            case H2 -> dbms.newDatabase();
        };
    }

    /** Starts a MySQL or MariaDB server for this trial alone, and returns the URL of an empty database on it. */
    private String newMysqlDatabase(Dbms dbms) {
        Mysql server = Mysql.start(dbms, MYSQL_OPTIONS);
        servers.add(server);
        return server.newDatabase();
    }

    private String newSqliteDatabase() throws IOException {
        Path file = Files.createTempFile("tockwork-bench", ".db");
        Stream.of("", "-wal", "-shm").forEach(suffix -> files.add(Path.of(file + suffix)));
        return "jdbc:sqlite:" + file;
    }

    /** The flags that the user gave for every measured JVM. */
    public List<String> jvmFlags() {
        return jvmFlags;
    }

    /** Starts a fresh JVM that runs {@link Scenario#node}. */
    public Node launch(Trial trial, String... moreFlags) throws JsonProcessingException {
        // Netty and SQLite ask for native access.
        List<String> flags = Stream.of(List.of("--enable-native-access=ALL-UNNAMED"), jvmFlags, List.of(moreFlags))
                .flatMap(List::stream)
                .toList();
        return new Node(ChildJvm.start(flags, nodeMain, new ObjectMapper().writeValueAsString(trial)));
    }

    /** Runs a node to its end, and returns one value that it reported. */
    public double run(Trial trial, String value, String... moreFlags) throws Exception {
        try (Node node = launch(trial, moreFlags)) {
            double reported = node.await(value);
            node.finish();
            return reported;
        }
    }

    @Override
    public void close() throws SQLException, IOException {
        servers.forEach(Mysql::close);
        try (Sql sql = new Sql(serverUrl)) {
            for (String name : databases) {
                sql.execute("DROP DATABASE " + name + " WITH (FORCE)");
            }
        }
        for (Path file : files) {
            Files.deleteIfExists(file);
        }
    }
}
