package dev.tockwork.importing;

import com.github.kagkarlsson.scheduler.jdbc.DefaultJdbcCustomization;
import com.github.kagkarlsson.scheduler.jdbc.JdbcCustomization;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** db-scheduler's one table. */
final class TaskTable extends Fence {
    /** By default, db-scheduler takes a run for dead after six missed heartbeats, five minutes apart. */
    private static final Duration DEAD_AFTER = Duration.ofMinutes(30);

    private static final Duration POLL_INTERVAL = Duration.ofSeconds(10);
    private static final String FENCE_COLUMN = "tockwork_fence";
    private static final String BY_KEY = " WHERE task_name = ? AND task_instance = ?";

    private final String table;
    private final JdbcCustomization columns;

    TaskTable(String table, boolean utc) {
        this.table = table;
        columns = new DefaultJdbcCustomization(utc);
    }

    /** A task instance's next execution. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Execution(
            String task,
            String instance,
            byte @Nullable [] data,
            Instant at,
            boolean picked,
            @Nullable Instant lastSuccess,
            int failures,
            int priority,
            long version) {
        RowName name() {
            return RowName.of("", task, "/", instance).in(task).at(version, at, Arrays.hashCode(data));
        }
    }

    interface Visitor {
        void visit(Execution execution) throws SQLException;
    }

    List<RowName> names(Connection old) throws SQLException {
        List<RowName> names = new ArrayList<>();
        forEach(old, row -> names.add(row.name()));
        return names;
    }

    void lock(Connection old) throws SQLException {
        Sql.query(old, "SELECT version FROM " + table + " FOR UPDATE", row -> true);
    }

    void forEach(Connection old, Visitor visitor) throws SQLException {
        try (Statement statement = old.createStatement()) {
            statement.setFetchSize(1000);
            try (ResultSet rows =
                    statement.executeQuery("SELECT * FROM " + table + " ORDER BY task_name, task_instance")) {
                boolean priorities = hasPriority(rows.getMetaData());
                while (rows.next()) {
                    visitor.visit(new Execution(
                            rows.getString("task_name"),
                            rows.getString("task_instance"),
                            columns.getTaskData(rows, "task_data"),
                            columns.getInstant(rows, "execution_time"),
                            rows.getBoolean("picked"),
                            columns.getInstant(rows, "last_success"),
                            rows.getInt("consecutive_failures"),
                            priorities ? rows.getInt("priority") : 0,
                            rows.getLong("version")));
                }
            }
        }
    }

    /** An idle node leaves no trace in the table. The fence is what stops that one. */
    List<SignOfLife> signsOfLife(Connection old) throws SQLException {
        List<SignOfLife> signs = Sql.query(
                old,
                "SELECT picked_by, MAX(last_heartbeat) AS latest FROM " + table
                        + " WHERE picked = ? AND last_heartbeat IS NOT NULL GROUP BY picked_by",
                row -> new SignOfLife(
                        "Node " + row.getString(1) + " holds a task, with a heartbeat",
                        columns.getInstant(row, "latest"),
                        DEAD_AFTER),
                true);
        for (String column : List.of("last_success", "last_failure")) {
            signs.addAll(Sql.query(
                    old,
                    "SELECT MAX(" + column + ") AS latest FROM " + table + " HAVING COUNT(" + column + ") > 0",
                    row -> new SignOfLife("A task ended", columns.getInstant(row, "latest"), POLL_INTERVAL)));
        }
        return signs;
    }

    void release(Connection old, Execution execution, Instant at) throws SQLException {
        try (PreparedStatement statement = old.prepareStatement("UPDATE " + table
                + " SET execution_time = ?, picked = ?, picked_by = NULL, last_heartbeat = NULL" + BY_KEY)) {
            columns.setInstant(statement, 1, at);
            statement.setBoolean(2, false);
            statement.setString(3, execution.task);
            statement.setString(4, execution.instance);
            statement.executeUpdate();
        }
    }

    void delete(Connection old, Execution execution) throws SQLException {
        Sql.update(old, "DELETE FROM " + table + BY_KEY, execution.task, execution.instance);
    }

    /** Picking a row raises its version, and a new row lacks the column, so the check refuses both. */
    @Override
    void raise(Connection old) throws SQLException {
        Sql.update(old, "ALTER TABLE " + table + " ADD COLUMN " + FENCE_COLUMN + " BIGINT");
        Sql.update(old, "UPDATE " + table + " SET " + FENCE_COLUMN + " = version");
        check(old, table, constraint(table), FENCE_COLUMN + " IS NOT NULL AND " + FENCE_COLUMN + " = version");
    }

    @Override
    void lift(Connection old) throws SQLException {
        drop(old, table, "CONSTRAINT", constraint(table));
        drop(old, table, "COLUMN", FENCE_COLUMN);
    }

    /** Older schemas lack it. */
    private static boolean hasPriority(ResultSetMetaData columns) throws SQLException {
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            if (columns.getColumnLabel(i).equalsIgnoreCase("priority")) {
                return true;
            }
        }
        return false;
    }
}
