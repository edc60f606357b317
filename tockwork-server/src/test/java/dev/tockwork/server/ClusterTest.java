package dev.tockwork.server;

import static dev.tockwork.server.FileNode.patiently;
import static dev.tockwork.server.Invocation.tockwork;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tockwork.server.Endpoint.Request;
import dev.tockwork.testing.Postgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ClusterTest {
    private static final String JOBS = """
            defaults: {directory: .}
            jobs:
              - {name: call, every: 250ms, overlap: queue, missed: run-all, missedLimit: 1h, http: {url: "%s"}}
              - {name: on-a, cron: "@yearly", tag: a, command: "echo $$ > a; exec sleep 300"}
              - {name: on-b, cron: "@yearly", tag: b, command: "echo $$ > b; exec sleep 300"}
            """;

    @TempDir
    Path directory;

    @Test
    void twoServersCallOncePerFiringAndCarryOnThroughAKill() throws Exception {
        String db = "--db=" + Postgres.shared().newDatabase();
        AtomicBoolean holdNext = new AtomicBoolean();
        AtomicReference<Request> held = new AtomicReference<>();
        try (Endpoint endpoint = new Endpoint((request, exchange) -> {
            if (holdNext.getAndSet(false)) {
                held.set(request);
                Thread.sleep(Long.MAX_VALUE);
            }
            Endpoint.reply(exchange, 200, "");
        })) {
            Path file = Files.writeString(directory.resolve("jobs.yaml"), JOBS.formatted(endpoint.url()));
            try (ServerProcess a = new ServerProcess(directory, file, db, "--node-name=a", "--tag=a");
                    ServerProcess b = new ServerProcess(directory, file, db, "--node-name=b", "--tag=b")) {
                a.link();
                b.link();
                tockwork("run", "on-a", db);
                tockwork("run", "on-b", db);
                awaitCalls(endpoint, 12);
                patiently()
                        .until(() -> Stream.of("a", "b")
                                .allMatch(
                                        name -> directory.resolve(name).toFile().length() > 0));

                // Kill the server that is in the middle of a call.
                holdNext.set(true);
                patiently().until(() -> held.get() != null);
                JsonNode claimed = tockwork("list", "jobs", "--type=call", "--state=claimed", "--json", db)
                        .json();
                String victim = claimed.at("/0/node").asText();
                assertThat(victim).isIn("a", "b");
                (victim.equals("a") ? a : b).jvm.kill();
                Instant killed = Instant.now();

                patiently()
                        .until(() -> endpoint.requests.stream()
                                .anyMatch(call -> firing(call).isAfter(killed.plusSeconds(2))));
                patiently().until(() -> !CommandJobTest.runs(Files.readString(directory.resolve(victim))));
                assertThat(CommandJobTest.runs(Files.readString(directory.resolve(victim.equals("a") ? "b" : "a"))))
                        .isTrue();
                assertOncePerFiringBut(held.get(), List.copyOf(endpoint.requests));
            }
        }
    }

    private static void awaitCalls(Endpoint endpoint, int more) {
        int wanted = endpoint.requests.size() + more;
        patiently().until(() -> endpoint.requests.size() >= wanted);
    }

    private static Instant firing(Request call) {
        return Instant.parse(call.header("Tockwork-Scheduled-At"));
    }

    private static void assertOncePerFiringBut(Request cutOff, List<Request> calls) {
        TreeMap<Instant, List<String>> keys = calls.stream()
                .collect(groupingBy(
                        ClusterTest::firing,
                        TreeMap::new,
                        Collectors.mapping(call -> call.header("Idempotency-Key"), Collectors.toList())));

        assertThat(keys.keySet())
                .as("no firing is left out")
                .containsExactlyElementsOf(Stream.iterate(keys.firstKey(), time -> time.plusMillis(250))
                        .limit(keys.size())
                        .toList());
        String key = cutOff.header("Idempotency-Key");
        assertThat(keys.remove(firing(cutOff)))
                .as("the call that was cut off is made again")
                .containsExactly(key, key);
        assertThat(keys.values())
                .allMatch(once -> once.size() == 1)
                .doesNotHaveDuplicates()
                .doesNotContain(List.of(key));
    }
}
