package dev.tockwork.suite;

import dev.tockwork.JobFilter;
import dev.tockwork.JobSummary;
import dev.tockwork.Operations;
import dev.tockwork.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Follows cursors. */
final class Pages {
    private Pages() {}

    static <T> List<T> all(Function<String, CompletionStage<Page<T>>> pages) {
        List<T> items = new ArrayList<>();
        String cursor = null;
        do {
            Page<T> page = Operations.await(pages.apply(cursor));
            items.addAll(page.items());
            cursor = page.next();
        } while (cursor != null);
        return items;
    }

    /** In pages of two, so that even a few jobs cross several. */
    static List<Long> ids(Operations operations, JobFilter filter) {
        return all((String cursor) -> operations.jobs(filter, cursor, 2)).stream()
                .map(JobSummary::id)
                .toList();
    }
}
