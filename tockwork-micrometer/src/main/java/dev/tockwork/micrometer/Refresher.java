package dev.tockwork.micrometer;

import dev.tockwork.AsyncClient;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Reads the statistics again and again, one reading at a time, so that an outage piles nothing up. */
final class Refresher {
    private static final Logger LOG = LoggerFactory.getLogger(Refresher.class);

    private final AsyncClient client;
    private final ClusterGauges gauges;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "tockwork-metrics");
        thread.setDaemon(true);
        return thread;
    });
    private boolean failing;

    Refresher(AsyncClient client, ClusterGauges gauges, Duration interval) {
        this.client = client;
        this.gauges = gauges;
        timer.scheduleWithFixedDelay(this::refresh, 0, interval.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void refresh() {
        try {
            long askedNanos = gauges.nanos();
            gauges.show(client.statistics().toCompletableFuture().get(), askedNanos);
            failing = false;
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | RuntimeException e) {
            LOG.atLevel(failing ? Level.DEBUG : Level.WARN).setCause(e).log("Cannot refresh the cluster's gauges");
            failing = true;
        }
    }

    void stop() {
        timer.shutdownNow();
    }
}
