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
            throw new IllegalArgumentException(noSchedule(operations, name).getMessage()
                    + "\nNo live server has a manual job of that name either");
        }
        Enqueued job = scheduled
                ? tockwork.schedules().runNow(name)
                : tockwork.enqueue(JobType.of(name).job());
        report(job, "Enqueued job " + job.id() + ". Follow it with: tockwork show " + job.id());
        // After the report, so that a caller has the id even if this fails.
        Operations.await(operations.record("run now", (scheduled ? "schedule " : "type ") + name));
        return Cli.OK;
    }
}
