package dev.tockwork.server.file;

import dev.tockwork.JobType;
import dev.tockwork.Retry;
import dev.tockwork.web.json.Fields;
import dev.tockwork.web.json.LimitJson;
import dev.tockwork.web.json.Values;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Reads the keys that say how a job's runs are treated. */
final class TypeOptions {
    private TypeOptions() {}

    static JobType<Void> read(Fields job, JobType<Void> plain) {
        JobType<Void> type = job.with(plain, "timeout", Values::duration, JobType::timeout);
        type = job.with(type, "lease", Values::duration, JobType::lease);
        type = job.with(type, "atMostOnce", Values::bool, (it, once) -> once ? it.atMostOnce() : it);
        type = job.object("limit", LimitJson::read).map(type::limit).orElse(type);
        return job.object("retry", TypeOptions::retry).map(type::retry).orElse(type);
    }

    private static Retry retry(Fields fields) {
        Retry standard = Retry.standard();
        Duration first = fields.duration("delay").orElse(standard.firstDelay());
        return new Retry(
                fields.value("times", Values::integer).orElse(standard.retries()),
                first,
                fields.duration("maxDelay").orElse(Collections.max(List.of(first, standard.maxDelay()))));
    }
}
