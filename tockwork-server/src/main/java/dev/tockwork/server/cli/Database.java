package dev.tockwork.server.cli;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.StoreException;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.sql.SqlOptions;
import dev.tockwork.sql.SqlStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where the tables are. */
final class Database {
    private static final String SQLITE = "jdbc:sqlite:";

    /** It prints a malformed URL whole, password and all. */
    private static final Logger URL_PARSER_LOG = Logger.getLogger("org.postgresql.Driver");

    @Option(
            names = "--db",
            paramLabel = "JDBC_URL",
            description = "The database. Default: $TOCKWORK_DB, or the SQLite file tockwork.db.")
    private @Nullable String url;

    @Option(names = "--schema", paramLabel = "NAME", description = "The tables' schema. Default: the connection's.")
    @Nullable
    String schema;

    @Option(names = "--table-prefix", paramLabel = "PREFIX", description = "Default: tockwork_.")
    String prefix = SqlOptions.DEFAULTS.tablePrefix();

    boolean isNamed(Map<String, String> environment) {
        return url != null || environment.containsKey("TOCKWORK_DB");
    }

    String url(Map<String, String> environment) {
        return Objects.requireNonNullElse(url, environment.getOrDefault("TOCKWORK_DB", SQLITE + "tockwork.db"));
    }

    HikariDataSource open(Map<String, String> environment) {
        return open(url(environment), environment, "TOCKWORK_DB");
    }

    /** Looking at a database must not create one. */
    HikariDataSource openExisting(Map<String, String> environment) {
        String location = url(environment);
        if (location.matches(SQLITE + "[^:?]+") && Files.notExists(Path.of(location.substring(SQLITE.length())))) {
            throw unavailable("There is no database " + location + ". Start a server here, or give --db");
        }
        return open(environment);
    }

    /** The user and the password may be in the variables {@code prefix_USER} and {@code prefix_PASSWORD}. */
    static HikariDataSource open(String url, Map<String, String> environment, String prefix) {
        // Drivers take the password for a port, and quote it when they complain.
        if (url.matches("(?s)jdbc:\\w+://[^/?;]*@.*")) {
            throw unavailable(
                    "A JDBC URL cannot have a user before its host. Append ?user=NAME&password=SECRET, or set " + prefix
                            + "_USER and " + prefix + "_PASSWORD");
        }
        URL_PARSER_LOG.setLevel(Level.OFF);
        HikariConfig config = new HikariConfig();
        config.setPoolName("tockwork");
        config.setMinimumIdle(1);
        config.setUsername(environment.get(prefix + "_USER"));
        config.setPassword(environment.get(prefix + "_PASSWORD"));
        // H2 would close itself at SIGTERM, while the node still drains. It refuses this setting beside the others.
        if (url.matches("(?i)jdbc:h2:(?!.*(DB_CLOSE_ON_EXIT|AUTO_SERVER)).*")) {
            config.addDataSourceProperty("DB_CLOSE_ON_EXIT", "FALSE");
        }
        // MySQL's own driver cannot be bundled, and MariaDB's speaks to it too.
        config.setJdbcUrl(hasDriver(url) ? url : url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:"));
        if (!hasDriver(config.getJdbcUrl())) {
            throw unavailable("No driver takes " + describe(url) + ". A URL looks like"
                    + " jdbc:postgresql://HOST/DATABASE, jdbc:mysql://HOST/DATABASE or jdbc:sqlite:FILE");
        }
        try {
            return new HikariDataSource(config);
        } catch (RuntimeException e) {
            throw unavailable("Cannot open " + describe(url) + ": "
                    + Objects.requireNonNullElse(e.getCause(), e).getMessage());
        }
    }

    JdbcStore store(DataSource pool) {
        JdbcStore store = JdbcStore.of(pool).tablePrefix(prefix);
        return schema == null ? store : store.schema(schema);
    }

    String ddl(String product) {
        SqlOptions standard = SqlOptions.DEFAULTS;
        return SqlStore.ddl(
                product, new SqlOptions(schema, prefix, standard.idleTransactionTimeout(), standard.clock()));
    }

    private static boolean hasDriver(String url) {
        try {
            return DriverManager.getDriver(url) != null;
        } catch (SQLException none) {
            return false;
        }
    }

    private static StoreException unavailable(String message) {
        return new StoreException(StoreException.Kind.UNAVAILABLE, message, null);
    }

    static String describe(String url) {
        return withoutPasswords(url.replaceFirst("[?;].*", ""));
    }

    /** Drivers quote the URL, or a piece of it, in their errors. */
    static String withoutPasswords(String text) {
        return text.replaceAll("(?i)(password=)[^&;\\s]*", "$1***").replaceAll("(//[^/:@\\s]*:)\\S*@", "$1***@");
    }
}
