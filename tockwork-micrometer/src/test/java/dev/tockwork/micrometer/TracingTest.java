package dev.tockwork.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import brave.Span.Kind;
import brave.Tracing;
import brave.baggage.BaggageField;
import brave.baggage.BaggagePropagation;
import brave.baggage.BaggagePropagationConfig.SingleBaggageField;
import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.B3Propagation;
import brave.propagation.TraceContext;
import dev.tockwork.Job;
import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.Retry;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import dev.tockwork.Tockwork;
import dev.tockwork.test.TockworkExtension;
import dev.tockwork.test.TockworkTestKit;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler.FirstMatchingCompositeObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BravePropagator;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingReceiverTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingSenderTracingObservationHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TockworkExtension.class)
class TracingTest {
    private static final JobType<Void> REPORT = JobType.of("report");
    private static final BaggageField TENANT = BaggageField.create("tenant");

    private final List<MutableSpan> spans = new CopyOnWriteArrayList<>();
    private final Tracing brave = Tracing.newBuilder()
            .propagationFactory(BaggagePropagation.newFactoryBuilder(B3Propagation.FACTORY)
                    .add(SingleBaggageField.remote(TENANT))
                    .build())
            .addSpanHandler(new SpanHandler() {
                @Override
                public boolean end(TraceContext context, MutableSpan span, Cause cause) {
                    return spans.add(span);
                }
            })
            .build();
    private final Tracer tracer =
            new BraveTracer(brave.tracer(), new BraveCurrentTraceContext(brave.currentTraceContext()));
    private final ObservationRegistry registry = ObservationRegistry.create();
    private final TockworkTracing tracing = new TockworkTracing(registry);

    TracingTest() {
        BravePropagator propagator = new BravePropagator(brave);
        registry.observationConfig()
                .observationHandler(new FirstMatchingCompositeObservationHandler(
                        new PropagatingReceiverTracingObservationHandler<>(tracer, propagator),
                        new PropagatingSenderTracingObservationHandler<>(tracer, propagator),
                        new DefaultTracingObservationHandler(tracer)));
    }

    @AfterEach
    void closeBrave() {
        brave.close();
    }

    @Test
    void eachAttemptOnAnotherNodeContinuesTheTraceOfTheRequest(TockworkTestKit kit) {
        List<String> current = new ArrayList<>();
        kit.start(node -> node.interceptor(tracing).handle(REPORT, (none, run) -> {
            current.add(tracer.currentSpan().context().spanId() + " " + TENANT.getValue());
            if (run.attempt() == 1) {
                throw new IOException("No paper");
            }
            return Outcome.done();
        }));
        enqueueInRequest(kit.start(node -> node.interceptor(tracing)), "acme");

        kit.advance(Duration.ofMinutes(1));

        assertThat(spans)
                .extracting(MutableSpan::name)
                .containsExactly("enqueue report", "request", "handle report", "handle report");
        assertThat(spans)
                .extracting(MutableSpan::traceId)
                .containsOnly(spans.get(1).traceId());
        assertThat(spans.get(0).kind()).isEqualTo(Kind.PRODUCER);
        List<MutableSpan> runs = spans.subList(2, 4);
        assertThat(runs)
                .extracting(MutableSpan::parentId)
                .containsOnly(spans.get(0).id());
        assertThat(runs).map(span -> span.id() + " acme").isEqualTo(current);
        assertThat(runs).map(span -> span.tag("job.result")).containsExactly("failed", "done");
        assertThat(runs.get(0).error()).hasMessage("No paper");
        assertThat(runs.get(1).tags()).containsEntry("job.attempt", "2").containsEntry("job.type", "report");
    }

    @Test
    void anAsynchronousRunsSpanLastsUntilItsStageCompletes(TockworkTestKit kit) {
        CompletableFuture<Outcome> stage = new CompletableFuture<>();
        enqueueInRequest(startAsync(kit, stage), "acme");

        kit.runDue();
        assertThat(spans).hasSize(2);
        stage.complete(Outcome.snooze(Duration.ofHours(1)));

        assertThat(spans.get(2).parentId()).isEqualTo(spans.get(0).id());
        assertThat(spans.get(2).tags()).containsEntry("job.result", "snoozed");
    }

    @Test
    void aTimeoutReachesTheHandlersStageAndEndsItsSpan(TockworkTestKit kit) {
        CompletableFuture<Outcome> stage = new CompletableFuture<>();
        startAsync(kit, stage).enqueue(REPORT.job());

        kit.advance(Duration.ofDays(1));

        assertThat(stage).isCancelled();
        assertThat(spans.get(1).error()).isInstanceOf(CancellationException.class);
    }

    @Test
    void eachFiringStartsATraceOfItsOwn(TockworkTestKit kit) {
        kit.start(node -> node.interceptor(tracing)
                .handle(REPORT, (none, run) -> Outcome.done())
                .schedule(Schedule.of("often", Timing.every(Duration.ofSeconds(1)), REPORT.job())
                        .maxFirings(2)));

        kit.advance(Duration.ofMinutes(1));

        assertThat(spans).hasSize(2).extracting(MutableSpan::traceId).doesNotHaveDuplicates();
        assertThat(spans).map(span -> span.tag("job.schedule")).containsOnly("often");
    }

    @Test
    void baggageTooLargeForAJobIsLeftBehindAndTheTraceIsNot(TockworkTestKit kit) {
        Tockwork tockwork = startAsync(kit, CompletableFuture.completedFuture(Outcome.done()));
        enqueueInRequest(tockwork, "x".repeat(10_000));

        kit.runDue();

        assertThat(spans.get(2).parentId()).isEqualTo(spans.get(0).id());
    }

    @Test
    void withoutATracerAJobIsLeftAsItIs() {
        Job<Void> job = REPORT.job();

        assertThat(new TockworkTracing(ObservationRegistry.NOOP).enqueuing(job)).isSameAs(job);
    }

    private Tockwork startAsync(TockworkTestKit kit, CompletableFuture<Outcome> stage) {
        return kit.patience(Duration.ofMillis(100))
                .start(node -> node.interceptor(tracing).handleAsync(REPORT.retry(Retry.none()), (none, run) -> stage));
    }

    private void enqueueInRequest(Tockwork tockwork, String tenant) {
        Observation.createNotStarted("request", registry).observe(() -> {
            TENANT.updateValue(tenant);
            tockwork.enqueue(REPORT.job());
        });
    }
}
