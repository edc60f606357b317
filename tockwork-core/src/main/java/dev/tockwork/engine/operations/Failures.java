package dev.tockwork.engine.operations;

import dev.tockwork.JobInfo;
import dev.tockwork.JobSummary;
import dev.tockwork.Operations.FailureGroup;
import dev.tockwork.Statistics;
import dev.tockwork.spi.Census;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Tables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Groups failed jobs. Each type has its share of the reading, so that a flood of one hides no other. */
public final class Failures {
    private static final int MOST = 2000;
    private static final int MOST_OF_A_TYPE = 1000;
    private static final int LONGEST = 200;

    /** A UUID, a word of hexadecimal digits with a numeral in it, or any other number. */
    private static final Pattern VARYING = Pattern.compile(
            "\\b\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}\\b|\\b(?=[a-fA-F]*+\\d)\\p{XDigit}++\\b|\\d+");

    private Failures() {}

    public static CompletableFuture<List<FailureGroup>> read(Tables tables) {
        List<FailureGroup> groups = new ArrayList<>();
        return tables.census()
                .types(Statistics.MAX_TYPES)
                .thenCompose(types -> tables.census().failed(new TreeSet<>(types), 1))
                .thenApply(tallies -> tallies.stream()
                        .filter(tally -> tally.count() > 0)
                        .map(Census.Tally::type)
                        .toList())
                .thenCompose(types -> Stages.each(types, type -> {
                    int share = Math.min(MOST_OF_A_TYPE, MOST / types.size());
                    return new JobPages(tables)
                            .ofType(JobInfo.State.FAILED, type)
                            .read(null, share + 1)
                            .thenAccept(jobs -> groups.addAll(group(jobs, share)));
                }))
                .thenApply(_ -> groups.stream()
                        .sorted(Comparator.comparingLong(FailureGroup::count)
                                .reversed()
                                .thenComparing(FailureGroup::type)
                                .thenComparing(FailureGroup::error))
                        .toList());
    }

    private static List<FailureGroup> group(List<JobSummary> newestFirst, int share) {
        return newestFirst.stream().limit(share).collect(Collectors.groupingBy(Failures::signature)).entrySet().stream()
                .map(group -> {
                    JobSummary newest = group.getValue().get(0);
                    return new FailureGroup(
                            newest.type(), group.getKey(), group.getValue().size(), newestFirst.size() > share, newest);
                })
                .toList();
    }

    static String signature(JobSummary job) {
        return VARYING.matcher(headline(job.error())).replaceAll("#");
    }

    /** The start of an error's first line. */
    static String headline(@Nullable String error) {
        return error == null
                ? ""
                : Actions.cut(error.strip().lines().findFirst().orElse(""), LONGEST);
    }
}
