package dev.tockwork.bench.scenarios;

import dev.tockwork.bench.contestants.Payload;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;

/** Checks that each of the jobs 0 to {@code size - 1} runs exactly once, at one bit of memory each. */
final class Tally {
    private static final int STALL_SECONDS = 60;

    private final AtomicLongArray seen;
    private final CountDownLatch remaining;
    private final AtomicInteger repeats = new AtomicInteger();

    Tally(int size) {
        seen = new AtomicLongArray(size / Long.SIZE + 1);
        remaining = new CountDownLatch(size);
    }

    void ran(Payload payload) {
        long bit = 1L << (payload.id() % Long.SIZE);
        if ((seen.getAndAccumulate(payload.id() / Long.SIZE, bit, (word, add) -> word | add) & bit) == 0) {
            remaining.countDown();
        } else {
            repeats.incrementAndGet();
        }
    }

    /** Waits until every job has run, for as long as there is progress. */
    void await() throws InterruptedException, TimeoutException {
        for (long before = remaining.getCount();
                !remaining.await(STALL_SECONDS, TimeUnit.SECONDS);
                before = remaining.getCount()) {
            if (remaining.getCount() == before) {
                throw new TimeoutException(before + " jobs never ran");
            }
        }
    }

    /** To be called once the scheduler has stopped. */
    void checkExactlyOnce() {
        if (remaining.getCount() > 0 || repeats.get() > 0) {
            throw new IllegalStateException(
                    remaining.getCount() + " jobs never ran, and " + repeats + " runs were repeats");
        }
    }
}
