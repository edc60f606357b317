package dev.tockwork.web;

/**
 * A secret that opens the API and the dashboard.
 *
 * @param name who is recorded as having done what this token does
 * @param role by default, a viewer
 * @param secret at least 16 visible ASCII characters; space around them is dropped
 */
public record Token(String name, Role role, String secret) {
    private static final int SHORTEST = 16;

    public Token {
        if (name == null || name.isBlank()) {
            throw new IllegalArgumentException("A token needs a name");
        }
        role = role == null ? Role.VIEWER : role;
        secret = secret == null ? "" : secret.strip();
        if (secret.length() < SHORTEST || !secret.matches("[!-~]+")) {
            throw new IllegalArgumentException("The secret of token '" + name + "' must have at least " + SHORTEST
                    + " characters, all visible ASCII");
        }
        // Boot leaves a placeholder that it cannot resolve as it is, which would make it the secret.
        if (secret.contains("${")) {
            throw new IllegalArgumentException("The secret of token '" + name + "' has an unresolved placeholder");
        }
    }

    @Override
    public String toString() {
        return name + " (" + role + ")";
    }
}
