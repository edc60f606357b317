package dev.tockwork.r2dbc;

import dev.tockwork.AsyncClient;
import dev.tockwork.Change;
import dev.tockwork.Client;
import dev.tockwork.Enqueued;
import dev.tockwork.Job;
import dev.tockwork.JobInfo;
import dev.tockwork.JobType;
import dev.tockwork.Results;
import dev.tockwork.RunInfo;
import dev.tockwork.Statistics;
import dev.tockwork.Workflow;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import reactor.core.publisher.Mono;

/**
 * {@link Client} for Reactor. Each method is described there. Nothing happens until its Mono is subscribed to, each
 * subscription is one call, and exceptions arrive as errors.
 *
 * <p>Cancelling never leaves a call half done. In a transaction of its own, it runs to its end. In a caller's R2DBC
 * transaction it stops, and if it had begun to write, that transaction can no longer commit.
 */
public final class ReactiveClient {
    private final Calls calls;

    private ReactiveClient(Calls calls) {
        this.calls = calls;
    }

    /** On an instance, on {@code run.client()}, or on {@code tockwork.within(R2dbcStore.transaction(connection))}. */
    public static ReactiveClient of(Client client) {
        return of(Mono.just(Objects.requireNonNull(client, "client")));
    }

    /** On a client that is resolved anew for each subscription, and so can depend on the subscriber's context. */
    public static ReactiveClient of(Mono<? extends Client> client) {
        return new ReactiveClient(new Calls(Objects.requireNonNull(client, "client")));
    }

    public Mono<Enqueued> enqueue(Job<?> job) {
        return calls.mono(client -> client.enqueue(job));
    }

    public Mono<List<Enqueued>> enqueueAll(Iterable<? extends Job<?>> jobs) {
        return calls.mono(client -> client.enqueueAll(jobs));
    }

    public Mono<Map<String, Enqueued>> enqueueWorkflow(Workflow workflow) {
        return calls.mono(client -> client.enqueueWorkflow(workflow));
    }

    public Mono<Results> results(long id) {
        return calls.mono(client -> client.results(id));
    }

    public Mono<Change> cancel(long id) {
        return calls.mono(client -> client.cancel(id));
    }

    public Mono<Change> cancel(JobType<?> type, String key) {
        return calls.mono(client -> client.cancel(type, key));
    }

    public Mono<Change> reschedule(long id, Instant at) {
        return calls.mono(client -> client.reschedule(id, at));
    }

    public Mono<Change> reschedule(JobType<?> type, String key, Instant at) {
        return calls.mono(client -> client.reschedule(type, key, at));
    }

    public Mono<Change> retry(long id) {
        return calls.mono(client -> client.retry(id));
    }

    public Mono<Change> discard(long id) {
        return calls.mono(client -> client.discard(id));
    }

    /** Empty if there is none. */
    public Mono<JobInfo> find(long id) {
        return calls.mono(client -> client.find(id)).flatMap(Mono::justOrEmpty);
    }

    /** Empty if there is none. */
    public Mono<JobInfo> find(JobType<?> type, String key) {
        return calls.mono(client -> client.find(type, key)).flatMap(Mono::justOrEmpty);
    }

    public Mono<List<JobInfo>> failed(long afterId, int limit) {
        return calls.mono(client -> client.failed(afterId, limit));
    }

    public Mono<List<RunInfo>> history(long id) {
        return calls.mono(client -> client.history(id));
    }

    public Mono<Statistics> statistics() {
        return calls.mono(AsyncClient::statistics);
    }

    public ReactiveSchedules schedules() {
        return new ReactiveSchedules(calls);
    }
}
