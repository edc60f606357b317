package dev.tockwork.engine.node;

import dev.tockwork.Progress;
import dev.tockwork.engine.rules.ProgressReports;
import java.util.Map;

/** Stores the latest progress of each running handler, when the node renews. A report that is lost is not missed. */
final class ProgressWriter {
    private final Context node;
    private boolean busy;

    ProgressWriter(Context node) {
        this.node = node;
    }

    void write() {
        if (busy || node.progress.isEmpty()) {
            return;
        }
        busy = true;
        Map<Attempt, Progress> reports = Map.copyOf(node.progress);
        reports.forEach(node.progress::remove);
        node.then(
                () -> node.edit(edit -> ProgressReports.write(edit, node.id, reports)),
                (done, arrivalNanos) -> busy = false,
                failure -> busy = false);
    }
}
