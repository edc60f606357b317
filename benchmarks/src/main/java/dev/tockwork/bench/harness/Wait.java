package dev.tockwork.bench.harness;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/** Waiting, with one limit that turns a hang into a failed trial. */
public final class Wait {
    /** Long enough for the slowest peer to drain a large backlog. */
    public static final Duration LIMIT = Duration.ofHours(1);

    private Wait() {}

    public static void until(String what, int pollMillis, Callable<Boolean> happened) throws Exception {
        Instant deadline = Instant.now().plus(LIMIT);
        while (!happened.call()) {
            if (Instant.now().isAfter(deadline)) {
                throw new TimeoutException("Gave up waiting for " + what);
            }
            Thread.sleep(pollMillis);
        }
    }

    public static void until(Instant time) {
        while (Instant.now().isBefore(time)) {
            LockSupport.parkNanos(Duration.between(Instant.now(), time).toNanos());
        }
    }

    public static double secondsBetween(Instant from, Instant to) {
        return Duration.between(from, to).toNanos() / 1e9;
    }
}
