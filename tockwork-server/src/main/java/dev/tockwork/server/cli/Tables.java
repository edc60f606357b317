package dev.tockwork.server.cli;

import dev.tockwork.JobSummary;
import dev.tockwork.NodeInfo;
import dev.tockwork.Operations.Action;
import dev.tockwork.Operations.FailureGroup;
import dev.tockwork.RunInfo;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.server.cli.Terminal.Column;
import java.time.Duration;
import java.util.List;

/** The columns of each list. */
final class Tables {
    static final List<Column<ScheduleInfo>> SCHEDULES = List.of(
            new Column<>("NAME", ScheduleInfo::name),
            new Column<>("STATE", ScheduleInfo::state),
            new Column<>("NEXT", ScheduleInfo::nextAt),
            new Column<>("LAST SUCCESS", ScheduleInfo::lastSuccessAt),
            new Column<>("FAILURES", ScheduleInfo::failures),
            new Column<>("WHEN", ScheduleInfo::description));

    static final List<Column<JobSummary>> JOBS = List.of(
            new Column<>("ID", JobSummary::id),
            new Column<>("TYPE", JobSummary::type),
            new Column<>("KEY", JobSummary::key),
            new Column<>("STATE", JobSummary::state),
            new Column<>("DUE", JobSummary::dueAt),
            new Column<>("FAILURES", JobSummary::failures),
            new Column<>("ERROR", JobSummary::error));

    static final List<Column<RunInfo>> RUNS = List.of(
            new Column<>("ENDED", RunInfo::endedAt),
            new Column<>("JOB", RunInfo::jobId),
            new Column<>("TYPE", RunInfo::type),
            new Column<>("ATTEMPT", RunInfo::attempt),
            new Column<>("RESULT", RunInfo::result),
            new Column<>(
                    "TOOK",
                    run -> run.startedAt() == null
                            ? null
                            : Duration.between(run.startedAt(), run.endedAt()).toMillis() + " ms"),
            new Column<>("NODE", RunInfo::node),
            new Column<>("DETAIL", RunInfo::detail));

    static final List<Column<FailureGroup>> FAILURES = List.of(
            new Column<>("COUNT", group -> group.count() + (group.capped() ? "+" : "")),
            new Column<>("TYPE", FailureGroup::type),
            new Column<>("NEWEST", group -> group.newest().id()),
            new Column<>("ERROR", FailureGroup::error));

    static final List<Column<NodeInfo>> NODES = List.of(
            new Column<>("NAME", NodeInfo::name),
            new Column<>("STATE", node -> node.live() ? "live" : "silent"),
            new Column<>("STARTED", NodeInfo::startedAt),
            new Column<>("JOBS", NodeInfo::jobs),
            new Column<>("TAGS", NodeInfo::tags),
            new Column<>("TYPES", NodeInfo::types));

    static final List<Column<Action>> ACTIONS = List.of(
            new Column<>("AT", Action::at),
            new Column<>("WHO", Action::who),
            new Column<>("ACTION", Action::action),
            new Column<>("TARGET", Action::target),
            new Column<>("COUNT", Action::count));

    private Tables() {}
}
