package dev.tockwork.importing;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.quartz.SchedulerException;
import org.quartz.spi.ClassLoadHelper;

/**
 * One scheduler's rows in Quartz's tables. {@code QuartzMigration}, in tockwork-quartz, makes one from an application's
 * properties. Needs Quartz and the application's classes on the class path.
 */
public final class QuartzSource extends Source {
    private final Settings settings;
    private final QuartzTarget.Opener target;

    /**
     * How the old scheduler was configured.
     *
     * @param scheduler its {@code instanceName}
     * @param prefix its {@code tablePrefix}
     * @param useProperties how job data is written when going back. Both encodings are read.
     * @param delegates its {@code driverDelegateInitString}
     * @param classes loads job classes, by the names that are stored
     * @param allowList what may be deserialized, given the job classes
     */
    public record Settings(
            String scheduler,
            String prefix,
            boolean useProperties,
            @Nullable String delegates,
            ClassLoadHelper classes,
            Function<Collection<Class<?>>, AllowList> allowList) {
        public Settings {
            Sql.tableName("org.quartz.jobStore.tablePrefix", prefix);
        }
    }

    public QuartzSource(DataSource dataSource, Settings settings, QuartzTarget.Opener target) {
        super(dataSource);
        this.settings = settings;
        this.target = target;
    }

    @Override
    String name() {
        return "Quartz scheduler '" + settings.scheduler + "' in " + settings.prefix.toUpperCase(Locale.ROOT) + "*";
    }

    @Override
    List<RowName> rows(Connection old) throws SQLException {
        // Quartz writes the name into its SQL as it is, so it cannot have stored anything under such a one.
        if (!isPlain(settings.scheduler)) {
            return List.of();
        }
        QuartzTables tables = tables(old);
        List<RowName> rows = new ArrayList<>();
        tables.jobs().forEach(key -> rows.add(QuartzTables.name(key)));
        tables.triggers().forEach(row -> rows.add(row.name()));
        tables.runs().forEach(run -> rows.add(QuartzTables.name(run)));
        tables.calendars().forEach(name -> rows.add(QuartzTables.calendarName(name)));
        tables.pausedGroups().forEach(group -> rows.add(QuartzTables.pauseName(group)));
        return List.copyOf(rows);
    }

    @Override
    Set<Object> snapshot(Connection old) throws SQLException {
        Set<Object> snapshot = super.snapshot(old);
        snapshot.addAll(tables(old).triggers());
        return snapshot;
    }

    @Override
    List<SignOfLife> signsOfLife(Connection old) throws SQLException {
        return tables(old).signsOfLife();
    }

    @Override
    void lock(Connection old) throws SQLException {
        tables(old).lock();
    }

    @Override
    void copy(Connection old, Transfer transfer) throws SQLException {

        withTarget(transfer, opened -> new QuartzCopy(old, settings, transfer, opened).run());
    }

    @Override
    void copyBack(Connection old, Transfer transfer) throws SQLException {
        withTarget(transfer, opened -> new QuartzCopyBack(old, settings, transfer, opened.store()).run());
    }

    @Override
    Fence fence() {
        return new QuartzFence(settings);
    }

    /** A mistyped name must not pass for a scheduler that has no jobs. */
    @Override
    void checkName(Connection old) throws SQLException {
        List<String> names = Sql.query(
                old,
                "SELECT DISTINCT SCHED_NAME FROM " + settings.prefix + "JOB_DETAILS ORDER BY 1",
                row -> row.getString(1));
        if (!names.isEmpty() && rows(old).isEmpty()) {
            throw new ImportException(name() + " has no rows. The tables hold jobs of " + String.join(", ", names)
                    + ": check org.quartz.scheduler.instanceName.");
        }
    }

    private interface Steps {
        void run(QuartzTarget target) throws SQLException, IOException, SchedulerException;
    }

    private void withTarget(Transfer transfer, Steps steps) throws SQLException {
        if (!isPlain(settings.scheduler)) {
            throw new ImportException("Quartz's tables cannot hold a scheduler named " + settings.scheduler);
        }
        try {
            QuartzTarget opened = target.open(transfer.target.connection());
            try {
                steps.run(opened);
            } finally {
                opened.store().shutdown();
            }
        } catch (IOException | SchedulerException e) {
            throw new ImportException("Could not copy " + name(), e);
        }
    }

    private static boolean isPlain(String name) {
        return !name.contains("'") && !name.contains("\\");
    }

    private QuartzTables tables(Connection old) {
        return new QuartzTables(old, settings, false);
    }
}
