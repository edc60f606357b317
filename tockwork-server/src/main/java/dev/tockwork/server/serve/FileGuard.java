package dev.tockwork.server.serve;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tockwork.server.file.JobsFile;
import dev.tockwork.server.work.ApiHttpJobs;
import dev.tockwork.web.ApiGuard;

/** Tells a caller at once what a node would refuse or ignore later. Safety does not rest on it. */
record FileGuard(JobsFile file, ApiHttpJobs http) implements ApiGuard {
    @Override
    public void job(String type, JsonNode payload) {
        if (type.equals(ApiHttpJobs.TYPE.name())) {
            try {
                http.read(payload);
            } catch (IllegalArgumentException e) {
                throw new Refused("This HTTP job is refused: " + e.getMessage());
            }
        } else if (file.has(type)
                && !(payload.isNull() || payload.isMissingNode() || (payload.isObject() && payload.isEmpty()))) {
            throw new Refused("'" + type + "' takes no payload: only the jobs file says what it does");
        }
    }

    @Override
    public void schedule(String name) {
        if (file.has(name)) {
            throw new Refused("'" + name + "' comes from the jobs file. Change it there, or pause it");
        }
    }

    @Override
    public void calendar(String name) {
        if (file.calendars().containsKey(name)) {
            throw new Refused("The calendar '" + name + "' comes from the jobs file. Change it there");
        }
    }
}
