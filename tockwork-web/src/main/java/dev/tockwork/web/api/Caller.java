package dev.tockwork.web.api;

import dev.tockwork.web.Role;

/**
 * Who has made a request.
 *
 * @param login what vouches for them
 */
public record Caller(String name, Role role, Login login) {
    /** The two ways in which access can be configured. */
    public enum Login {
        TOKEN,
        APPLICATION
    }
}
