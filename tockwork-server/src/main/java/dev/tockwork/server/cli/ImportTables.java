package dev.tockwork.server.cli;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.importing.Import;
import dev.tockwork.importing.ImportReport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the importer of a scheduler that keeps its jobs in tables. */
abstract class ImportTables extends Subcommand {
    @Mixin
    Database database = new Database();

    @Option(names = "--from", paramLabel = "JDBC_URL", description = "The old tables' database. Default: that of --db.")
    private @Nullable String from;

    @Option(names = "--dry-run", description = "Convert every row, report, and keep nothing.")
    private boolean dryRun;

    @Option(names = "--go-back", description = "Hand the jobs back to the old scheduler.")
    private boolean goBack;

    @Option(names = "--skip", paramLabel = "NAME", description = "Leave this row behind for good. Repeatable.")
    private List<String> skipped = new ArrayList<>();

    @Option(names = "--old-nodes-are-stopped", description = "Go ahead in spite of signs that old nodes run.")
    private boolean stopped;

    @Option(names = "--no-fence", description = "Leave the old tables usable, so that old nodes would fire jobs too.")
    private boolean noFence;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    private final Set<String> tenthsShown = new HashSet<>();

    /** Makes the import, and gives it to {@link #execute}. */
    abstract ImportReport run(DataSource old, DataSource target) throws IOException;

    @Override
    public final Integer call() throws IOException {
        if (dryRun && goBack) {
            throw misuse("Give --dry-run or --go-back, not both");
        }
        if (!database.isNamed(environment())) {
            throw misuse("Give --db, the database that the jobs are to move into. An import has no default one");
        }
        try (HikariDataSource old = from == null ? null : Database.open(from, environment(), "TOCKWORK_FROM");
                HikariDataSource target = database.open(environment())) {
            ImportReport report = run(old == null ? target : old, target);
            if (json) {
                terminal().json(report);
            } else {
                terminal()
                        .line(report.toString().stripTrailing()
                                + (dryRun ? "\nThis was a dry run: no job was stored." : ""));
            }
            return report.ok() ? Cli.OK : Cli.REFUSED;
        }
    }

    final ImportReport execute(Import move) {
        move.skip(skipped).onProgress(this::show);
        if (stopped) {
            move.oldNodesAreStopped();
        }
        if (noFence) {
            move.withoutFence();
        }
        return dryRun ? move.dryRun() : goBack ? move.goBack() : move.run();
    }

    /** A line for each tenth of a step, which suits a log as well as a terminal. */
    private void show(Import.Progress progress) {
        if (tenthsShown.add(progress.step() + progress.done() * 10 / Math.max(1, progress.total()))) {
            terminal().warn(progress.step() + ": " + progress.done() + " of " + progress.total());
        }
    }
}
