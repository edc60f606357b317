package dev.tockwork.micrometer;

import static dev.tockwork.micrometer.Rig.eventually;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.Retry;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import dev.tockwork.Tockwork;
import dev.tockwork.test.TockworkExtension;
import dev.tockwork.test.TockworkTestKit;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TockworkExtension.class)
class RunMetersTest {
    private static final JobType<Void> REPORT = JobType.of("report");
    private static final Path DOCS = Path.of("../docs");

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final TockworkMetrics metrics = new TockworkMetrics(registry);

    @AfterEach
    void closeMetrics() {
        metrics.close();
    }

    @Test
    void runsAreCountedByResult(TockworkTestKit kit) {
        kit.start(node -> node.listener(metrics).handle(REPORT, (none, run) -> {
                    if (run.attempt() <= 2) {
                        throw new IOException("No paper");
                    }
                    return run.token() == 3 ? Outcome.snooze(ofSeconds(1)) : Outcome.done();
                }))
                .enqueue(REPORT.job());

        kit.advance(Duration.ofHours(1));

        assertThat(List.of("failed", "snoozed", "done", "interrupted", "cancelled"))
                .map(this::runs)
                .containsExactly(2.0, 1.0, 1.0, 0.0, 0.0);
    }

    @Test
    void aLateRunThatHangsIsTimedAndShownUntilItReturns(TockworkTestKit kit) {
        CompletableFuture<Outcome> gate = new CompletableFuture<>();
        JobType<Void> hanging = REPORT.timeout(ofSeconds(60)).retry(Retry.none());
        Tockwork tockwork = kit.patience(Duration.ofMillis(100))
                .start(node -> node.listener(metrics).handle(hanging, (none, run) -> gate.join()));
        metrics.bind(tockwork);
        tockwork.enqueue(REPORT.job().at(kit.clock().instant().minusSeconds(7)));

        kit.runDue();
        assertThat(timer("tockwork.run.lateness").totalTime(SECONDS)).isEqualTo(7);
        assertThat(nodeGauges()).containsExactly(1.0, 0.0, 0.0);

        kit.advance(Duration.ofHours(1));
        assertThat(timer("tockwork.run.duration").totalTime(SECONDS)).isEqualTo(70);
        assertThat(nodeGauges()).containsExactly(0.0, 1.0, 0.0);

        gate.complete(Outcome.done());
        kit.patience(ofSeconds(30)).runDue();
        assertThat(nodeGauges()).containsExactly(0.0, 0.0, 0.0);
        assertThat(List.of(runs("failed"), runs("done"))).containsExactly(1.0, 0.0);
    }

    @Test
    void theAlertRulesAndTheManualNameWhatIsExported(TockworkTestKit kit) throws IOException {
        Tockwork tockwork = kit.start(node -> node.listener(metrics)
                .handle(REPORT, (none, run) -> Outcome.done())
                .schedule(Schedule.of("often", Timing.every(ofSeconds(10)), REPORT.job())));
        kit.advance(ofSeconds(10));
        metrics.bind(tockwork);
        eventually(() -> assertThat(registry.scrape()).contains("tockwork_statistics_truncated 0"));
        String scrape = registry.scrape();
        String rules = Files.readString(DOCS.resolve("prometheus-alerts.yml")).replaceAll("(?m)^ *#.*", "");

        assertThat(matches("tockwork_\\w+", rules)).isNotEmpty().isSubsetOf(matches("(?m)^tockwork_\\w+", scrape));
        assertThat(matches("\\w+=\"\\w+\"", rules)).isNotEmpty().isSubsetOf(matches("\\w+=\"\\w+\"", scrape));
        assertThat(matches("(?m)(?<=^\\| `)tockwork\\.[\\w.]+", Files.readString(DOCS.resolve("observability.md"))))
                .hasSameElementsAs(registry.getMeters().stream()
                        .map(meter -> meter.getId().getName())
                        .toList());
    }

    private static List<String> matches(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private double runs(String result) {
        return registry.get("tockwork.runs")
                .tags("type", "report", "result", result)
                .counter()
                .count();
    }

    private Timer timer(String name) {
        return registry.get(name).tag("type", "report").timer();
    }

    private List<Double> nodeGauges() {
        return List.of("running", "hung", "stalled").stream()
                .map(name -> registry.get("tockwork.node." + name).gauge().value())
                .toList();
    }
}
