package dev.tockwork.server;

import static dev.tockwork.server.Invocation.tockwork;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.testing.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.io.ClassPathResource;

@Tag("slow")
class ImportTest {
    @Test
    void movesQuartzsTriggersInWithTheApplicationsClasses(@TempDir Path app) throws IOException, SQLException {
        Path source = Files.writeString(
                app.resolve("Mail.java"),
                "public class Mail implements org.quartz.Job { public void execute(org.quartz.JobExecutionContext c) {} }");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        Path properties = Files.writeString(app.resolve("quartz.properties"), "org.quartz.scheduler.instanceName=shop");
        String url = Postgres.shared().newDatabase();
        CliTest.execute(
                url,
                new ClassPathResource("org/quartz/impl/jdbcjobstore/tables_postgres.sql").getContentAsString(UTF_8));
        CliTest.execute(url, """
                INSERT INTO qrtz_job_details VALUES ('shop', 'mail', 'jobs', NULL, 'Mail', false, false, false, false, NULL);
                INSERT INTO qrtz_triggers VALUES ('shop', 'yearly', 'DEFAULT', 'mail', 'jobs', NULL, 4102444800000, -1, 5,
                    'WAITING', 'CRON', 4102444800000, 0, NULL, 0, NULL);
                INSERT INTO qrtz_cron_triggers VALUES ('shop', 'yearly', 'DEFAULT', '0 0 0 1 1 ?', 'UTC');
                """);
        String db = "--db=jdbc:sqlite:" + app.resolve("new.db");

        Invocation blind = tockwork("import", "quartz", properties, "--from", url, db, "--dry-run");
        assertThat(blind.exit()).isEqualTo(1);
        assertThat(blind.out()).contains("Mail");

        Invocation moved = tockwork(
                "import", "quartz", properties, "--from", url, db, "--classpath", app, "--old-nodes-are-stopped");
        assertThat(moved.exit()).as(moved.err()).isZero();
        assertThat(tockwork("list", "jobs", db).out()).contains("yearly", "2100-01-01T00:00:00Z");
    }

    @Test
    void movesDbSchedulersTasksInAfterADryRun() throws SQLException {
        String url = Postgres.shared().newDatabase();
        String db = "--db=" + url;
        CliTest.execute(url, """
                CREATE TABLE tasks (task_name text, task_instance text, task_data bytea, execution_time timestamptz,
                    picked boolean DEFAULT false, picked_by text, last_success timestamptz, last_failure timestamptz,
                    consecutive_failures int, last_heartbeat timestamptz, version bigint DEFAULT 1, priority smallint,
                    PRIMARY KEY (task_name, task_instance));
                INSERT INTO tasks VALUES ('mail', '7', '{"to":7}', '2100-01-01Z'), ('tidy', 'recurring', NULL, '2100-01-01Z');
                """);

        assertThat(tockwork("import", "db-scheduler", db, "--table=tasks", "--dry-run")
                        .exit())
                .isEqualTo(1);
        assertThat(tockwork("import", "db-scheduler", db, "--table=tasks").err())
                .contains("tidy");
        assertThat(tockwork("list", "jobs", db).out()).isEqualTo("No jobs.\n");

        Invocation moved =
                tockwork("import", "db-scheduler", db, "--table=tasks", "--skip=tidy", "--old-nodes-are-stopped");

        assertThat(moved.exit()).as(moved.err()).isZero();
        assertThat(moved.err()).as("progress").containsPattern(": \\d+ of \\d+");
        assertThat(tockwork("list", "jobs", db, "--json").json())
                .singleElement()
                .satisfies(job -> {
                    assertThat(job.get("payload").asText()).isEqualTo("{\"to\":7}");
                    assertThat(job.get("dueAt").asText()).isEqualTo("2100-01-01T00:00:00Z");
                });
    }
}
