package dev.tockwork.engine.node;

import dev.tockwork.Progress;
import dev.tockwork.engine.rules.ProgressReports;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;

/** Stores the latest progress of each running handler, when the node renews. */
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
                (locked, arrivalNanos) -> keep(reports, locked),
                failure -> keep(reports, reports.keySet()));
    }

    /** A handler may say nothing more for hours, so what was not written is tried again. */
    private void keep(Map<Attempt, Progress> reports, Collection<Attempt> unwritten) {
        busy = false;
        unwritten.forEach(attempt -> node.progress.putIfAbsent(attempt, Objects.requireNonNull(reports.get(attempt))));
    }
}
