package dev.tockwork;

import java.time.Instant;
import java.util.Optional;

/** What a handler can know of the schedule that made its job. */
public interface Firing {
    /** A failed firing that is retried after its schedule has gone is a plain job, with its time under this name in {@link Run#context()}. */
    String FORMER_TIME = "tockwork.scheduledAt";

    /** The schedule's name. */
    String schedule();

    /** The time that the schedule called for, without jitter, however late the run is. */
    Instant scheduledAt();

    /** When a run of this schedule last ended with {@link Outcome#done()}. */
    Optional<Instant> lastSuccessAt();

    /** The state that an earlier run saved. */
    <S> Optional<S> state(Class<S> type);

    /** Keeps up to 64 KiB of JSON for later runs. It is stored if this run ends with {@link Outcome#done()}. */
    void saveState(Object state);
}
