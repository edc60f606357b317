package dev.tockwork.server.work;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * What the server gives its jobs.
 *
 * @param secrets all that the file refers to, in any job
 * @param leased whether the node still renews its lease; if not, other nodes are about to rerun its jobs
 */
public record Host(Map<String, String> environment, Collection<Secret> secrets, BooleanSupplier leased) {
    /** What a command inherits: all but the server's own settings, with the file's secrets marked for masking. */
    Map<String, String> inherited(Secrets masks) {
        Map<String, String> inherited = new HashMap<>(environment);
        inherited.keySet().removeIf(Host::isOwn);
        for (Secret secret : secrets) {
            if (secret instanceof Secret.Variable variable && inherited.containsKey(variable.name())) {
                masks.read(secret);
            }
        }
        return inherited;
    }

    private static boolean isOwn(String name) {
        return name.startsWith("TOCKWORK_") || name.startsWith("SPRING_DATASOURCE_");
    }

    @Override
    public String toString() {
        return "Host";
    }
}
