package dev.tockwork.server.cli;

import dev.tockwork.Cron;
import dev.tockwork.Preview;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "cron", aliases = "preview", description = "Describe a cron expression, and print its next firings.")
final class CronCommand extends Subcommand {
    @Parameters(paramLabel = "EXPRESSION", description = "In quotes, such as '30 2 * * MON-FRI'.")
    private String expression = "";

    @Option(names = "--dialect", paramLabel = "DIALECT", description = "unix (the default), spring or quartz.")
    private Cron.Dialect dialect = Cron.Dialect.UNIX;

    @Option(names = "--zone", paramLabel = "ZONE", description = "Default: UTC, as in a jobs file.")
    private ZoneId zone = ZoneId.of("UTC");

    @Mixin
    private PreviewOptions options = new PreviewOptions();

    @Override
    public Integer call() {
        options.check(this);
        Cron cron = Cron.of(dialect, expression, zone);
        List<Instant> firings = Stream.iterate(
                        cron.next(options.from), Optional::isPresent, last -> last.flatMap(cron::next))
                .limit(options.count)
                .flatMap(Optional::stream)
                .toList();
        if (options.json) {
            terminal().json(new Preview(cron.describe(), firings));
        } else {
            terminal().line(cron.describe());
            PreviewOptions.print(terminal(), firings, zone);
        }
        return Cli.OK;
    }
}
