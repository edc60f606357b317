package dev.tockwork.micrometer;

import dev.tockwork.Interceptor;
import dev.tockwork.Job;
import dev.tockwork.Outcome;
import dev.tockwork.Run;
import dev.tockwork.spi.Stages;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Carries the trace from where a job is enqueued to each of its runs, on whichever node. The registry needs Micrometer
 * Tracing's propagating sender and receiver handlers, which Spring Boot registers.
 */
public final class TockworkTracing implements Interceptor {
    /** Baggage can be as large as a job's whole context may be, and must not get the job refused. */
    private static final int MAX_CHARS = 2048;

    private static final int MAX_NAME_CHARS = 200;

    private final ObservationRegistry registry;

    public TockworkTracing(ObservationRegistry registry) {
        this.registry = Objects.requireNonNull(registry, "registry");
    }

    @Override
    public <T> Job<T> enqueuing(Job<T> job) {
        Map<String, String> headers = new LinkedHashMap<>();
        SenderContext<Map<String, String>> context =
                new SenderContext<>((carrier, name, value) -> headers.put(name, value));
        context.setCarrier(headers);
        Observation.createNotStarted("tockwork.enqueue", () -> context, registry)
                .contextualName("enqueue " + job.type().name())
                .lowCardinalityKeyValue("job.type", job.type().name())
                .start()
                .stop();
        Job<T> traced = job;
        int room = MAX_CHARS;
        for (Map.Entry<String, String> header : headers.entrySet()) {
            int size = header.getKey().length() + header.getValue().length();
            if (size <= room && header.getKey().length() <= MAX_NAME_CHARS) {
                room -= size;
                traced = traced.context(header.getKey(), header.getValue());
            }
        }
        return traced;
    }

    @Override
    public CompletionStage<Outcome> around(Run run, Callable<CompletionStage<Outcome>> handler) throws Exception {
        ReceiverContext<Map<String, String>> context = new ReceiverContext<>(Map::get);
        context.setCarrier(run.context());
        Observation observation = Observation.createNotStarted("tockwork.handle", () -> context, registry)
                .contextualName("handle " + run.type())
                .lowCardinalityKeyValue("job.type", run.type())
                .highCardinalityKeyValue("job.id", Long.toString(run.jobId()))
                .highCardinalityKeyValue("job.attempt", Integer.toString(run.attempt()));
        run.firing().ifPresent(firing -> observation.highCardinalityKeyValue("job.schedule", firing.schedule()));
        observation.start();
        CompletionStage<Outcome> stage;
        try (Observation.Scope ignored = observation.openScope()) {
            stage = Objects.requireNonNull(handler.call(), "An interceptor returned null");
        } catch (Throwable e) {
            stop(observation, null, e);
            throw e;
        }
        return stage.whenComplete((outcome, failure) -> stop(observation, outcome, failure));
    }

    private static void stop(Observation observation, @Nullable Outcome outcome, @Nullable Throwable failure) {
        if (failure != null) {
            observation.error(Stages.cause(failure));
        }
        String result =
                outcome instanceof Outcome.Done ? "done" : outcome instanceof Outcome.Snooze ? "snoozed" : "failed";
        observation.lowCardinalityKeyValue("job.result", result).stop();
    }
}
