package dev.tockwork;

import java.util.List;
import java.util.Optional;

/**
 * What the jobs that a job waited for gave to {@link Outcome#done(Object)}. The methods throw {@link
 * IllegalStateException} if a result is not of the type that is asked for.
 */
public interface Results {
    /** The result of the parent with this step name, or with this id if it was given to {@link Job#waitFor}. */
    <R> Optional<R> of(String parent, Class<R> type);

    /** The results of all the parents that gave one, in the order in which those were enqueued. */
    <R> List<R> all(Class<R> type);
}
