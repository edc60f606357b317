package dev.tockwork.sql;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The supported databases. Each has a file of statements and a folder of migrations under its name. */
enum Dialect {
    POSTGRESQL("PostgreSQL", 14, 0, false),
    SQLITE("SQLite", 3, 43, true);

    final String product;
    private final int major;
    private final int minor;
    final boolean embedded;

    Dialect(String product, int major, int minor, boolean embedded) {
        this.product = product;
        this.major = major;
        this.minor = minor;
        this.embedded = embedded;
    }

    static Dialect of(Link.Product found) {
        for (Dialect dialect : values()) {
            boolean recent =
                    found.major() > dialect.major || (found.major() == dialect.major && found.minor() >= dialect.minor);
            if (dialect.product.equals(found.name()) && recent) {
                return dialect;
            }
        }
        String supported = Stream.of(values())
                .map(dialect -> dialect.product + " " + dialect.major + "." + dialect.minor + " or later")
                .collect(Collectors.joining(", "));
        throw new IllegalStateException(found.name() + " " + found.major() + "." + found.minor()
                + " is not supported. Use one of: " + supported);
    }

    String folder() {
        return name().toLowerCase(Locale.ROOT);
    }
}
