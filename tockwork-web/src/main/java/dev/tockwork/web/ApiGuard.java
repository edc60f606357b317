package dev.tockwork.web;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * As a bean, limits what even an operator may store through the API. A method refuses by throwing {@link Refused}, and
 * then nothing of the request is stored. It must not block.
 */
public interface ApiGuard {
    /** Before a job is enqueued, a schedule is stored, or a schedule is run with a payload of the caller's. */
    default void job(String type, JsonNode payload) {}

    /** Before the schedule of this name is stored or deleted, and to show whether it could be. */
    default void schedule(String name) {}

    /** Before the calendar of this name is stored or deleted. */
    default void calendar(String name) {}

    /** Gives the caller status 403 and this message. */
    final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Refused(String message) {
            super(message);
        }
    }
}
