package dev.tockwork.server.serve;

import dev.tockwork.Listener;
import dev.tockwork.RunInfo;
import dev.tockwork.web.json.Values;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A line for each run. The engine itself logs failures. */
final class RunLog implements Listener {
    private static final Logger LOG = LoggerFactory.getLogger(RunLog.class);

    @Override
    public void ended(RunInfo run) {
        if (run.result() != RunInfo.Result.FAILED && run.startedAt() != null) {
            long millis = Duration.between(run.startedAt(), run.endedAt()).toMillis();
            LOG.info("{}: {} after {} ms (job {})", run.type(), Values.text(run.result()), millis, run.jobId());
        }
    }
}
