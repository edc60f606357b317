package dev.tockwork.engine.rules;

import dev.tockwork.Progress;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Lock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Stores what running handlers say of their progress. */
public final class ProgressReports {
    private static final int MESSAGE_LIMIT = 200;

    private ProgressReports() {}

    /** Leaves out the jobs that are locked, and returns their tickets. */
    public static <T extends Ticket> CompletableFuture<List<T>> write(Edit edit, long node, Map<T, Progress> reports) {
        return edit.loadJobs(reports.keySet().stream().map(Ticket::jobId).toList(), Lock.SKIP)
                .thenRun(() -> reports.forEach((ticket, progress) -> {
                    JobRow job = edit.owned(node, ticket);
                    if (job != null) {
                        job.progress = Json.write(
                                new Progress(progress.fraction(), ErrorText.clean(progress.message(), MESSAGE_LIMIT)));
                        edit.save(job);
                    }
                }))
                .thenApply(_ -> reports.keySet().stream().filter(edit::busy).toList());
    }

    public static @Nullable Progress read(JobRow job) {
        return Json.readIfSound(job.progress, Progress.class).orElse(null);
    }
}
