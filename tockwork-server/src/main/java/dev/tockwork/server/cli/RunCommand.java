package dev.tockwork.server.cli;

import dev.tockwork.Enqueued;
import dev.tockwork.JobType;
import dev.tockwork.Operations;
import dev.tockwork.Tockwork;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Add one run of a schedule, or of a manual job, now. A server runs it.")
final class RunCommand extends DatabaseCommand {
    @Parameters(paramLabel = "NAME", description = "The schedule or the manual job.")
    private String name = "";

    @Override
    int run(Tockwork tockwork, Operations operations) {
        boolean scheduled = tockwork.schedules().find(name).isPresent();
        boolean handled = gather(Integer.MAX_VALUE, operations::nodes).items().stream()
                .anyMatch(node -> node.live() && node.types().contains(name));
        if (!scheduled && !handled) {
            throw noSchedule(operations, name);
        }
        Enqueued job = scheduled
                ? tockwork.schedules().runNow(name)
                : tockwork.enqueue(JobType.of(name).job());
        Operations.await(operations.record("run now", (scheduled ? "schedule " : "type ") + name));
        report(job, "Enqueued job " + job.id() + ". Follow it with: tockwork show " + job.id());
        return Cli.OK;
    }
}
