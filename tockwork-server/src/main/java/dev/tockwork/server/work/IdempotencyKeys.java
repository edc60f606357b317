package dev.tockwork.server.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tockwork.Firing;
import dev.tockwork.Interceptor;
import dev.tockwork.Job;
import dev.tockwork.Run;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * Gives each job a key that follows from its stored row alone, and so is the same for every attempt on every node. An
 * id is not enough: another database has the same ids, and a replaced job keeps its own.
 *
 * @param types the job types that are known to need a key; a job that replaces another gets one anyway
 */
public record IdempotencyKeys(Predicate<String> types) implements Interceptor {
    private static final String NONCE = "tockwork.nonce";

    @Override
    public <T> Job<T> enqueuing(Job<T> job) {
        return job.replaces() || types.test(job.type().name())
                ? job.context(NONCE, UUID.randomUUID().toString())
                : job;
    }

    static String of(Run run) {
        String occasion = run.firing()
                .map(Firing::scheduledAt)
                .map(Object::toString)
                .or(() -> Optional.ofNullable(run.context().get(Firing.FORMER_TIME)))
                .orElseGet(() -> run.context().getOrDefault(NONCE, ""));
        return UUID.nameUUIDFromBytes((run.jobId() + " " + occasion + " " + run.type()).getBytes(UTF_8))
                .toString();
    }
}
