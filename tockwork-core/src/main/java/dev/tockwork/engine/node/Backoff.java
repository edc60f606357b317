package dev.tockwork.engine.node;

import dev.tockwork.JobType;
import dev.tockwork.Retry;
import dev.tockwork.spi.Micros;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Delays that double, with jitter. */
final class Backoff {
    private Backoff() {}

    /** Before the retry that follows this many earlier ones, in the unit of the arguments; {@code random} is in [0, 1). */
    static long delay(long first, long max, int earlier, double random) {
        double delay = Math.min((double) max, Math.scalb((double) first, earlier));
        return (long) (delay * (1 + random / 4));
    }

    /** In microseconds; null if the job is out of retries. */
    static @Nullable Long beforeRetry(JobType<?> type, int earlierFailures, double random) {
        Retry retry = type.retry();
        if (type.isAtMostOnce() || earlierFailures >= retry.retries()) {
            return null;
        }
        return delay(Micros.of(retry.firstDelay()), Micros.of(retry.maxDelay()), earlierFailures, random);
    }

    /** In nanoseconds, before trying the database again. */
    static long afterTrouble(int earlierFailures) {
        return delay(
                Context.millis(20),
                Context.millis(500),
                earlierFailures,
                ThreadLocalRandom.current().nextDouble());
    }
}
