package dev.tockwork.server.cli;

import dev.tockwork.StoreException;
import dev.tockwork.importing.ImportException;
import dev.tockwork.server.file.FileErrors;
import dev.tockwork.web.json.Values;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The {@code tockwork} command, and its exit codes. */
@Command(
        name = "tockwork",
        description = "A clustered cron for HTTP endpoints and commands, and the console of any Tockwork database.",
        mixinStandardHelpOptions = true,
        versionProvider = Cli.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        usageHelpAutoWidth = true,
        subcommands = {
            ServeCommand.class,
            ValidateCommand.class,
            ListCommand.class,
            ShowCommand.class,
            ExplainCommand.class,
            RunCommand.class,
            PauseCommand.Pause.class,
            PauseCommand.Resume.class,
            BulkCommand.Retry.class,
            BulkCommand.Cancel.class,
            BulkCommand.Discard.class,
            CronCommand.class,
            PrintCommands.Ddl.class,
            PrintCommands.Schema.class,
            ImportCommand.class
        })
public final class Cli {
    static final int OK = 0;

    /** Not done, or not all of it: a wrong file, an unknown name, a job in the wrong state. */
    static final int REFUSED = 1;

    static final int USAGE = 2;
    static final int NO_DATABASE = 3;

    final Map<String, String> environment;

    private Cli(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Runs one command, and returns its exit code. */
    public static int run(Map<String, String> environment, PrintWriter out, PrintWriter err, String... args) {
        Terminal terminal = new Terminal(out, err);
        int exit = new CommandLine(new Cli(environment))
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false) // "@daily" is a cron, not a file of arguments.
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, converter(Values::duration))
                .registerConverter(Instant.class, converter(Values::instant))
                .registerConverter(ZoneId.class, converter(Values::zone))
                .setParameterExceptionHandler((mistake, given) -> misuse(mistake, terminal))
                .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, terminal))
                .execute(args);
        if (exit == OK && out.checkError()) {
            terminal.warn("Not all of the output could be written");
            return REFUSED;
        }
        return exit;
    }

    private static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        };
    }

    private static int misuse(ParameterException mistake, Terminal terminal) {
        CommandLine command = mistake.getCommandLine();
        terminal.warn(Database.withoutPasswords(String.valueOf(mistake.getMessage())));
        if (!CommandLine.UnmatchedArgumentException.printSuggestions(mistake, command.getErr())) {
            command.usage(command.getErr());
        }
        return USAGE;
    }

    private static int report(Exception failure, Terminal terminal) throws Exception {
        boolean database = failure instanceof StoreException;
        if (!(database
                || failure instanceof FileErrors
                || failure instanceof ImportException
                || failure instanceof IllegalArgumentException
                || failure instanceof IllegalStateException)) {
            throw failure;
        }
        terminal.warn(Database.withoutPasswords(String.valueOf(failure.getMessage())));
        return database ? NO_DATABASE : REFUSED;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Tockwork " + Cli.class.getPackage().getImplementationVersion()};
        }
    }
}
