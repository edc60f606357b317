package dev.tockwork.importing;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.quartz.JobKey;
import org.quartz.JobPersistenceException;
import org.quartz.TriggerKey;
import org.quartz.impl.jdbcjobstore.FiredTriggerRecord;
import org.quartz.impl.jdbcjobstore.NoSuchDelegateException;
import org.quartz.impl.jdbcjobstore.StdJDBCDelegate;
import org.quartz.spi.OperableTrigger;
import org.slf4j.LoggerFactory;

/**
 * One scheduler's rows in Quartz's tables. Quartz's own delegate turns them into objects, but every serialized column goes
 * through the allow-list.
 */
final class QuartzTables extends StdJDBCDelegate {
    private static final String WHERE = " WHERE SCHED_NAME = ?";
    /** How late Quartz lets a node check in before it takes it for dead. */
    private static final Duration GRACE = Duration.ofMillis(7500);

    private final Connection old;
    private final QuartzSource.Settings settings;
    private @Nullable AllowList allowList;

    /** With {@code asProperties} it is only good for writing, and writes job data as text. */
    QuartzTables(Connection old, QuartzSource.Settings settings, boolean asProperties) {
        this.old = old;
        this.settings = settings;
        try {
            initialize(
                    LoggerFactory.getLogger(QuartzTables.class),
                    settings.prefix(),
                    settings.scheduler(),
                    "tockwork",
                    settings.classes(),
                    asProperties,
                    settings.delegates());
        } catch (NoSuchDelegateException e) {
            throw new ImportException("org.quartz.jobStore.driverDelegateInitString cannot be honoured", e);
        }
    }

    /** The columns of a trigger that say how to treat it. */
    record TriggerRow(TriggerKey key, JobKey job, String state, String type, long start, long next) {
        RowName name() {
            return QuartzTables.name(key).in(QuartzTables.name(job).text()).at(start);
        }
    }

    static RowName name(JobKey key) {
        return RowName.of("job:", key.getGroup(), ".", key.getName());
    }

    static RowName name(TriggerKey key) {
        return RowName.of("trigger:", key.getGroup(), ".", key.getName());
    }

    static RowName name(FiredTriggerRecord run) {
        return RowName.of("run:", run.getFireInstanceId())
                .in(name(run.getJobKey()).text());
    }

    static RowName calendarName(String name) {
        return RowName.of("calendar:", name);
    }

    static RowName pauseName(String group) {
        return RowName.of("pause:", group);
    }

    List<JobKey> jobs() throws SQLException {
        return select(
                "JOB_GROUP, JOB_NAME",
                "JOB_DETAILS",
                " ORDER BY 1, 2",
                row -> new JobKey(row.getString(2), row.getString(1)));
    }

    List<TriggerRow> triggers() throws SQLException {
        return select(
                "TRIGGER_GROUP, TRIGGER_NAME, JOB_GROUP, JOB_NAME, TRIGGER_STATE, TRIGGER_TYPE, START_TIME, NEXT_FIRE_TIME",
                "TRIGGERS",
                " ORDER BY 1, 2",
                row -> new TriggerRow(
                        new TriggerKey(row.getString(2), row.getString(1)),
                        new JobKey(row.getString(4), row.getString(3)),
                        row.getString(5),
                        row.getString(6),
                        row.getLong(7),
                        row.getLong(8)));
    }

    List<String> calendars() throws SQLException {
        return selectCalendars(old);
    }

    Set<String> pausedGroups() throws SQLException {
        return new TreeSet<>(selectPausedTriggerGroups(old));
    }

    /** The runs that had begun. A trigger that was only acquired still has its firing ahead of it. */
    List<FiredTriggerRecord> runs() throws SQLException {
        List<FiredTriggerRecord> runs = new ArrayList<>();
        for (String node : selectFiredTriggerInstanceNames(old)) {
            runs.addAll(selectInstancesFiredTriggerRecords(old, node));
        }
        runs.removeIf(run -> run.getFireInstanceState().equals(STATE_ACQUIRED));
        return runs;
    }

