package dev.tockwork.server.cli;

import dev.tockwork.Preview;
import dev.tockwork.Schedule;
import dev.tockwork.Schedules;
import dev.tockwork.Tockwork;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.server.file.FileErrors;
import dev.tockwork.server.file.JobsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "validate", description = "Check a jobs file, and print each job's next firings.")
final class ValidateCommand extends Subcommand {
    record Checked(String name, String runs, String description, String zone, List<Instant> firings) {}

    record Report(boolean valid, List<Checked> jobs, List<FileErrors.Problem> errors) {}

    @Parameters(paramLabel = "FILE", description = "The jobs file, or - for standard input.")
    private Path file = Path.of("");

    @Mixin
    private PreviewOptions options = new PreviewOptions();

    @Override
    public Integer call() throws IOException {
        options.check(this);
        Terminal terminal = terminal();
        List<Checked> jobs;
        try {
            jobs = rehearse(JobsFile.read(file));
        } catch (FileErrors e) {
            if (options.json) {
                terminal.json(new Report(false, List.of(), e.problems()));
            }
            throw e;
        }
        if (options.json) {
            terminal.json(new Report(true, jobs, List.of()));
            return Cli.OK;
        }
        for (Checked job : jobs) {
            terminal.line(job.name + ": " + job.description);
            terminal.line("  " + job.runs.replace("\n", "\n  "));
            PreviewOptions.print(terminal, job.firings, ZoneId.of(job.zone));
            terminal.line("");
        }
        terminal.line("The file is valid, and has " + jobs.size() + (jobs.size() == 1 ? " job." : " jobs."));
        return Cli.OK;
    }

    /** Asks the real engine, on a database of its own whose clock stands still, so that a server cannot disagree. */
    private List<Checked> rehearse(JobsFile jobs) throws IOException {
        Path directory = Files.createTempDirectory("tockwork-validate");
        try (var pool = Database.open("jdbc:sqlite:" + directory.resolve("db") + "?synchronous=off", Map.of(), "")) {
            Tockwork.Builder<?> builder = Tockwork.builder(
                            JdbcStore.of(pool).clock(Clock.fixed(options.from, ZoneOffset.UTC)))
                    .nodeName("validate");
            jobs.declare(builder, Map.of(), () -> true);
            try (Tockwork tockwork = builder.build()) {
                jobs.calendars().forEach(tockwork.schedules()::putCalendar);
                return jobs.jobs().stream()
                        .map(job -> check(job, tockwork.schedules()))
                        .toList();
            }
        } finally {
            FileSystemUtils.deleteRecursively(directory);
        }
    }

    private Checked check(JobsFile.Entry job, Schedules schedules) {
        Schedule schedule = job.schedule();
        Preview preview = schedule == null
                ? new Preview("Only when it is asked to run", List.of())
                : schedules.preview(schedule, options.count);
        boolean disabled = schedule != null && !schedule.isEnabled();
        return new Checked(
                job.name(),
                job.work().describe(),
                preview.description() + (disabled ? ", but it is disabled" : ""),
                job.zone().getId(),
                disabled ? List.of() : preview.firings());
    }
}
