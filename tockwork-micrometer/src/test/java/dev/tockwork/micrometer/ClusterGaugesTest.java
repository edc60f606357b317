package dev.tockwork.micrometer;

import static dev.tockwork.micrometer.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.Retry;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import dev.tockwork.Tockwork;
import dev.tockwork.jdbc.JdbcStore;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterGaugesTest {
    private static final JobType<Void> REPORT = JobType.of("report");
    private static final Duration OFTEN = Duration.ofMillis(20);

    @RegisterExtension
    final Rig rig = new Rig();

    @TempDir
    Path folder;

    private final MockClock clock = new MockClock();
    private final MeterRegistry registry = new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock);
    private final TockworkMetrics metrics = new TockworkMetrics(registry, OFTEN);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anotherNodeShowsAHungJob(boolean postgres) {
        DataSource database = postgres ? Rig.postgres() : Rig.sqlite(folder);
        CompletableFuture<Outcome> release = new CompletableFuture<>();
        JobType<Void> hanging = REPORT.timeout(Duration.ofMillis(100));
        // Unlike get(), join() ignores the interrupt that the timeout brings.
        Tockwork stuck = rig.start(database, node -> node.handle(hanging, (none, run) -> release.join()));
        watch(rig.start(database, node -> node));

        stuck.enqueue(REPORT.job());

        eventually(() -> assertThat(gauge("tockwork.jobs.running.age")).isBetween(0.5, 10.0));
        assertThat(gauge("tockwork.jobs.running")).isEqualTo(1);
        assertThat(gauge("tockwork.jobs.due")).isZero();
        assertThat(gauge("tockwork.node.running")).isZero();
        release.complete(Outcome.done());
        eventually(() -> assertThat(gauge("tockwork.jobs.running")).isZero());
        assertThat(gauge("tockwork.jobs.running.age")).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theBacklogIsUnhandledUntilANodeTakesItOn(boolean postgres) {
        DataSource database = postgres ? Rig.postgres() : Rig.sqlite(folder);
        Tockwork client = watch(client(database));
        client.enqueue(REPORT.job().at(Instant.now().minusSeconds(600)));
        client.enqueue(REPORT.job().priority(5));
        client.enqueue(REPORT.job().after(Duration.ofHours(1)));

        eventually(() -> assertThat(gauge("tockwork.jobs.due")).isEqualTo(2));
        assertThat(gauge("tockwork.jobs.due.age")).isBetween(600.0, 660.0);
        assertThat(gauge("tockwork.jobs.unhandled")).isEqualTo(1);

        rig.start(database, node -> node.handle(REPORT, (none, run) -> Outcome.giveUp("No printer")));
        eventually(() -> assertThat(gauge("tockwork.jobs.failed")).isEqualTo(2));
        assertThat(gauge("tockwork.jobs.unhandled")).isZero();
        assertThat(gauge("tockwork.jobs.capped")).isZero();
    }

    @Test
    void aScheduleHasGaugesForAsLongAsItExists() {
        Tockwork node = watch(rig.start(
                Rig.sqlite(folder),
                setup -> setup.handle(REPORT.retry(Retry.none()), (none, run) -> Outcome.giveUp("No printer"))));
        node.schedules()
                .put(Schedule.of("often", Timing.every(Duration.ofSeconds(1)), REPORT.job())
                        .maxFirings(1));

        eventually(() -> assertThat(registry.get("tockwork.schedule.failures")
                        .tags("schedule", "often", "state", "finished")
                        .gauge()
                        .value())
                .isEqualTo(1));
        assertThat(gauge("tockwork.schedule.success.age")).isPositive();

        node.schedules().delete("often");
        eventually(() ->
                assertThat(registry.find("tockwork.schedule.failures").gauges()).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOutageTurnsTheGaugesToNanAndHoldsUpNoScrape(boolean silent) throws Exception {
        DataSource real = Rig.sqlite(folder);
        AtomicReference<Callable<?>> connect = new AtomicReference<>(real::getConnection);
        Tockwork client = watch(client((DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {DataSource.class},
                (proxy, method, arguments) -> connect.get().call())));
        client.enqueue(REPORT.job());
        eventually(() -> assertThat(gauge("tockwork.jobs.due")).isEqualTo(1));

        CountDownLatch noticed = new CountDownLatch(1);
        CountDownLatch over = new CountDownLatch(silent ? 1 : 0);
        connect.set(() -> {
            noticed.countDown();
            over.await();
            throw new SQLException("Connection refused", "08001");
        });
        noticed.await();
        assertThat(gauge("tockwork.jobs.due")).isEqualTo(1);
        clock.add(Duration.ofSeconds(3));
        assertThat(gauge("tockwork.jobs.due")).isNaN();
        assertThat(gauge("tockwork.statistics.truncated")).isNaN();
        assertThat(gauge("tockwork.statistics.age")).isEqualTo(3);

        connect.set(real::getConnection);
        over.countDown();
        eventually(() -> assertThat(gauge("tockwork.jobs.due")).isEqualTo(1));
        assertThat(gauge("tockwork.statistics.age")).isZero();
    }

    @Test
    void closingRemovesTheGauges() {
        Tockwork client = watch(client(Rig.sqlite(folder)));
        client.enqueue(REPORT.job());
        eventually(() -> assertThat(gauge("tockwork.jobs.due")).isEqualTo(1));
        assertThatThrownBy(() -> metrics.bind(client)).hasMessageContaining("already bound");

        metrics.close();

        assertThat(registry.getMeters()).isEmpty();
    }

    @Test
    void anIntervalOfZeroIsRefused() {
        assertThatThrownBy(() -> new TockworkMetrics(registry, Duration.ZERO))
                .hasMessage("refresh must be from 1 ms to a day, but is PT0S");
    }

    private Tockwork client(DataSource database) {
        return rig.own(Tockwork.builder(JdbcStore.of(database)).build());
    }

    private Tockwork watch(Tockwork tockwork) {
        rig.own(metrics).bind(tockwork);
        return tockwork;
    }

    private double gauge(String name) {
        return registry.get(name).gauge().value();
    }
}
