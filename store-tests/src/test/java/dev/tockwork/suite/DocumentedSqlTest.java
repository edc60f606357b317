package dev.tockwork.suite;

import static dev.tockwork.Operations.await;
import static dev.tockwork.suite.fixture.Database.Kind.MARIADB;
import static dev.tockwork.suite.fixture.Database.Kind.MYSQL;
import static dev.tockwork.suite.fixture.Database.Kind.POSTGRES;
import static dev.tockwork.suite.fixture.Database.Kind.SQLITE;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Client;
import dev.tockwork.Enqueued;
import dev.tockwork.JobFilter;
import dev.tockwork.JobSummary;
import dev.tockwork.JobType;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import dev.tockwork.Tockwork;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Database;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the statements in docs/operations.md as they are written there. */
class DocumentedSqlTest {

    private static final JobType<Invoice> SEND = JobType.of("send-invoice", Invoice.class);

    record Invoice(long id) {}

    @StoreTest(on = {POSTGRES, SQLITE})
    void anInsertCanKeepTheHolderOfItsKey(Cluster cluster) {
        long holder = cluster.enqueue(TEXT.with("first").key("k"));

        cluster.database()
                .execute(
                        "INSERT INTO tockwork_jobs (type, key) VALUES ('text', 'k'), ('text', 'free') ON CONFLICT DO NOTHING");

        assertThat(cluster.client().find(TEXT, "k").orElseThrow().id()).isEqualTo(holder);
        assertThat(cluster.client().find(TEXT, "free").orElseThrow().payload()).isEqualTo("null");
    }

    @StoreTest
    void theInsertsEnqueueAndTheViewsShowWhatHappened(Cluster cluster) throws IOException {
        Database database = cluster.database();
        List<String> statements = statements("sql");
        Instant before = Instant.now().minusSeconds(1);
        Recorder<Invoice> handler = new Recorder<>();
        Tockwork tockwork =
                cluster.node().named("worker").handle(SEND, handler).start().tockwork();
        tockwork.schedules()
                .put(Schedule.of("nightly", Timing.every(LONG), TEXT.with("")).start(FUTURE));
        await(tockwork.operations().as("alice").pauseSchedule("nightly"));

        statements.stream().filter(sql -> sql.startsWith("INSERT")).forEach(database::execute);

        assertThat(handler.await(1).get(0).payload()).isEqualTo(new Invoice(42));
        cluster.awaitJobsLeft(1);
        JobSummary later = await(tockwork.operations().jobs(JobFilter.all(), null, 1))
                .items()
                .get(0);
        assertThat(later)
                .extracting(JobSummary::dueAt, JobSummary::priority, JobSummary::exclusion)
                .containsExactly(Instant.parse("2100-01-01T12:00:00Z"), 10, "customer-7");
        assertThat(later.createdAt()).isBetween(before, Instant.now());
        assertThat(statements.stream().filter(sql -> sql.startsWith("SELECT")).map(database::column))
                .containsExactly(
                        List.of("send-invoice"), List.of("send-invoice"), List.of("nightly"), List.of("worker"));
        assertThat(database.column("SELECT paused_by FROM tockwork_schedule_view"))
                .containsExactly("alice");
        assertThat(database.column("SELECT due_at FROM tockwork_job_view").get(0))
                .startsWith("2100-01-0");
    }

    @StoreTest(on = {MYSQL, MARIADB})
    void twoInsertsMakeAJobThatHoldsItsKey(Cluster cluster) throws IOException {
        Client client = cluster.client();

        statements("mysql").forEach(cluster.database()::execute);

        assertThat(client.enqueue(SEND.with(new Invoice(1)).key("invoice-42")).status())
                .isEqualTo(Enqueued.Status.KEPT);
        assertThat(client.find(SEND, "invoice-42").orElseThrow().payload()).isEqualTo("{\"id\": 42}");
    }

    private static List<String> statements(String language) throws IOException {
        return Pattern.compile("```" + language + "\\R(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../docs/operations.md")))
                .results()
                .flatMap(block -> Stream.of(block.group(1).split(";\\R")))
                .toList();
    }
}
