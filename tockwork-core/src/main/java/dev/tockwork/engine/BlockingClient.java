package dev.tockwork.engine;

import static dev.tockwork.spi.Stages.await;

import dev.tockwork.AsyncClient;
import dev.tockwork.Change;
import dev.tockwork.Client;
import dev.tockwork.Enqueued;
import dev.tockwork.Job;
import dev.tockwork.JobInfo;
import dev.tockwork.JobType;
import dev.tockwork.Results;
import dev.tockwork.RunInfo;
import dev.tockwork.Schedules;
import dev.tockwork.Statistics;
import dev.tockwork.Workflow;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Waits for an {@link AsyncClient}. */
class BlockingClient implements Client {
    private final AsyncClient async;

    BlockingClient(AsyncClient async) {
        this.async = async;
    }

    @Override
    public Enqueued enqueue(Job<?> job) {
        return await(async.enqueue(job));
    }

    @Override
    public List<Enqueued> enqueueAll(Iterable<? extends Job<?>> jobs) {
        return await(async.enqueueAll(jobs));
    }

    @Override
    public Map<String, Enqueued> enqueueWorkflow(Workflow workflow) {
        return await(async.enqueueWorkflow(workflow));
    }

    @Override
    public Results results(long id) {
        return await(async.results(id));
    }

    @Override
    public Change cancel(long id) {
        return await(async.cancel(id));
    }

    @Override
    public Change cancel(JobType<?> type, String key) {
        return await(async.cancel(type, key));
    }

    @Override
    public Change reschedule(long id, Instant at) {
        return await(async.reschedule(id, at));
    }

    @Override
    public Change reschedule(JobType<?> type, String key, Instant at) {
        return await(async.reschedule(type, key, at));
    }

    @Override
    public Change retry(long id) {
        return await(async.retry(id));
    }

    @Override
    public Change discard(long id) {
        return await(async.discard(id));
    }

    @Override
    public Optional<JobInfo> find(long id) {
        return await(async.find(id));
    }

    @Override
    public Optional<JobInfo> find(JobType<?> type, String key) {
        return await(async.find(type, key));
    }

    @Override
    public List<JobInfo> failed(long afterId, int limit) {
        return await(async.failed(afterId, limit));
    }

    @Override
    public List<RunInfo> history(long id) {
        return await(async.history(id));
    }

    @Override
    public Statistics statistics() {
        return await(async.statistics());
    }

    @Override
    public Schedules schedules() {
        return new BlockingSchedules(async.schedules());
    }

    @Override
    public AsyncClient async() {
        return async;
    }
}
