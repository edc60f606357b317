package dev.tockwork.web.browser;

import dev.tockwork.Calendar;
import dev.tockwork.Cron;
import dev.tockwork.Job;
import dev.tockwork.JobType;
import dev.tockwork.Limit;
import dev.tockwork.Operations;
import dev.tockwork.Outcome;
import dev.tockwork.RawJson;
import dev.tockwork.Retry;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import dev.tockwork.Tockwork;
import dev.tockwork.Workflow;
import dev.tockwork.web.App;
import java.net.SocketTimeoutException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** A node with the kinds of work, and of trouble, that a shop might have. */
final class Shop implements AutoCloseable {
    static final JobType<RawJson> EMAIL = JobType.of("send-email", RawJson.class);
    static final JobType<RawJson> CHARGE =
            JobType.of("charge-card", RawJson.class).retry(Retry.times(1).backoff(Duration.ZERO, Duration.ZERO));
    static final JobType<RawJson> EXPORT = JobType.of("export-orders", RawJson.class);
    static final JobType<RawJson> REPORT = JobType.of("build-report", RawJson.class);
    static final JobType<RawJson> THUMBNAIL = JobType.of("resize-image", RawJson.class);

    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    final Tockwork node;
    final long export;
    final long report;
    final long charge;

    volatile boolean gatewayIsDown = true;

    Shop(App app) {
        node = app.node()
                .nodeName("worker-1")
                .tags("eu-west")
                .shutdownGrace(Duration.ofMillis(1))
                .handle(EMAIL, (payload, run) -> Outcome.done())
                .handle(REPORT, (payload, run) -> Outcome.done(Map.of("rows", 1204)))
                .handle(CHARGE, (payload, run) -> {
                    if (gatewayIsDown) {
                        throw new SocketTimeoutException("The gateway did not answer for order " + run.jobId());
                    }
                    return Outcome.done();
                })
                .handleAsync(EXPORT, (payload, run) -> {
                    run.progress(0.62, "31,000 of 50,000 orders");
                    return new CompletableFuture<>();
                })
                .calendar("weekends", Calendar.weekdays(BERLIN, DayOfWeek.SATURDAY, DayOfWeek.SUNDAY))
                .schedule(Schedule.of("nightly-report", Cron.unix("30 2 * * *", BERLIN), job(REPORT, 0))
                        .group("reports"))
                .schedule(Schedule.of("hourly-sales", Cron.unix("0 8-20 * * *", BERLIN), job(REPORT, 0))
                        .excluding("weekends"))
                .schedule(Schedule.of("weekly-digest", Cron.quartz("0 0 9 ? * MON", BERLIN), job(EMAIL, 0)))
                .schedule(Schedule.of("outbox", Timing.every(Duration.ofSeconds(1)), job(EMAIL, 0)))
                .build();
        node.start();
        node.limits().set(CHARGE.name(), Limit.none().concurrency(8));
        Operations.await(node.operations().as("release-script").pauseSchedule("weekly-digest"));
        charge = node.enqueueAll(IntStream.range(0, 3)
                        .mapToObj(i -> job(CHARGE, i).key("order-" + (4200 + i)))
                        .toList())
                .get(0)
                .id();
        node.enqueueAll(IntStream.range(0, 40).mapToObj(i -> job(EMAIL, i)).toList());
        node.enqueueAll(IntStream.range(0, 4)
                .mapToObj(i -> job(THUMBNAIL, i).key("image-" + i))
                .toList());
        node.enqueue(job(EMAIL, 7).key("reminder-7").after(Duration.ofHours(3)));
        var steps = node.enqueueWorkflow(new Workflow()
                .step("totals", job(REPORT, 1))
                .step("orders", job(EXPORT, 1))
                .step("report", job(REPORT, 2), "totals", "orders")
                .step("mail", job(EMAIL, 3), "report"));
        export = steps.get("orders").id();
        report = steps.get("report").id();
    }

    static Job<RawJson> job(JobType<RawJson> type, int customer) {
        return type.with(new RawJson("{\"customer\":" + (1000 + customer) + ",\"account\":12345678901234567890}"));
    }

    @Override
    public void close() {
        node.close();
    }
}
