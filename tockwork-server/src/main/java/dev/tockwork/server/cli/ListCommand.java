package dev.tockwork.server.cli;

import dev.tockwork.JobFilter;
import dev.tockwork.JobInfo;
import dev.tockwork.Operations;
import dev.tockwork.Page;
import dev.tockwork.RunFilter;
import dev.tockwork.RunInfo;
import dev.tockwork.ScheduleFilter;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.Tockwork;
import dev.tockwork.server.cli.Terminal.Column;
import dev.tockwork.web.json.Values;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "list", description = "List schedules, jobs, runs, failures, nodes or operators' actions.")
final class ListCommand extends DatabaseCommand {
    enum Kind {
        SCHEDULES,
        JOBS,
        RUNS,
        FAILURES,
        NODES,
        ACTIONS
    }

    @Parameters(
            arity = "0..1",
            paramLabel = "WHAT",
            description = "schedules (the default), jobs, runs, failures, nodes or actions.")
    private Kind kind = Kind.SCHEDULES;

    @Option(names = "--type", paramLabel = "TYPE", description = "Only schedules, jobs or runs of this job type.")
    private @Nullable String type;

    @Option(
            names = "--state",
            paramLabel = "STATE",
            description = "Only schedules or jobs in this state, or runs with this result.")
    private @Nullable String state;

    @Option(names = "--search", paramLabel = "TEXT", description = "Only schedules or jobs that contain this text.")
    private @Nullable String search;

    @Option(names = "--limit", paramLabel = "N", description = "At most this many. Default: 100.")
    private int limit = 100;

    @Override
    int run(Tockwork tockwork, Operations operations) {
        if (limit < 1) {
            throw misuse("--limit must be at least 1");
        }
        boolean filtered = Set.of(Kind.SCHEDULES, Kind.JOBS, Kind.RUNS).contains(kind);
        if ((!filtered && (type != null || state != null || search != null)) || (kind == Kind.RUNS && search != null)) {
            throw misuse("That filter does not apply to " + Values.text(kind));
        }
        switch (kind) {
            case SCHEDULES -> {
                ScheduleFilter filter =
                        ScheduleFilter.all().type(type).search(search).state(state(ScheduleInfo.State.class));
                print(gather(limit, (cursor, size) -> operations.schedules(filter, cursor, size)), Tables.SCHEDULES);
            }
            case JOBS -> {
                JobFilter filter = JobFilter.all().type(type).search(search).state(state(JobInfo.State.class));
                print(gather(limit, (cursor, size) -> operations.jobs(filter, cursor, size)), Tables.JOBS);
            }
            case RUNS -> {
                RunFilter filter = RunFilter.all().type(type).result(state(RunInfo.Result.class));
                print(gather(limit, (cursor, size) -> operations.runs(filter, cursor, size)), Tables.RUNS);
            }
            case FAILURES -> {
                var groups = Operations.await(operations.failures());
                print(
                        new Page<>(groups.stream().limit(limit).toList(), groups.size() > limit ? "" : null),
                        Tables.FAILURES);
            }
            case NODES -> print(gather(limit, operations::nodes), Tables.NODES);
            case ACTIONS -> print(gather(limit, operations::actions), Tables.ACTIONS);
        }
        return Cli.OK;
    }

    private <E extends Enum<E>> @Nullable E state(Class<E> states) {
        return state == null ? null : Values.choice(states, state);
    }

    private <T> void print(Page<T> page, List<Column<T>> columns) {
        if (json) {
            terminal().json(page.items());
        } else if (page.items().isEmpty()) {
            terminal().line("No " + Values.text(kind) + ".");
        } else {
            terminal().table(page.items(), columns);
        }
        if (page.next() != null) {
            terminal().warn("There may be more than these " + limit + ". Raise --limit to see them.");
        }
    }
}
