package dev.tockwork.examples.messages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tockwork.testing.Postgres;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Each test starts with two live replicas. The order only spares the start of a replacement after the last. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class TwoReplicasTest {
    private final String url = Postgres.shared().newDatabase();
    private final JdbcTemplate sql = new JdbcTemplate(new DriverManagerDataSource(url));
    private final Map<String, Replica> live = new HashMap<>();
    private final List<Replica> started = new ArrayList<>();
    private Gateway gateway;

    @BeforeAll
    void createTheTables() throws IOException {
        gateway = new Gateway();
        // A second Liquibase would wait 10 seconds for the first one's lock.
        startReplica().process().awaitLine("Successfully released change log lock");
    }

    @BeforeEach
    void haveTwoReplicas() {
        gateway.answer(200);
        while (live.size() < 2) {
            startReplica();
        }
        live.values().forEach(replica -> replica.process().awaitLine("Started MessageService"));
        eventually().until(() -> column("SELECT name FROM tockwork_nodes").containsAll(live.keySet()));
    }

    @AfterAll
    void stopAll() {
        started.forEach(replica -> replica.process().close());
        gateway.close();
    }

    @Test
    @Order(1)
    void eachFiringRunsOnce() {
        int before = purgeFirings().size();
        gateway.answer(503);
        List<Long> ids = List.of(any().post("EMAIL"), any().post("TEXT"));
        ids.forEach(id -> awaitState(id, "failed"));
        gateway.answer(200);
        ids.forEach(id -> awaitState(id, "sent"));

        sql.update("UPDATE messages SET tried_at = now() - interval '31 days' WHERE id = ?", ids.get(0));
        eventually().until(() -> column("SELECT channel FROM messages").equals(List.of("TEXT")));

        eventually().until(() -> purgeFirings().size() >= before + 5);
        assertThat(purgeFirings()).doesNotHaveDuplicates();
        assertThat(column("""
                        SELECT schedule || ' ' || scheduled_at FROM tockwork_runs
                        WHERE schedule IS NOT NULL AND result = 'done'""")).doesNotHaveDuplicates().hasSizeGreaterThan(5);
    }

    @Test
    @Order(2)
    void aMonoThatNeverEndsShowsInEveryReplicasGaugesAndIsTimedOut() {
        gateway.hold();
        long id = failedMessage("EMAIL");
        for (Replica replica : live.values()) {
            eventually().until(() -> replica.gauge("tockwork_jobs_running_age_seconds{type=\"resend-emails\"") > 2);
        }
        eventually().until(() -> any().gauge("tockwork_schedule_failures{schedule=\"resend-emails\"") >= 1);
        assertThat(column("SELECT detail FROM tockwork_runs WHERE type = 'resend-emails' AND result = 'failed'"))
                .isNotEmpty()
                .allMatch(detail -> detail.contains("Timed out"));

        gateway.answer(200);
        awaitState(id, "sent");
    }

    @Test
    @Order(3)
    void killingAReplicaMidJobMovesTheJobToTheOther() {
        gateway.hold();
        long id = failedMessage("TEXT");
        eventually().until(() -> gateway.requests.contains(id));
        long job = sql.queryForObject("SELECT id FROM tockwork_jobs WHERE type = 'resend-texts'", Long.class);
        String victim = ownerOf("resend-texts");

        live.remove(victim).process().kill();
        gateway.answer(200);

        String survivor = live.keySet().iterator().next();
        eventually()
                .untilAsserted(() -> assertThat(column("SELECT result || ' ' || node FROM tockwork_runs WHERE job_id = "
                                + job + " ORDER BY id"))
                        .containsExactly("lost " + victim, "done " + survivor));
        awaitState(id, "sent");
    }

    @Test
    @Order(4)
    void sigtermLosesNothingAndRepeatsNothing() {
        CompletableFuture<Integer> answer = gateway.hold();
        // More than both replicas run at once, so that some are running and some are waiting.
        List<Long> ids = Stream.generate(() -> any().post("EMAIL")).limit(80).toList();
        eventually().until(() -> ids.stream().filter(gateway.requests::contains).count() > 40);
        String name = ownerOf("send-message");
        Replica leaving = live.remove(name);

        leaving.process().terminate();
        leaving.process().awaitLine("Graceful shutdown complete");
        answer.complete(200);
        leaving.process().awaitExit();

        ids.forEach(id -> awaitState(id, "sent"));
        assertThat(ids).allMatch(id -> Collections.frequency(gateway.requests, id) == 1);
        assertThat(column("SELECT DISTINCT result FROM tockwork_runs WHERE type = 'send-message' AND node = '" + name
                        + "'"))
                .containsExactly("done");
        assertThat(purgeFirings()).doesNotHaveDuplicates();
    }

    private Replica startReplica() {
        String name = "replica-" + (started.size() + 1);
        Replica replica = Replica.start(name, url, gateway);
        live.put(name, replica);
        started.add(replica);
        return replica;
    }

    private Replica any() {
        return live.values().iterator().next();
    }

    /** From the handlers' own logs, which would also show a run whose outcome was never stored. */
    private List<String> purgeFirings() {
        return live.values().stream()
                .flatMap(replica -> replica.process().output().stream())
                .filter(line -> line.contains("for the firing of"))
                .map(line -> line.substring(line.lastIndexOf(' ')))
                .toList();
    }

    private long failedMessage(String channel) {
        return sql.queryForObject(
                "INSERT INTO messages (channel, recipient, body, state) VALUES (?, 'ada', 'Hi', 'failed') RETURNING id",
                Long.class,
                channel);
    }

    private String ownerOf(String type) {
        return sql.queryForObject(
                "SELECT min(name) FROM tockwork_jobs JOIN tockwork_nodes n ON n.id = owner WHERE type = ?",
                String.class,
                type);
    }

    private void awaitState(long id, String state) {
        eventually()
                .until(() ->
                        column("SELECT state FROM messages WHERE id = " + id).contains(state));
    }

    private List<String> column(String query) {
        return sql.queryForList(query, String.class);
    }

    private static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(60)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(100));
    }
}
