package dev.tockwork.importing;

import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.helper.ScheduleAndData;
import dev.tockwork.Job;
import dev.tockwork.JobType;
import dev.tockwork.Schedule;
import dev.tockwork.Tockwork;
import dev.tockwork.importing.ImportReport.Status;
import dev.tockwork.importing.TaskTable.Execution;
import dev.tockwork.importing.TaskWriter.Task;
import dev.tockwork.importing.Transfer.Converted;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * db-scheduler's table, and what each of its tasks becomes. A row whose task is not mapped stops the import. Options change
 * this object. Needs db-scheduler on the class path.
 */
public final class DbSchedulerSource extends Source {
    private final Tockwork tockwork;
    private final TaskMappings convert = new TaskMappings();
    private final Map<String, Mapping> mappings = new HashMap<>();
    private String table = "scheduled_tasks";
    private boolean utc;
    private Mapping otherwise = row -> {
        throw new IllegalArgumentException("Task '" + row.task() + "' is not mapped to a job type");
    };

    private interface Mapping {
        Converted<Task> convert(Execution row) throws IOException, ClassNotFoundException;
    }

    private DbSchedulerSource(DataSource dataSource, Tockwork tockwork) {
        super(dataSource);
        this.tockwork = Objects.requireNonNull(tockwork, "tockwork");
    }

    /**
     * Begins with no task mapped.
     *
     * @param tockwork an instance on the store to import into, whose codec and limits apply. Start it afterwards.
     */
    public static DbSchedulerSource of(DataSource dataSource, Tockwork tockwork) {
        return new DbSchedulerSource(dataSource, tockwork);
    }

    /** The default is {@code scheduled_tasks}. */
    public DbSchedulerSource table(String name) {
        table = Sql.tableName("table", name);
        return this;
    }

    /** For an application that used {@code alwaysPersistTimestampInUTC}. Otherwise, import in the old JVM's time zone. */
    public DbSchedulerSource timestampsInUtc() {
        utc = true;
        return this;
    }

    /** The application's own, for rows that are not Java-serialized. The default reads plain Jackson output, and Gson's except for times of day. */
    public DbSchedulerSource serializer(Serializer serializer) {
        convert.data.use(serializer);
        return this;
    }

    /** Lets Java-serialized data hold these classes or packages, besides the mapped class's package and {@link AllowList}'s own. */
    public DbSchedulerSource allow(Collection<String> patterns) {
        convert.data.allow(patterns);
        return this;
    }

    /** Each instance becomes a job, with its data as the payload and its id as the key. */
    public <T> DbSchedulerSource oneTime(String task, JobType<T> type) {
        return oneTime(task, payloadClass(type), (instance, data) -> TaskMappings.job(type, data));
    }

    /** Each instance becomes the job that {@code mapping} makes of its id and data. The key is the id, unless the job has one. */
    public <D> DbSchedulerSource oneTime(
            String task, Class<D> dataClass, BiFunction<String, @Nullable D, Job<?>> mapping) {
        return map(task, row -> convert.oneTime(row, dataClass, mapping));
    }

    /** A recurring task becomes this schedule, which keeps the task's next execution and last success. */
    public DbSchedulerSource recurring(String task, Schedule schedule) {
        return recurring(task, schedule, Void.class);
    }

    /** The same for a task with data, which becomes the schedule's {@link dev.tockwork.Firing#state saved state}. */
    public DbSchedulerSource recurring(String task, Schedule schedule, Class<?> stateClass) {
        return map(task, row -> convert.recurring(row, schedule, stateClass));
    }

    /**
     * Each instance of a task with a persistent schedule becomes a schedule named {@code task/instance}, in the group {@code
     * task}. The payload is what {@link ScheduleAndData#getData()} gives.
     */
    public <T> DbSchedulerSource dynamic(String task, JobType<T> type) {
        Class<T> payloadClass = payloadClass(type);
        return map(task, row -> convert.dynamic(row, type, payloadClass));
    }

    /** The same, with the job that {@code mapping} makes of the instance's id and data. */
    public <D extends ScheduleAndData> DbSchedulerSource dynamic(
            String task, Class<D> dataClass, BiFunction<String, D, Job<?>> mapping) {
        return map(task, row -> convert.dynamic(row, dataClass, mapping));
    }

    /**
     * Maps each remaining one-time or dynamic task to the job type of the same name, with its JSON as the payload. For use
     * outside the application, with the default codec.
     */
    public DbSchedulerSource everyTaskAsJson() {
        otherwise = convert::byName;
        return this;
    }

    private DbSchedulerSource map(String task, Mapping mapping) {
        if (mappings.putIfAbsent(task, mapping) != null) {
            throw new IllegalArgumentException("Task '" + task + "' is mapped twice");
        }
        return this;
    }

    @SuppressWarnings("unchecked") // A JobType<T> has T as its payload's type.
    private static <T> Class<T> payloadClass(JobType<T> type) {
        if (type.payloadType() instanceof Class<?> plain) {
            return (Class<T>) plain;
        }
        throw new IllegalArgumentException(
                "Job type '" + type + "' is generic, so give the data's class and a mapping");
    }

    @Override
    String name() {
        return "db-scheduler's table " + table.toLowerCase(Locale.ROOT);
    }

    @Override
    List<RowName> rows(Connection old) throws SQLException {
        return tasks().names(old);
    }

    @Override
    List<SignOfLife> signsOfLife(Connection old) throws SQLException {
        return tasks().signsOfLife(old);
    }

    @Override
    void lock(Connection old) throws SQLException {
        tasks().lock(old);
    }

    @Override
    void copy(Connection old, Transfer transfer) throws SQLException {
        Transfer.Batch<Task> batch = transfer.batch(new TaskWriter(tockwork, transfer.target)::write);
        tasks().forEach(
                        old,
                        row -> batch.add(
                                row.name(),
                                () -> mappings.getOrDefault(row.task(), otherwise)
                                        .convert(row)));
        batch.flush();
    }

    @Override
    void copyBack(Connection old, Transfer transfer) throws SQLException {
        TaskTable tasks = tasks();
        TaskWriter writer = new TaskWriter(tockwork, transfer.target);
        tasks.forEach(old, row -> {
            String note = transfer.marks.of(row.name()).orElse("");
            if (note.isEmpty() || note.equals(Marks.SKIPPED)) {
                return;
            }
            Optional<Instant> next = writer.takeBack(note);
            if (transfer.marks.changed(row.name())) {
                transfer.report(
                        row.name(), Status.SKIPPED, "It has been replaced since the import, and stays as it is");
            } else if (next.isPresent()) {
                tasks.release(old, row, next.get());
                transfer.report(row.name(), Status.MOVED, "next at " + next.get());
            } else {
                tasks.delete(old, row);
                transfer.report(row.name(), Status.FINISHED, "It has ended since the import");
            }
        });
    }

    @Override
    Fence fence() {
        return tasks();
    }

    private TaskTable tasks() {
        return new TaskTable(table, utc);
    }
}
