package dev.tockwork.server;

import static dev.tockwork.server.Invocation.tockwork;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.testing.Postgres;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ImportTest {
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
