package dev.tockwork.quartz;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/**
 * A job's entry.
 *
 * @param exclusive what its class said when it was stored, for nodes that lack the class
 */
record StoredJob(
        StoredKey key,
        String jobClass,
        @Nullable String description,
        boolean durable,
        boolean recover,
        boolean exclusive,
        @Nullable ObjectNode data) {
    StoredJob {
        requireNonNull(key, "key");
        requireNonNull(jobClass, "jobClass");
    }

    StoredJob with(@Nullable ObjectNode newData) {
        return new StoredJob(key, jobClass, description, durable, recover, exclusive, newData);
    }
}
