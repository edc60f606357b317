package dev.tockwork.engine.node;

import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs when database trouble starts and ends, and not each attempt in between. */
final class Outage {
    private static final Logger LOG = LoggerFactory.getLogger(Outage.class);

    private final Set<String> failing = new HashSet<>();

    void failed(String activity, Throwable failure) {
        if (failing.isEmpty()) {
            LOG.warn("Cannot {}. Trying again until the database is back.", activity, failure);
        }
        failing.add(activity);
    }

    void succeeded(String activity) {
        if (failing.remove(activity) && failing.isEmpty()) {
            LOG.info("The database is back.");
        }
    }
}
