package dev.tockwork;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** {@link Client} without blocking. Each method is described there; its exceptions fail the stage. */
public interface AsyncClient {
    CompletionStage<Enqueued> enqueue(Job<?> job);

    CompletionStage<List<Enqueued>> enqueueAll(Iterable<? extends Job<?>> jobs);

    CompletionStage<Map<String, Enqueued>> enqueueWorkflow(Workflow workflow);

    CompletionStage<Results> results(long id);

    CompletionStage<Change> cancel(long id);

    CompletionStage<Change> cancel(JobType<?> type, String key);

    CompletionStage<Change> reschedule(long id, Instant at);

    CompletionStage<Change> reschedule(JobType<?> type, String key, Instant at);

    CompletionStage<Change> retry(long id);

    CompletionStage<Change> discard(long id);

    CompletionStage<Optional<JobInfo>> find(long id);

    CompletionStage<Optional<JobInfo>> find(JobType<?> type, String key);

    CompletionStage<List<JobInfo>> failed(long afterId, int limit);

    CompletionStage<List<RunInfo>> history(long id);

    CompletionStage<Statistics> statistics();

    AsyncSchedules schedules();
}
