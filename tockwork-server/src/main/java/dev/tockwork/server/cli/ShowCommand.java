package dev.tockwork.server.cli;

import dev.tockwork.JobInfo;
import dev.tockwork.Operations;
import dev.tockwork.RunInfo;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.StoredSchedule;
import dev.tockwork.Tockwork;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "show", description = "Show a job or a schedule, with its latest runs.")
final class ShowCommand extends DatabaseCommand {
    private static final int FIRINGS = 5;
    private static final int RUNS = 10;

    /** @param job null once it has finished */
    record ShownJob(long id, @Nullable JobInfo job, List<RunInfo> runs) {}

    record ShownSchedule(StoredSchedule schedule, List<Instant> firings, List<RunInfo> runs) {}

    @Mixin
    private Target target = new Target();

    @Override
    int run(Tockwork tockwork, Operations operations) {
        target.jobId().ifPresentOrElse(id -> job(tockwork, id), () -> schedule(tockwork, operations, target.name));
        return Cli.OK;
    }

    private void job(Tockwork tockwork, long id) {
        ShownJob shown = new ShownJob(id, tockwork.find(id).orElse(null), tockwork.history(id));
        JobInfo job = shown.job;
        if (job == null && shown.runs.isEmpty()) {
            throw new IllegalArgumentException("There is no job " + id + ", not even in the history");
        }
        Terminal terminal = terminal();
        if (json) {
            terminal.json(shown);
            return;
        }
        terminal.field("Job", id);
        terminal.field("State", job == null ? "finished" : job.state());
        if (job != null) {
            terminal.field("Type", job.type());
            terminal.field("Key", job.key());
            terminal.field("Schedule", job.schedule());
            terminal.field("Due", job.dueAt());
            terminal.field("Priority", job.priority());
            terminal.field("Exclusion", job.exclusion());
            terminal.field("Failures", job.failures());
            terminal.field("Payload", job.payload());
            terminal.field("Error", job.error());
        } else {
            terminal.field("Detail", shown.runs.get(shown.runs.size() - 1).detail());
        }
        runs(shown.runs);
    }

    private void schedule(Tockwork tockwork, Operations operations, String name) {
        ShownSchedule shown = new ShownSchedule(
                Operations.await(operations.schedule(name)).orElseThrow(() -> noSchedule(operations, name)),
                tockwork.schedules().preview(name, FIRINGS).firings(),
                tockwork.schedules().history(name, RUNS));
        Terminal terminal = terminal();
        if (json) {
            terminal.json(shown);
            return;
        }
        ScheduleInfo info = shown.schedule.info();
        terminal.field("Schedule", name);
        terminal.field("When", info.description());
        terminal.field("State", info.state());
        terminal.field("Paused by", shown.schedule.pausedBy());
        terminal.field("Type", info.type());
        terminal.field("Group", info.group());
        terminal.field("Overlap", shown.schedule.overlap());
        terminal.field("Missed", shown.schedule.missed().action());
        terminal.field("Last success", info.lastSuccessAt());
        terminal.field("Failures", info.failures());
        terminal.field("Next job", info.jobId());
        terminal.field("Firings", info.state() == ScheduleInfo.State.ACTIVE ? shown.firings : null);
        runs(shown.runs);
    }

    private void runs(List<RunInfo> runs) {
        if (!runs.isEmpty()) {
            terminal().line("");
            terminal().table(runs, Tables.RUNS);
        }
    }
}
