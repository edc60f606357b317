package dev.tockwork.spring;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.springframework.beans.factory.BeanFactory;

/**
 * Applies Tockwork's scripts with the connection and schemas of the application's Flyway. A history table of their own
 * keeps their version numbers apart from the application's.
 */
final class FlywayTables {
    private FlywayTables() {}

    static void migrate(BeanFactory beans, TockworkProperties.Tables tables) {
        if (tables.prefix() != null) {
            throw new IllegalStateException(
                    "tockwork.tables.prefix cannot be used with mode flyway, since the scripts have the default names");
        }
        Configuration theirs = beans.getBean(Flyway.class).getConfiguration();
        FluentConfiguration ours = Flyway.configure(theirs.getClassLoader())
                .dataSource(theirs.getDataSource())
                .locations("classpath:dev/tockwork/sql/"
                        + product(theirs).toLowerCase(Locale.ROOT).replace("mariadb", "mysql"))
                .failOnMissingLocations(true)
                .table("tockwork_flyway_history")
                // The application's tables are there already, which Flyway would otherwise refuse.
                .baselineOnMigrate(true)
                .baselineVersion("0");
        if (tables.schema() != null) {
            ours.defaultSchema(tables.schema());
        } else {
            ours.defaultSchema(theirs.getDefaultSchema()).schemas(theirs.getSchemas());
        }
        ours.load().migrate();
    }

    private static String product(Configuration flyway) {
        try (Connection connection = flyway.getDataSource().getConnection()) {
            return connection.getMetaData().getDatabaseProductName();
        } catch (SQLException e) {
            throw new IllegalStateException("Flyway's database cannot be reached", e);
        }
    }
}
