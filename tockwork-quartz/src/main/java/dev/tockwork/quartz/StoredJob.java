package dev.tockwork.quartz;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A job's entry.
 *
 * @param exclusive what its class said when it was stored, for nodes that lack the class
 * @param stamp if it is not durable, changes whenever it gains a trigger
 */
record StoredJob(
        StoredKey key,
        String jobClass,
        @Nullable String description,
        boolean durable,
        boolean recover,
        boolean exclusive,
        @Nullable ObjectNode data,
        @Nullable Long stamp) {
    StoredJob {
        requireNonNull(key, "key");
        requireNonNull(jobClass, "jobClass");
    }

    StoredJob with(@Nullable ObjectNode newData) {
        return new StoredJob(key, jobClass, description, durable, recover, exclusive, newData, stamp);
    }

    StoredJob stamped() {
        return new StoredJob(
                key,
                jobClass,
                description,
                durable,
                recover,
                exclusive,
                data,
                ThreadLocalRandom.current().nextLong());
    }
}
