package dev.tockwork.bench.contestants;

import static org.jobrunr.server.BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration;

import com.zaxxer.hikari.HikariDataSource;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jobrunr.configuration.JobRunr;
import org.jobrunr.configuration.JobRunrConfiguration.JobRunrConfigurationResult;
import org.jobrunr.jobs.lambdas.JobRequest;
import org.jobrunr.jobs.lambdas.JobRequestHandler;
import org.jobrunr.scheduling.JobBuilder;
import org.jobrunr.server.JobActivator;
import org.jobrunr.storage.sql.common.SqlStorageProviderFactory;

/** JobRunr, polling every 5 seconds, the shortest that it accepts. A node registers no types, so all jobs share one. */
final class JobRunrContestant implements Contestant {
    private static final int WORKERS = 64; // Drains faster than with 24 or 256.

    private final HikariDataSource pool;
    private final JobRunrConfigurationResult jobRunr;

    JobRunrContestant(Setup setup) {
        pool = setup.newPool();
        Handler handler = new Handler(setup.handler());
        jobRunr = JobRunr.configure()
                .useJobActivator(new JobActivator() {
                    @Override
                    public <T> T activateJob(Class<T> type) {
                        return type.cast(handler);
                    }
                })
                .useStorageProvider(SqlStorageProviderFactory.using(pool))
                .useBackgroundJobServer(
                        usingStandardBackgroundJobServerConfiguration()
                                .andPollIntervalInSeconds(5)
                                .andWorkerCount(WORKERS),
                        false)
                .initialize();
    }

    @Override
    public void start() {
        jobRunr.getBackgroundJobServer().start();
    }

    @Override
    public void enqueue(Payload payload) {
        jobRunr.getJobRequestScheduler().create(job(payload));
    }

    @Override
    public void enqueueAll(List<Payload> payloads) {
        Instant now = Instant.now();
        jobRunr.getJobRequestScheduler()
                .create(payloads.stream().map(p -> p.time().isAfter(now) ? job(p).scheduleAt(p.time()) : job(p)));
    }

    @Override
    public String anyUnfinishedJob() {
        return "SELECT 1 FROM jobrunr_jobs WHERE state IN ('SCHEDULED', 'ENQUEUED', 'PROCESSING', 'FAILED') LIMIT 1";
    }

    @Override
    public void close() {
        JobRunr.destroy();
        pool.close();
    }

    private static JobBuilder job(Payload payload) {
        return JobBuilder.aJob().withId(new UUID(1, payload.id())).withJobRequest(new Request(payload));
    }

    public record Request(Payload payload) implements JobRequest {
        @Override
        public Class<Handler> getJobRequestHandler() {
            return Handler.class;
        }
    }

    public record Handler(Consumer<Payload> handler) implements JobRequestHandler<Request> {
        @Override
        public void run(Request request) {
            handler.accept(request.payload());
        }
    }
}
