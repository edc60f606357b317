package dev.tockwork.server;

import static dev.tockwork.server.FileNode.patiently;
import static dev.tockwork.server.Invocation.parse;
import static dev.tockwork.server.Invocation.tockwork;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.RunInfo;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ServerTest {
    @TempDir
    Path directory;

    /** One process for all of it, because starting one is what takes the time. */
    @Test
    void servesSafelyAndDrainsAtSigterm() throws Exception {
        String yaml = """
                defaults: {directory: .}
                jobs:
                  - {name: tick, every: 1s, command: [date]}
                  - {name: once, manual: true, atMostOnce: true, http: {url: "URL"}}
                  - {name: long, manual: true, command: "touch started; until [ -e finish ]; do sleep 0.1; done"}
                """;
        String db = "--db=jdbc:sqlite:" + directory.resolve("jobs.db");
        try (Endpoint allowed = Endpoint.answering(200, "");
                Endpoint other = Endpoint.answering(200, "");
                Endpoint hangingUp = new Endpoint((request, exchange) -> {});
                ServerProcess server = new ServerProcess(
                        directory,
                        Files.writeString(directory.resolve("jobs.yaml"), yaml.replace("URL", hangingUp.url())),
                        db,
                        "--grace=2m",
                        "--allow-host=" + allowed.host())) {
            server.jvm.awaitLine("tick: done");
            needsATokenForAllButProbes(server);
            takesNoCommandsAndOnlyAllowedHosts(server, allowed, other);

            tockwork("run", "once", db);
            server.jvm.awaitLine("(once) failed, and was its last");
            assertThat(hangingUp.requests).as("a GET that got no answer").hasSize(1);

            long id = tockwork("run", "long", db, "--json").json().get("id").asLong();
            patiently().until(() -> Files.exists(directory.resolve("started")));
            server.jvm.terminate();
            patiently().until(() -> refusesConnections(server));
            assertThat(server.jvm.isAlive()).isTrue();
            Files.createFile(directory.resolve("finish"));

            assertThat(server.jvm.awaitExit()).isEqualTo(143);
            assertThat(tockwork("show", id, db, "--json").json().findValuesAsText("result"))
                    .containsExactly("done");
            assertThat(tockwork("list", "nodes", db).out()).isEqualTo("No nodes.\n");
            assertThat(String.join("\n", server.jvm.output()))
                    .doesNotContain(server.token("alice"), "\tat org.springframework", "DEBUG");
        }
    }

    private static boolean refusesConnections(ServerProcess server) throws InterruptedException {
        try {
            return server.get(null, "/readyz").statusCode() == 503;
        } catch (IOException closed) {
            return true;
        }
    }

    private void needsATokenForAllButProbes(ServerProcess server) throws Exception {
        assertThat(server.link().getHost()).isEqualTo("127.0.0.1");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory.resolve("alice.token"))))
                .isEqualTo("rw-------");
        for (String open : new String[] {"/", "/livez", "/readyz"}) {
            assertThat(server.get(null, open).statusCode()).as(open).isEqualTo(200);
        }
        for (String closed : new String[] {"/api/schedules", "/actuator/prometheus", "/actuator"}) {
            assertThat(server.get(null, closed).statusCode()).as(closed).isEqualTo(401);
        }
        assertThat(server.get("bob", "/actuator/prometheus").body()).contains("tockwork_runs_total{", "type=\"tick\"");
        assertThat(server.send("bob", "POST", "/api/schedules/tick/pause", "").statusCode())
                .isEqualTo(403);
        assertThat(server.send("alice", "POST", "/api/schedules/tick/pause", "").statusCode())
                .isEqualTo(200);
        assertThat(parse(server.get("bob", "/api/actions").body()).findValuesAsText("who"))
                .containsExactly("alice");
    }

    private static void takesNoCommandsAndOnlyAllowedHosts(ServerProcess server, Endpoint allowed, Endpoint other)
            throws Exception {
        assertThat(enqueue(server, "tick", "{\"command\": \"id\"}").statusCode())
                .isEqualTo(403);
        assertThat(server.send("alice", "DELETE", "/api/schedules/tick", "").statusCode())
                .isEqualTo(403);
        assertThat(enqueue(server, "tockwork.http", "{\"url\": \"" + other.url() + "\"}")
                        .body())
                .contains("--allow-host");
        assertThat(enqueue(server, "tockwork.http", "{\"url\": \"" + allowed.url() + "\"}")
                        .statusCode())
                .isBetween(200, 202);
        patiently().until(() -> allowed.requests.size() == 1);
        assertThat(other.requests).isEmpty();
    }

    private static HttpResponse<String> enqueue(ServerProcess server, String type, String payload) throws Exception {
        return server.send("alice", "POST", "/api/jobs", "{\"type\": \"" + type + "\", \"payload\": " + payload + "}");
    }

    @Test
    void withoutAFileItOnlyShowsTheJobsOfOthers() throws Exception {
        Files.writeString(directory.resolve("alice.token"), "a-token-of-her-own-choice\r\n");
        try (Endpoint endpoint = Endpoint.answering(200, "");
                FileNode application = FileNode.with(directory, "command: 'true'", Map.of());
                ServerProcess server = new ServerProcess(directory, "--db=" + application.url)) {
            long id =
                    parse(enqueue(server, "job", "null").body()).findValue("id").asLong();

            assertThat(application.finish(id)).extracting(RunInfo::result).containsExactly(RunInfo.Result.DONE);
            assertThat(server.token("alice")).isEqualTo("a-token-of-her-own-choice");
            assertThat(tockwork("list", "nodes", "--json", "--db=" + application.url)
                            .json())
                    .hasSize(1);
            assertThat(enqueue(server, "tockwork.http", "{\"url\": \"" + endpoint.url() + "\"}")
                            .statusCode())
                    .isEqualTo(403);
            assertThat(tockwork("serve", "--port=" + server.link().getPort()).err())
                    .contains("Cannot listen on 127.0.0.1:");
        }
    }
}
