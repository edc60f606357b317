package dev.tockwork.engine.node;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The jobs that this node holds, by the claim that brought them. */
final class Holdings {
    /** The number of the batch of jobs that reconciling found, whose own claims are not known. */
    static final long STRAYS = -1;

    private final Set<Batch> batches = new LinkedHashSet<>();

    /** The jobs of one claim. */
    static final class Batch {
        final long number;
        final ClockReading clock;
        private final List<Held> jobs = new ArrayList<>();
        private int open;

        Batch(long number, ClockReading clock) {
            this.number = number;
            this.clock = clock;
        }
    }

    void add(Held job) {
        job.batch.jobs.add(job);
        if (job.batch.open++ == 0) {
            batches.add(job.batch);
        }
    }

    void remove(Held job) {
        job.settled = true;
        Batch batch = job.batch;
        if (--batch.open == 0) {
            batches.remove(batch);
        }
    }

    boolean isEmpty() {
        return batches.isEmpty();
    }

    List<Long> openClaims() {
        return batches.stream().map(batch -> batch.number).toList();
    }

    /** A copy, so that the caller may settle them as it goes. */
    List<Held> jobs() {
        List<Held> jobs = new ArrayList<>();
        for (Batch batch : batches) {
            batch.jobs.removeIf(job -> job.settled);
            jobs.addAll(batch.jobs);
        }
        return jobs;
    }

    void forEachAttempt(Consumer<Attempt> action) {
        for (Held job : jobs()) {
            if (job instanceof Attempt attempt) {
                action.accept(attempt);
            }
        }
    }
}
