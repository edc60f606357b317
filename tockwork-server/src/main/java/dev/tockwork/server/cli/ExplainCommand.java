package dev.tockwork.server.cli;

import dev.tockwork.Operations;
import dev.tockwork.Reason;
import dev.tockwork.Tockwork;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "explain", description = "Say why a job or a schedule is not running.")
final class ExplainCommand extends DatabaseCommand {
    @Mixin
    private Target target = new Target();

    @Override
    int run(Tockwork tockwork, Operations operations) {
        OptionalLong id = target.jobId();
        List<Reason> reasons = Operations.await(
                id.isPresent() ? operations.explain(id.getAsLong()) : operations.explainSchedule(target.name));
        if (reasons.get(0).kind() == Reason.Kind.NOT_FOUND) {
            throw id.isPresent()
                    ? new IllegalArgumentException(reasons.get(0).text())
                    : noSchedule(operations, target.name);
        }
        report(reasons, reasons.stream().map(Reason::text).collect(Collectors.joining("\n")));
        return Cli.OK;
    }
}
