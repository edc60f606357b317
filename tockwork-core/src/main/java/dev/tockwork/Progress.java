package dev.tockwork;

import java.util.Objects;

/**
 * How far a running job says that it has got.
 *
 * @param fraction from 0 to 1
 */
public record Progress(double fraction, String message) {
    public Progress {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new IllegalArgumentException("fraction must be from 0 to 1, but is " + fraction);
        }
        Objects.requireNonNull(message, "message");
    }
}
