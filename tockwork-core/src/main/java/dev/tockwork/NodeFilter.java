package dev.tockwork;

import dev.tockwork.engine.Checks;
import org.jspecify.annotations.Nullable;

/** Which nodes to list. An immutable value: each option returns a narrower copy, and null matches anything. */
public record NodeFilter(
        @Nullable Boolean live,
        @Nullable String type,
        @Nullable String tag) {
    public NodeFilter {
        Checks.optionalName("type", type);
        Checks.optionalName("tag", tag);
    }

    public static NodeFilter all() {
        return new NodeFilter(null, null, null);
    }

    public NodeFilter live(@Nullable Boolean live) {
        return new NodeFilter(live, type, tag);
    }

    /** Nodes that handle this job type. */
    public NodeFilter type(@Nullable String type) {
        return new NodeFilter(live, type, tag);
    }

    public NodeFilter tag(@Nullable String tag) {
        return new NodeFilter(live, type, tag);
    }
}