    OperableTrigger trigger(TriggerRow row)
            throws SQLException, IOException, ClassNotFoundException, JobPersistenceException {
        Object trigger;
        if (row.type.equals(TTYPE_BLOB)) {
            // Quartz 2.5.2 looks for this column in the wrong result, and so cannot read its own custom triggers.
            List<byte[]> blobs = Sql.query(
                    old,
                    "SELECT BLOB_DATA FROM " + tablePrefix + "BLOB_TRIGGERS" + WHERE
                            + " AND TRIGGER_GROUP = ? AND TRIGGER_NAME = ? AND BLOB_DATA IS NOT NULL",
                    blob -> blob.getBytes(1),
                    schedName,
                    row.key.getGroup(),
                    row.key.getName());
            trigger = blobs.isEmpty() ? null : deserialize(blobs.get(0));
        } else {
            trigger = selectTrigger(old, row.key);
        }
        if (trigger instanceof OperableTrigger operable) {
            return operable;
        }
        throw new IllegalArgumentException("The row that should hold its schedule is missing or empty");
    }

    /** Only clustered nodes check in. The others show when they fire. */
    List<SignOfLife> signsOfLife() throws SQLException {
        List<SignOfLife> signs = select(
                "INSTANCE_NAME, LAST_CHECKIN_TIME, CHECKIN_INTERVAL",
                "SCHEDULER_STATE",
                "",
                row -> sign("Node " + row.getString(1) + " checked in", row, GRACE.plusMillis(row.getLong(3))));
        signs.addAll(select(
                "INSTANCE_NAME, MAX(FIRED_TIME)",
                "FIRED_TRIGGERS",
                " GROUP BY INSTANCE_NAME",
                row -> sign("Node " + row.getString(1) + " took a trigger", row, GRACE)));
        signs.addAll(select(
                "SCHED_NAME, MAX(PREV_FIRE_TIME)",
                "TRIGGERS",
                " GROUP BY SCHED_NAME",
                row -> sign("A trigger fired", row, GRACE)));
        // Nothing tells a long run from a crashed one where the node does not check in.
        signs.addAll(select(
                "INSTANCE_NAME, FIRED_TIME",
                "FIRED_TRIGGERS f",
                " AND STATE = 'EXECUTING' AND NOT EXISTS (SELECT 1 FROM " + tablePrefix + "SCHEDULER_STATE s"
                        + " WHERE s.SCHED_NAME = f.SCHED_NAME AND s.INSTANCE_NAME = f.INSTANCE_NAME)",
                row -> sign(
                        "Node " + row.getString(1) + " began a run that has not ended",
                        row,
                        ChronoUnit.CENTURIES.getDuration())));
        return signs;
    }

    void lock() throws SQLException {
        select("LOCK_NAME", "LOCKS", " ORDER BY 1 FOR UPDATE", row -> true);
    }

    /** The format is decided for each row, as {@code useProperties} is not stored and may have changed. */
    @Override
    protected @Nullable Object getObjectFromBlob(ResultSet row, String column)
            throws ClassNotFoundException, IOException, SQLException {
        byte[] bytes = row.getBytes(column);
        if (bytes == null || bytes.length == 0) {
            return null;
        }
        if (AllowList.isSerialized(bytes)) {
            return deserialize(bytes);
        }
        // Any bytes at all parse as properties, but those that Quartz wrote begin with a comment.
        if (bytes[0] != '#' || !column.equals(COL_JOB_DATAMAP)) {
            throw new IOException(column + " holds neither a serialized object nor properties");
        }
        Properties properties = new Properties();
        properties.load(new ByteArrayInputStream(bytes));
        return convertFromProperty(properties);
    }

    private @Nullable Object deserialize(byte[] bytes) throws SQLException, IOException, ClassNotFoundException {
        if (allowList == null) {
            List<Class<?>> jobClasses = new ArrayList<>();
            for (String name : select("DISTINCT JOB_CLASS_NAME", "JOB_DETAILS", "", row -> row.getString(1))) {
                try {
                    jobClasses.add(classLoadHelper.loadClass(name));
                } catch (ClassNotFoundException e) {
                    logger.debug("The jobs of {} will be reported", name, e);
                }
            }
            allowList = settings.allowList().apply(jobClasses);
        }
        return allowList.read(bytes, classLoadHelper.getClassLoader());
    }

    private static SignOfLife sign(String what, ResultSet row, Duration patience) throws SQLException {
        return new SignOfLife(what, Instant.ofEpochMilli(row.getLong(2)), patience);
    }

    private <T> List<T> select(String columns, String table, String rest, Sql.RowReader<T> reader) throws SQLException {
        return Sql.query(old, "SELECT " + columns + " FROM " + tablePrefix + table + WHERE + rest, reader, schedName);
    }
}
