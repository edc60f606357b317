package dev.tockwork.server.cli;

import dev.tockwork.server.crontab.Crontab;
import dev.tockwork.server.file.FileErrors;
import dev.tockwork.server.file.TextFiles;
import java.nio.file.Path;
import java.time.ZoneId;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "crontab", description = "Print a crontab as a jobs file.")
final class ImportCrontab extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "FILE", description = "Default: standard input, as from 'crontab -l'.")
    private Path file = Path.of("-");

    @Option(names = "--zone", paramLabel = "ZONE", description = "The zone that cron ran in. Default: this machine's.")
    private ZoneId zone = ZoneId.systemDefault();

    @Option(names = "--system", description = "Lines have a user, as is assumed of /etc/crontab and /etc/cron.d.")
    private boolean system;

    @Override
    public Integer call() {
        Path path = file.toAbsolutePath().normalize();
        boolean hasUsers = system || path.startsWith("/etc/crontab") || path.startsWith("/etc/cron.d");
        Crontab.Converted converted = Crontab.convert(file, TextFiles.read(file), zone, hasUsers);
        terminal().line(converted.yaml().stripTrailing());
        if (!converted.notes().isEmpty()) {
            terminal().warn(new FileErrors(file, converted.notes()).getMessage());
        }
        return converted.complete() ? Cli.OK : Cli.REFUSED;
    }
}
