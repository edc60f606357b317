package dev.tockwork.server;

import static dev.tockwork.server.FileNode.patiently;
import static dev.tockwork.server.Invocation.tockwork;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.JobInfo;
import dev.tockwork.JobType;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.server.cli.Cli;
import dev.tockwork.testing.Dbms;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CliTest {
    private static final String JOBS = """
            defaults: {directory: ., retry: {times: 0}}
            jobs:
              - {name: yearly, cron: "@yearly", start: "2100-01-01T00:00:00Z", group: rare, command: echo ran}
              - {name: job, manual: true, command: test -e ready}
            """;

    @TempDir
    Path directory;

    private FileNode node() throws IOException {
        return new FileNode(directory, JOBS, Map.of(), builder -> builder.nodeName("only"));
    }

    private static Invocation on(FileNode node, Object... args) {
        return tockwork(Map.of("TOCKWORK_DB", node.url), args);
    }

    @Test
    void listsShowsAndRunsASchedule() throws IOException {
        try (FileNode node = node()) {
            assertThat(on(node, "list").out().lines())
                    .satisfiesExactly(
                            head -> assertThat(head).startsWith("NAME    STATE   NEXT  "),
                            row -> assertThat(row).startsWith("yearly  active  2100-01-01T00:00:00Z"));
            assertThat(on(node, "list", "nodes", "--json").json().at("/0/name").asText())
                    .isEqualTo("only");

            long id = on(node, "run", "yearly", "--json").json().get("id").asLong();
            node.finish(id);

            assertThat(on(node, "show", id).out()).contains("finished", "\"output\":\"ran\"");
            assertThat(on(node, "show", "yearly").out()).contains("2101-01-01T00:00:00Z", "done");
            assertThat(on(node, "list", "runs", "--state=DONE", "--json")
                            .json()
                            .at("/0/jobId")
                            .asLong())
                    .isEqualTo(id);
        }
    }

    @Test
    void pausesAndSaysWhoDid() throws IOException {
        String user = System.getProperty("user.name");
        try (FileNode node = node()) {
            assertThat(on(node, "pause", "yearly").exit()).isZero();
            assertThat(on(node, "explain", "yearly").out())
                    .containsIgnoringCase("paused")
                    .contains(user);
            assertThat(on(node, "resume", "--group", "rare").exit()).isZero();
            assertThat(node.tockwork.schedules().find("yearly").orElseThrow().state())
                    .isEqualTo(ScheduleInfo.State.ACTIVE);

            on(node, "pause", "--type", "job");
            long id = on(node, "run", "job", "--json").json().get("id").asLong();
            assertThat(on(node, "explain", id, "--json").json().at("/0/kind").asText())
                    .isEqualTo("paused");
            on(node, "resume", "--type", "job");

            assertThat(node.finish(id)).hasSize(1);
            assertThat(on(node, "list", "actions", "--json").json())
                    .hasSize(5)
                    .allMatch(action -> action.get("who").asText().equals(user + " (command line)"));
        }
    }

    @Test
    void retriesCancelsAndDiscards() throws IOException {
        try (FileNode node = node()) {
            long first = node.enqueue();
            long second = node.enqueue();
            node.finish(first);
            node.finish(second);
            assertThat(on(node, "list", "failures", "--json")
                            .json()
                            .at("/0/count")
                            .asInt())
                    .isEqualTo(2);
            assertThat(on(node, "cancel", first))
                    .isEqualTo(new Invocation(1, "Cancelled 0 jobs. 1 had failed, and can be discarded.\n", ""));
            assertThat(on(node, "discard", second).exit()).isZero();

            Files.createFile(directory.resolve("ready"));
            assertThat(on(node, "retry", "--type", "job").out()).isEqualTo("Retried 1 job.\n");
            patiently().until(() -> node.tockwork.find(first).isEmpty());

            long waiting = node.tockwork.enqueue(JobType.of("unhandled").job()).id();
            assertThat(on(node, "cancel", waiting, first).exit())
                    .as("one of the two had finished")
                    .isEqualTo(1);
            assertThat(node.tockwork.find(waiting).map(JobInfo::state)).isEmpty();
        }
    }

    @Test
    void storedTextCannotSteerTheTerminal() throws IOException {
        String hostile = "a\u001b]0;title\u0007\u009b2J\u202Eb\r";
        try (FileNode node = node()) {
            long id = node.tockwork
                    .enqueue(JobType.of(hostile, String.class).with(hostile).key(hostile))
                    .id();

            for (Invocation result : new Invocation[] {
                on(node, "list", "jobs"), on(node, "show", id), on(node, "explain", id), on(node, "show", id, "--json")
            }) {
                assertThat(result.out())
                        .containsIgnoringCase("\\u001b")
                        .doesNotContain("\u001b", "\u0007", "\u009b", "\u202E", "\r");
            }
            assertThat(on(node, "show", id, "--json").json().at("/job/key").asText())
                    .isEqualTo(hostile);
        }
    }

    @Test
    void exitCodesTellMistakesApart() throws IOException {
        try (FileNode node = node()) {
            for (String command : new String[] {"show", "explain", "run", "pause", "resume"}) {
                Invocation result = on(node, command, "yerly");
                assertThat(result.exit()).isEqualTo(1);
                assertThat(result.err()).startsWith("There is no schedule named 'yerly'; did you mean 'yearly'?\n");
            }
            for (String command : new String[] {"pause", "resume", "retry", "cancel"}) {
                assertThat(on(node, command, "--type", "tpyo").exit())
                        .as(command)
                        .isEqualTo(1);
            }
            assertThat(on(node, "show", 999).exit()).isEqualTo(1);
            assertThat(on(node, "retry").exit()).isEqualTo(2);
        }
        PrintWriter broken = new PrintWriter(Writer.nullWriter());
        broken.close();
        assertThat(Cli.run(Map.of(), broken, new PrintWriter(Writer.nullWriter()), "schema"))
                .isEqualTo(1);
        assertThat(tockwork("import", "db-scheduler", "--from=jdbc:sqlite:" + directory.resolve("jobs.db"))
                        .exit())
                .isEqualTo(2);
        assertThat(tockwork().exit()).isEqualTo(2);
        assertThat(tockwork("lst").err()).contains("tockwork list");
        assertThat(tockwork("list", "--db=jdbc:sqlite:" + directory.resolve("none.db"))
                        .exit())
                .isEqualTo(3);
        assertThat(directory.resolve("none.db")).doesNotExist();
    }

    @Test
    void neverPrintsTheDatabasesPassword() {
        for (String url :
                new String[] {"postgres://me:hunter2@db.invalid/jobs", "jdbc:none://db.invalid?password=hunter2"}) {
            Invocation result = tockwork("list", "--db", url);
            assertThat(result.exit()).isEqualTo(3);
            assertThat(result.err()).contains("db.invalid").doesNotContain("hunter2");
        }
    }

    @Test
    void saysWhereAPasswordBelongs() {
        assertThat(tockwork("list", "--db=jdbc:mariadb://me:hunter2@db.invalid/jobs")
                        .err())
                .contains("TOCKWORK_DB_PASSWORD")
                .doesNotContain("hunter2");
    }

    @Test
    void previewsACron() {
        assertThat(tockwork("cron", "30 2 * * *", "--zone=europe/berlin", "--from=2027-03-27T12:00:00Z", "--count=2")
                        .out())
                .endsWith("""
                          2027-03-28T01:00:00Z  Sun 2027-03-28 03:00:00 +02:00
                          2027-03-29T00:30:00Z  Mon 2027-03-29 02:30:00 +02:00
                        """);
        assertThat(tockwork("cron", "@daily", "--json").json().get("firings")).hasSize(5);
        assertThat(tockwork("cron", "0 0 9 ? * MON").exit()).isEqualTo(1);
    }

    @Test
    void thePrintedDdlMakesUsableTables() throws SQLException {
        String url = "jdbc:sqlite:" + directory.resolve("own.db");
        execute(url, tockwork("ddl", "sqlite", "--table-prefix=own_").out());

        assertThat(tockwork("list", "--db", url, "--table-prefix=own_"))
                .isEqualTo(new Invocation(0, "No schedules.\n", ""));
        assertThat(tockwork("ddl", "--db=jdbc:postgresql:never-opened").out()).contains("fillfactor");
    }

    /** MariaDB, where it is installed, gets a MySQL URL: the jar has one driver for both. */
    @Test
    @Tag("slow")
    void worksOnDatabaseServers() throws SQLException {
        for (Dbms dbms : Dbms.found()) {
            if (dbms == Dbms.POSTGRESQL || dbms == Dbms.MARIADB) {
                String url = dbms.newDatabase();
                execute(
                        url + "&allowMultiQueries=true",
                        tockwork("ddl", "--db", url).out());
                String db = "--db=" + url.replace("jdbc:mariadb:", "jdbc:mysql:");

                execute(url, "INSERT INTO tockwork_jobs (type) VALUES ('mail')");
                assertThat(tockwork("pause", "--type", "mail", db).exit())
                        .as(db)
                        .isZero();
                assertThat(tockwork("list", "actions", db).out()).contains("mail");
            }
        }
    }

    static void execute(String url, String script) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(script);
        }
    }
}
