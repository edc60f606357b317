package dev.tockwork.springtests;

import static dev.tockwork.springtests.App.Feature.FLYWAY;
import static dev.tockwork.springtests.App.Feature.LIQUIBASE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.JobType;
import dev.tockwork.RunInfo;
import dev.tockwork.spring.JobHandler;
import dev.tockwork.testing.Postgres;
import java.nio.file.Path;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaTest {
    static final String VERIFY = "tockwork.tables.mode=verify";
    static final String BY_FLYWAY = "tockwork.tables.mode=flyway";

    @TempDir
    Path folder;

    static class Handlers {
        @JobHandler("ping")
        void ping() {}
    }

    /** Starts it, runs a job and stops it. */
    static App used(App.Builder builder) {
        try (App app = builder.start()) {
            assertThat(app.run(JobType.of("ping").job()).result()).isEqualTo(RunInfo.Result.DONE);
            return app;
        }
    }

    static App.Builder app() {
        return App.of(Handlers.class);
    }

    static List<String> shape(App app) {
        return app.column("""
                SELECT concat_ws(' ', relname, reloptions, pg_get_indexdef(c.oid), attname, atttypid, attstorage)
                FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
                WHERE relname LIKE 'tockwork%' AND relname NOT LIKE '%flyway%' ORDER BY 1""");
    }

    @Test
    void liquibaseAndFlywayMakeTheTablesThatTockworkWould() {
        List<String> own = shape(used(app()));
        assertThat(own).isNotEmpty();
        assertThat(shape(used(app().with(LIQUIBASE).set(VERIFY)))).isEqualTo(own);
        assertThat(shape(used(app().with(FLYWAY).set(BY_FLYWAY)))).isEqualTo(own);
    }

    @Test
    void bothWorkOnSqlite() {
        used(app().with(LIQUIBASE).set(VERIFY).on("jdbc:sqlite:" + folder.resolve("liquibase.db")));
        used(app().with(FLYWAY).set(BY_FLYWAY).on("jdbc:sqlite:" + folder.resolve("flyway.db")));
    }

    @Test
    void verifyingCreatesNothing() {
        assertThatThrownBy(app().set(VERIFY)::start).hasMessageContaining("tockwork_settings is missing");
    }

    @Test
    void liquibaseTakesOverTablesThatTockworkCreated() {
        App app = used(app().with(LIQUIBASE).set(VERIFY).on(used(app()).url()));
        assertThat(app.column("SELECT exectype FROM databasechangelog")).containsExactly("MARK_RAN");
    }

    /** Flyway refuses a schema in which something else has created tables first. */
    @ParameterizedTest
    @ValueSource(strings = {"create", "flyway"})
    void theApplicationsOwnVersionOneRunsFirstAndDoesNotClash(String mode) {
        String property = "tockwork.tables.mode=" + mode;
        App first = used(app().with(FLYWAY).set(property));
        App again = used(app().with(FLYWAY).set(property).on(first.url()));
        assertThat(again.column("SELECT script FROM flyway_schema_history")).containsExactly("V1__orders.sql");
    }

    @Test
    void flywayTakesOverTablesThatTockworkCreatedOnceItHasABaseline() {
        String url = used(app().with(FLYWAY)).url();
        Flyway.configure()
                .dataSource(url, null, null)
                .table("tockwork_flyway_history")
                .baselineVersion("1")
                .load()
                .baseline();
        used(app().with(FLYWAY).set(BY_FLYWAY).on(url));
    }

    @Test
    void flywayPutsTheTablesInTheConfiguredSchema() {
        App app = used(app().with(FLYWAY).set(BY_FLYWAY, "tockwork.tables.schema=jobs"));
        assertThat(app.column("SELECT script FROM jobs.tockwork_flyway_history"))
                .contains("V1__tockwork.sql");
    }

    @Test
    void aFlywayOutsideTheApplicationFindsOnlyMigrationsInTheFolder() {
        String url = Postgres.shared().newDatabase();
        Flyway.configure()
                .dataSource(url, null, null)
                .locations("filesystem:../../tockwork-sql/src/main/resources/dev/tockwork/sql/postgresql")
                .validateMigrationNaming(true)
                .load()
                .migrate();
        used(app().set(VERIFY).on(url));
    }

    @Test
    void theSchemaAndPrefixAreConfigurable() {
        App app = used(app().set("tockwork.tables.schema=jobs", "tockwork.tables.prefix=tw_"));
        assertThat(app.column("SELECT type FROM jobs.tw_runs")).containsExactly("ping");
    }
}
