package dev.tockwork.examples.messages;

import dev.tockwork.testing.ChildJvm;
import java.util.Objects;
import org.springframework.http.MediaType;
import org.springframework.web.reactive.function.client.WebClient;

/** The service in a process of its own, with its schedules sped up to once a second. */
record Replica(ChildJvm process) {
    static Replica start(String name, String jdbcUrl, Gateway gateway) {
        return new Replica(ChildJvm.start(
                MessageService.class,
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--messages.database=" + jdbcUrl.replaceAll("jdbc:postgresql://|\\?.*", ""),
                "--messages.gateway=" + gateway.url(),
                "--messages.emails.cron=* * * * * *",
                "--messages.emails.timeout=4s",
                "--messages.texts.cron=* * * * * *",
                "--messages.purge.cron=* * * * * *",
                "--tockwork.node-name=" + name,
                "--tockwork.metrics.refresh=200ms"));
    }

    private WebClient http() {
        String port = process.awaitLine("Netty started on port").replaceAll(".* port (\\d+).*", "$1");
        return WebClient.create("http://127.0.0.1:" + port);
    }

    long post(String channel) {
        return Objects.requireNonNull(http().post()
                .uri("/messages")
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue("{\"channel\": \"" + channel + "\", \"recipient\": \"ada\", \"body\": \"Hello\"}")
                .retrieve()
                .bodyToMono(Long.class)
                .block());
    }

    /** The scraped value of the series that starts with this text, or NaN. */
    double gauge(String series) {
        return http().get()
                .uri("/actuator/prometheus")
                .retrieve()
                .bodyToMono(String.class)
                .block()
                .lines()
                .filter(line -> line.startsWith(series))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .findFirst()
                .orElse(Double.NaN);
    }
}
