package dev.tockwork.importing;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.testhelper.ManualScheduler;
import com.github.kagkarlsson.scheduler.testhelper.SettableClock;
import com.github.kagkarlsson.scheduler.testhelper.TestHelper;
import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.Tockwork;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.testing.Dbms;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A database with db-scheduler's table, which the real library fills, and with Tockwork's beside it. */
final class OldApp implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final Instant LATER = Instant.parse("2090-03-01T10:00:00Z");

    final HikariDataSource old;
    final HikariDataSource target;
    final Tockwork tockwork;

    OldApp() {
        this(Dbms.POSTGRESQL);
    }

    OldApp(Dbms dbms) {
        this(dbms, dbms);
    }

    OldApp(Dbms from, Dbms to) {
        old = pool(from);
        target = from == to ? old : pool(to);
        boolean mysql = from.isMysql();
        String time = mysql ? "datetime(6)" : "timestamp with time zone";
        execute("CREATE TABLE scheduled_tasks (task_name varchar(100) NOT NULL, task_instance varchar(300) NOT NULL,"
                + " task_data " + (mysql ? "longblob" : "bytea") + ", execution_time " + time
                + ", picked boolean NOT NULL,"
                + " picked_by varchar(100), last_success " + time + ", last_failure " + time
                + ", consecutive_failures int,"
                + " last_heartbeat " + time + ", version bigint NOT NULL, priority smallint,"
                + " PRIMARY KEY (task_name, task_instance))");
        tockwork = Tockwork.builder(JdbcStore.of(target)).build();
    }

    /** Those that db-scheduler runs on. */
    static List<Dbms> databases() {
        return Dbms.found().stream().filter(dbms -> dbms != Dbms.SQLITE).toList();
    }

    SchedulerClient client(Serializer serializer) {
        return SchedulerClient.Builder.create(old)
                .serializer(serializer)
                .enablePriority()
                .build();
    }

    void schedule(String task, String instance, Object data, Instant at) {
        schedule(Serializer.DEFAULT_JAVA_SERIALIZER, task, instance, data, at);
    }

    void schedule(Serializer serializer, String task, String instance, Object data, Instant at) {
        assertThat(client(serializer).scheduleIfNotExists(new TaskInstance<>(task, instance, data), at))
                .isTrue();
    }

    /** A started node that runs tasks when it is told to, on a clock that stands at {@code now}. */
    ManualScheduler node(Instant now, Task<?>... tasks) {
        SettableClock clock = new SettableClock();
        clock.set(now);
        return TestHelper.createManualScheduler(old, tasks).clock(clock).start();
    }

    DbSchedulerSource source() {
        return DbSchedulerSource.of(old, tockwork);
    }

    Import importing(DbSchedulerSource source) {
        return Import.of(source, target);
    }

    /** The next execution of each row, by name. */
    Map<String, Instant> executions() {
        try (Connection connection = old.getConnection()) {
            return Sql.query(
                            connection,
                            "SELECT task_name, task_instance, execution_time FROM scheduled_tasks",
                            row -> Map.entry(
                                    row.getString(1) + "/" + row.getString(2),
                                    row.getTimestamp(3).toInstant()))
                    .stream()
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    void execute(String sql) {
        try (Connection connection = old.getConnection()) {
            Sql.update(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        tockwork.close();
        target.close();
        old.close();
    }

    private static HikariDataSource pool(Dbms dbms) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(dbms.newDatabase());
        pool.setMinimumIdle(0);
        return pool;
    }
}
