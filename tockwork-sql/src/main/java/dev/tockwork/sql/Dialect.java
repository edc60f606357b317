package dev.tockwork.sql;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The supported databases. Each has files of statements, of which later ones override, and a folder of migrations. */
enum Dialect {
    POSTGRESQL("PostgreSQL", 14, 0, "postgresql"),
    MYSQL("MySQL", 8, 0, "mysql"),
    MARIADB("MariaDB", 10, 6, "mysql"),
    SQLITE("SQLite", 3, 43, "sqlite"),
    H2("H2", 2, 2, "h2");

    final String product;
    private final int major;
    private final int minor;
    final String folder;

    Dialect(String product, int major, int minor, String folder) {
        this.product = product;
        this.major = major;
        this.minor = minor;
        this.folder = folder;
    }

    static Dialect of(Link.Product found) {
        for (Dialect dialect : values()) {
            boolean recent =
                    found.major() > dialect.major || (found.major() == dialect.major && found.minor() >= dialect.minor);
            if (dialect.product.equals(found.name()) && recent) {
                return dialect;
            }
        }
        throw new IllegalStateException(unsupported(found.name() + " " + found.major() + "." + found.minor()));
    }

    static Dialect named(String name) {
        return Stream.of(values())
                .filter(dialect -> dialect.product.equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(unsupported(name)));
    }

    private static String unsupported(String database) {
        return database + " is not supported. Use one of: "
                + Stream.of(values())
                        .map(dialect -> dialect.product + " " + dialect.major + "." + dialect.minor + " or later")
                        .collect(Collectors.joining(", "));
    }

    /** Whether it is a file with one writer at a time. */
    boolean embedded() {
        return this == SQLITE;
    }

    /** Whether a batch takes one statement, which travels with its commit, and notifications wake other nodes. */
    boolean tuned() {
        return this == POSTGRESQL;
    }

    boolean mysql() {
        return this == MYSQL || this == MARIADB;
    }

    /** It then has columns generated in place of partial indexes, reserves key and value, and commits DDL at once. */
    boolean generated() {
        return mysql() || this == H2;
    }

    String quoted(String name) {
        // On H2 these, unlike double quotes, fold a name's case as for the user's own unquoted one.
        return generated() ? '`' + name + '`' : '"' + name + '"';
    }

    List<String> files() {
        return Stream.of("portable", "operations", generated() ? "generated" : "", folder, folder + "-operations")
                .map(name -> name + ".sql")
                .filter(file -> Dialect.class.getResource(file) != null)
                .toList();
    }
}
