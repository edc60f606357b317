package dev.tockwork.bench.scenarios;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.Tockwork;
import dev.tockwork.bench.contestants.Payload;
import dev.tockwork.bench.harness.Node;
import dev.tockwork.bench.harness.Trial;
import dev.tockwork.spring.JobHandler;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** An MVC application with the starter and tockwork-web in a measured JVM. The instance is the driver's client of it. */
final class WebNode {
    static final String TYPE = "type-0";

    private static final String TOKEN = "the-token-of-the-benchmark";

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String api;

    @EnableAutoConfiguration
    static class Application {
        @JobHandler(TYPE)
        void handle(Payload payload) {}
    }

    WebNode(Node node) throws Exception {
        api = "http://127.0.0.1:" + (int) node.await("port") + "/tockwork/api/";
    }

    /** The measured JVM's half. It serves until that JVM exits. */
    static void serve(Trial trial, boolean runsJobs) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(trial.url());
        ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
                .bannerMode(Banner.Mode.OFF)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "logging.level.root=warn",
                        "tockwork.auto-start=false")
                .properties(
                        "tockwork.web.tokens[0].name=benchmark",
                        "tockwork.web.tokens[0].role=operator",
                        "tockwork.web.tokens[0].secret=" + TOKEN)
                .initializers(
                        (GenericApplicationContext beans) -> beans.registerBean(HikariDataSource.class, () -> pool))
                .run();
        if (runsJobs) {
            context.getBean(Tockwork.class).start();
        }
        Node.report("port", context.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
    }

    CompletableFuture<Void> get(String path) {
        return send(HttpRequest.newBuilder(URI.create(api + path)));
    }

    CompletableFuture<Void> post(String path, byte[] json) {
        return send(HttpRequest.newBuilder(URI.create(api + path))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(json)));
    }

    private CompletableFuture<Void> send(HttpRequest.Builder request) {
        return client.sendAsync(
                        request.header("Authorization", "Bearer " + TOKEN).build(),
                        HttpResponse.BodyHandlers.ofString())
                .thenAccept(response -> {
                    if (response.statusCode() != 200) {
                        throw new IllegalStateException(response + ": " + response.body());
                    }
                });
    }
}
