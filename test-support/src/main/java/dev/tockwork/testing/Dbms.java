package dev.tockwork.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The supported databases. A module that uses one brings its JDBC driver, except for PostgreSQL's.
 *
 * <p>MySQL and MariaDB must be installed. {@code -Dservers=mysql,mariadb} names those to use, and fails if one is
 * missing; {@code -Dservers=none} uses neither. By default, those that are found are used: see {@link Mysql}.
 */
public enum Dbms {
    POSTGRESQL,
    SQLITE,
    H2,
    MYSQL,
    MARIADB;

    private static final List<Dbms> INSTALLED_ONES = List.of(MYSQL, MARIADB);

    /** Looks for the servers once, when first asked. */
    private static final class Found {
        static final List<Dbms> ALL = Stream.of(values()).filter(Dbms::chosen).toList();
    }

    /** The databases to test on here. */
    public static List<Dbms> found() {
        return Found.ALL;
    }

    /** The servers that {@code -Dservers} insists on. */
    public static List<Dbms> required() {
        String names = System.getProperty("servers", "").strip();
        if (names.isEmpty() || names.equals("none")) {
            return List.of();
        }
        return Stream.of(names.split("\\s*,\\s*"))
                .map(name -> INSTALLED_ONES.stream()
                        .filter(server -> server.name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException(
                                "-Dservers takes mysql, mariadb or none, but has '" + name + "'")))
                .toList();
    }

    /** Whether it is MySQL or MariaDB. */
    public boolean isMysql() {
        return INSTALLED_ONES.contains(this);
    }

    /** Creates an empty database, on a server that this JVM's tests share if it needs one. Returns its JDBC URL. */
    public String newDatabase() {
        return switch (this) {
            case POSTGRESQL -> Postgres.shared().newDatabase();
            case MYSQL, MARIADB -> Mysql.shared(this).newDatabase();
            case H2 -> "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
            case SQLITE -> "jdbc:sqlite:" + temporaryFile();
        };
    }

    private boolean chosen() {
        if (!isMysql()) {
            return true;
        }
        boolean choice = !System.getProperty("servers", "").isBlank();
        if (choice && !required().contains(this)) {
            return false;
        }
        boolean present = Mysql.program(this).isPresent();
        if (!present && choice) {
            throw new IllegalStateException("-Dservers names " + word() + ", but " + Mysql.missing(this));
        }
        if (!present) {
            System.err.println("[WARNING] Not testing on " + word() + ": " + Mysql.missing(this));
        }
        return present;
    }

    /** Its name in a URL. */
    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    private static Path temporaryFile() {
        try {
            Path directory = Files.createTempDirectory("tockwork-sqlite");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> Os.deleteTree(directory)));
            return directory.resolve("jobs.db");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
