package dev.tockwork.server;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.RunInfo.Result.FAILED;
import static dev.tockwork.server.Endpoint.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tockwork.Job;
import dev.tockwork.JobType;
import dev.tockwork.RunInfo;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import dev.tockwork.server.work.AllowedHosts;
import dev.tockwork.server.work.ApiHttpJobs;
import dev.tockwork.server.work.IdempotencyKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpJobTest {
    private static final String RETRY = "retry: {times: 2, delay: 1ms}\n";

    @TempDir
    Path directory;

    private List<RunInfo> call(Endpoint endpoint, String keys) throws IOException {
        return FileNode.run(
                directory, keys.replace("URL", endpoint.url()), Map.of("KEY", "p\"ss/w+rd", "ID", "s3cr3t"));
    }

    @Test
    void sendsSecretsButNeverStoresThem() throws IOException {
        try (Endpoint echo = new Endpoint((request, exchange) ->
                reply(exchange, 200, request.path() + " " + request.header("Authorization") + " " + request.body()))) {
            List<RunInfo> runs = call(echo, """
                    http:
                      url: URL/a?id=${env:ID}
                      headers: {Authorization: "Bearer ${env:KEY}"}
                      body: {n: 1.50, ok: True, zip: 007, text: "é $${x}", key: "${env:KEY}", list: [null, "2"]}
                    """);

            Endpoint.Request request = echo.requests.get(0);
            assertThat(request.method() + " " + request.path()).isEqualTo("POST /a?id=s3cr3t");
            assertThat(request.header("Authorization")).isEqualTo("Bearer p\"ss/w+rd");
            assertThat(request.header("Content-Type")).isEqualTo("application/json");
            assertThat(request.body())
                    .isEqualTo(
                            "{\"n\":1.50,\"ok\":true,\"zip\":\"007\",\"text\":\"é ${x}\",\"key\":\"p\\\"ss/w+rd\",\"list\":[null,\"2\"]}");
            assertThat(runs.get(0).detail()).startsWith("{\"status\":200,\"body\":\"/a?id=*** Bearer *** ");
            assertThat(Files.readAllBytes(directory.resolve("jobs.db")))
                    .asString()
                    .contains("Bearer ***")
                    .doesNotContain("s3cr3t", "w+rd");
        }
    }

    @Test
    void aSecretThatSpoilsTheRequestStaysOutOfTheError() throws IOException {
        try (Endpoint endpoint = Endpoint.answering(200, "")) {
            assertThat(call(endpoint, "http: {url: 'URL/${env:KEY}'}").get(0).detail())
                    .contains("the URL is not valid")
                    .doesNotContain("w+rd");
        }
    }

    @Test
    void encodesASecretInAQueryAndMasksThePartsOfOne() throws IOException {
        try (Endpoint echo = new Endpoint((request, exchange) -> reply(
                exchange,
                404,
                "no " + request.path() + " for "
                        + request.header("Authorization").substring(7)))) {
            RunInfo run = FileNode.run(
                            directory,
                            "http: {url: '${env:HOOK}?key=${env:KEY}', headers: {Authorization: '${env:AUTH}'}}",
                            Map.of("HOOK", echo.url() + "/hooks/T0/private", "KEY", "a+b&c#d", "AUTH", "Bearer abc123"))
                    .get(0);

            assertThat(echo.requests.get(0).path()).isEqualTo("/hooks/T0/private?key=a%2Bb%26c%23d");
            assertThat(run.detail()).isEqualTo("HTTP 404 Not Found from 127.0.0.1\nno ***?key=*** for ***");
        }
    }

    @Test
    void aJobThatReplacesAnotherHasAKeyOfItsOwnWhoeverEnqueuesIt() {
        IdempotencyKeys dashboard = new IdempotencyKeys(type -> false);
        Job<Void> job = JobType.of("sync").job();

        assertThat(dashboard.enqueuing(job)).isEqualTo(job);
        assertThat(dashboard.enqueuing(job.replacing("k"))).isNotEqualTo(dashboard.enqueuing(job.replacing("k")));
    }

    @Test
    void aFiringKeepsItsKeyWhenItsScheduleHasGone() throws IOException {
        try (Endpoint endpoint = Endpoint.answering(404, "");
                FileNode node = FileNode.with(directory, "http: {url: " + endpoint.url() + "}", Map.of())) {
            node.tockwork
                    .schedules()
                    .put(Schedule.of(
                            "daily",
                            Timing.every(Duration.ofDays(1)),
                            JobType.of("job").job()));
            FileNode.patiently().until(() -> !node.tockwork.failed(0, 1).isEmpty());
            long id = node.tockwork.failed(0, 1).get(0).id();
            node.tockwork.schedules().delete("daily");
            node.tockwork.retry(id);
            node.finish(id);

            String key = endpoint.requests.get(0).header("Idempotency-Key");
            assertThat(endpoint.requests)
                    .extracting(request -> request.header("Idempotency-Key"))
                    .containsExactly(key, key);
        }
    }

    @Test
    void aStoredHttpJobCannotChooseAClient() {
        ApiHttpJobs jobs = new ApiHttpJobs(new AllowedHosts(List.of("api.test")));
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        jobs.read(Invocation.parse("{\"url\": \"http://api.test\", \"connectTimeout\": \"7ms\"}")))
                .withMessageContaining("connectTimeout");
    }

    @Test
    void keepsOneIdempotencyKeyForEachJob() throws IOException {
        try (Endpoint endpoint = Endpoint.answering(503, "");
                FileNode node = FileNode.with(directory, RETRY + "http: {url: " + endpoint.url() + "}", Map.of())) {
            node.finish(node.enqueue());
            node.finish(node.enqueue());

            List<String> keys = endpoint.requests.stream()
                    .map(request -> request.header("Idempotency-Key"))
                    .toList();
            assertThat(keys.subList(0, 3)).containsOnly(keys.get(0));
            assertThat(keys.subList(3, 6)).containsOnly(keys.get(3)).doesNotContain(keys.get(0));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "500, 2xx, 3, FAILED",
        "429, 2xx, 3, FAILED",
        "404, 2xx, 1, FAILED",
        "404, 400-404, 1, DONE",
        "200, 201, 3, FAILED"
    })
    void retriesWhatMayPass(int status, String success, int attempts, RunInfo.Result result) throws IOException {
        try (Endpoint endpoint = Endpoint.answering(status, "why")) {
            assertThat(call(endpoint, RETRY + "http: {url: URL, success: " + success + "}"))
                    .hasSize(attempts)
                    .allSatisfy(run -> {
                        assertThat(run.result()).isEqualTo(result);
                        assertThat(run.detail()).contains("" + status, "why");
                    });
        }
    }

    @Test
    void waitsAsLongAsRetryAfterSays() throws IOException {
        Instant date = Instant.now().plus(Duration.ofHours(2)).truncatedTo(ChronoUnit.SECONDS);
        try (Endpoint endpoint = new Endpoint((request, exchange) -> {
                    boolean first = request.header("Tockwork-Attempt").equals("1");
                    exchange.getResponseHeaders()
                            .add(
                                    "Retry-After",
                                    first
                                            ? "1"
                                            : DateTimeFormatter.RFC_1123_DATE_TIME.format(
                                                    date.atOffset(ZoneOffset.UTC)));
                    reply(exchange, 429, "");
                });
                FileNode node = FileNode.with(directory, RETRY + "http: {url: " + endpoint.url() + "}", Map.of())) {
            long id = node.enqueue();
            FileNode.patiently().until(() -> node.tockwork.history(id).size() == 2);

            assertThat(endpoint.requests.get(1).at())
                    .isAfter(endpoint.requests.get(0).at().plusMillis(999));
            assertThat(node.tockwork.find(id).orElseThrow().dueAt())
                    .isBetween(date.minusMillis(1), date.plusSeconds(120));
        }
    }

    @Test
    void capsALongResponse() throws IOException {
        try (Endpoint endpoint = Endpoint.answering(200, "start" + "\"".repeat(1_000_000))) {
            RunInfo run = call(endpoint, "http: {url: URL}").get(0);

            assertThat(run.result()).isEqualTo(DONE);
            assertThat(Invocation.parse(run.detail()).get("body").asText())
                    .startsWith("start")
                    .endsWith("[995909 bytes left out]");
        }
    }

    @Test
    void theTimeoutCoversABodyThatNeverEnds() throws IOException {
        try (Endpoint endpoint = new Endpoint((request, exchange) -> {
            reply(exchange, 200, "so far");
            exchange.getResponseBody().flush();
            Thread.sleep(Long.MAX_VALUE);
        })) {
            assertThat(call(endpoint, "http: {url: URL, timeout: 1s}").get(0).detail())
                    .startsWith("No complete answer within 1s");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "false, /here, 1, not followed",
        "true, /here, 2, arrived",
        "true, OTHER, 1, same server",
        "true, /, 6, only 5"
    })
    void followsRedirectsOnlyIfToldAndNeverToAnotherServer(boolean follow, String location, int requests, String detail)
            throws IOException {
        try (Endpoint other = Endpoint.answering(200, "");
                Endpoint endpoint = new Endpoint((request, exchange) -> {
                    exchange.getResponseHeaders().add("Location", location.replace("OTHER", other.url()));
                    reply(exchange, request.path().equals("/here") ? 200 : 307, "arrived");
                })) {
            RunInfo run = call(endpoint, "http: {url: URL, body: text" + (follow ? ", followRedirects: true}" : "}"))
                    .get(0);

            assertThat(run.result()).isEqualTo(requests == 2 ? DONE : FAILED);
            assertThat(run.detail()).contains(detail);
            assertThat(endpoint.requests)
                    .hasSize(requests)
                    .allMatch(request -> request.body().equals("text"));
            assertThat(other.requests).isEmpty();
        }
    }

    @Test
    void aStoredHttpJobReachesOnlyAllowedHostsAndNoSecret() throws IOException {
        try (Endpoint allowed = Endpoint.answering(200, "");
                Endpoint other = Endpoint.answering(200, "");
                FileNode node = new FileNode(
                        directory,
                        "jobs: []",
                        Map.of(),
                        builder -> builder.handle(
                                ApiHttpJobs.TYPE, new ApiHttpJobs(new AllowedHosts(List.of(allowed.host())))))) {
            for (String url : List.of(
                    other.url(),
                    "http://" + allowed.host() + "@" + other.host(),
                    other.url() + "#@" + allowed.host())) {
                assertThat(post(node, url).detail()).startsWith("Refused: ");
            }
            assertThat(other.requests).isEmpty();
            assertThat(post(node, allowed.url()).result()).isEqualTo(DONE);
            assertThat(allowed.requests).extracting(Endpoint.Request::body).containsExactly("${env:PATH}");
        }
    }

    private static RunInfo post(FileNode node, String url) {
        var payload = Invocation.parse("{\"url\": \"" + url + "\", \"body\": \"${env:PATH}\"}");
        return node.finish(node.tockwork.enqueue(ApiHttpJobs.TYPE.with(payload)).id())
                .get(0);
    }

    /** Reading a payload makes no call. */
    @Test
    void matchesWholeNamesAndPorts() {
        ApiHttpJobs jobs = new ApiHttpJobs(new AllowedHosts(List.of("API.test", "*.hooks.test:8443")));
        for (String url : List.of("https://api.TEST/x", "http://api.test:80", "https://a.b.hooks.test:8443")) {
            assertThat(jobs.read(Invocation.parse("{\"url\": \"" + url + "\"}")).describe())
                    .isEqualTo("GET " + url);
        }
        for (String url : List.of(
                "http://api.test:81", "http://xapi.test", "http://api.test.x.test", "https://xhooks.test:8443")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> jobs.read(Invocation.parse("{\"url\": \"" + url + "\"}")))
                    .withMessageContaining("--allow-host");
        }
    }
}
