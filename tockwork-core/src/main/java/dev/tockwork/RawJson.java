package dev.tockwork;

import java.util.Objects;

/** A payload or a result as JSON text, which bypasses the {@link PayloadCodec} in both directions. */
public record RawJson(String json) {
    public RawJson {
        Objects.requireNonNull(json, "json");
    }
}
