package dev.tockwork.server.cli;

import dev.tockwork.Tockwork;
import dev.tockwork.importing.DbSchedulerSource;
import dev.tockwork.importing.Import;
import dev.tockwork.importing.ImportReport;
import dev.tockwork.jdbc.JdbcStore;
import javax.sql.DataSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "db-scheduler", description = "Move db-scheduler's tasks in. Each becomes the job type of its name.")
final class ImportDbScheduler extends ImportTables {
    @Option(names = "--table", paramLabel = "NAME", description = "Default: scheduled_tasks.")
    private String table = "scheduled_tasks";

    @Option(names = "--timestamps-in-utc", description = "The application used alwaysPersistTimestampInUTC.")
    private boolean utc;

    @Override
    ImportReport run(DataSource old, DataSource target) {
        JdbcStore store = database.store(target);
        try (Tockwork tockwork = Tockwork.builder(store).build()) {
            DbSchedulerSource source =
                    DbSchedulerSource.of(old, tockwork).table(table).everyTaskAsJson();
            return execute(Import.of(utc ? source.timestampsInUtc() : source, target, store));
        }
    }
}
