package dev.tockwork.quartz;

import static java.util.Objects.requireNonNull;

import org.quartz.JobKey;
import org.quartz.TriggerKey;
import org.quartz.utils.Key;

/** The key of a job or a trigger. */
record StoredKey(String group, String name) {
    StoredKey {
        requireNonNull(group, "group");
        requireNonNull(name, "name");
    }

    static StoredKey of(Key<?> key) {
        return new StoredKey(key.getGroup(), key.getName());
    }

    JobKey job() {
        return new JobKey(name, group);
    }

    TriggerKey trigger() {
        return new TriggerKey(name, group);
    }
}
