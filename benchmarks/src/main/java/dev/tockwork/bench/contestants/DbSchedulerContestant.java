package dev.tockwork.bench.contestants;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerBuilder;
import com.github.kagkarlsson.scheduler.jdbc.MySQL8JdbcCustomization;
import com.github.kagkarlsson.scheduler.serializer.JacksonSerializer;
import com.github.kagkarlsson.scheduler.task.SchedulableInstance;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.VoidExecutionHandler;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.CronSchedule;
import com.github.kagkarlsson.scheduler.task.schedule.Schedule;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** db-scheduler with 10 threads, locking and fetching up to 1,000 jobs at a time. */
final class DbSchedulerContestant implements Contestant.Recurring {
    // Priorities are off, so it is spared the column and index for them.
    private static final String SCHEMA = """
            CREATE TABLE IF NOT EXISTS scheduled_tasks (
              task_name text, task_instance text, task_data bytea, version bigint NOT NULL,
              execution_time timestamptz NOT NULL, picked boolean NOT NULL, picked_by text, last_heartbeat timestamptz,
              last_success timestamptz, last_failure timestamptz, consecutive_failures int,
              PRIMARY KEY (task_name, task_instance));
            CREATE INDEX IF NOT EXISTS by_execution_time ON scheduled_tasks (execution_time);
            CREATE INDEX IF NOT EXISTS by_last_heartbeat ON scheduled_tasks (last_heartbeat)""";

    private static final String MYSQL_SCHEMA = """
            CREATE TABLE IF NOT EXISTS scheduled_tasks (
              task_name varchar(100), task_instance varchar(100), task_data blob, version bigint NOT NULL,
              execution_time timestamp(6) NOT NULL, picked boolean NOT NULL, picked_by varchar(50),
              last_heartbeat timestamp(6) NULL, last_success timestamp(6) NULL, last_failure timestamp(6) NULL,
              consecutive_failures int,
              PRIMARY KEY (task_name, task_instance), INDEX (execution_time), INDEX (last_heartbeat))""";

    private final Setup setup;
    private final HikariDataSource pool;
    private final List<Task<Payload>> types;
    private final Task<Payload> recurring;
    private final Scheduler scheduler;

    DbSchedulerContestant(Setup setup) throws SQLException {
        this.setup = setup;
        pool = setup.newPool();
        boolean mysql = !setup.url().startsWith("jdbc:postgresql:");
        pool.addDataSourceProperty(mysql ? "rewriteBatchedStatements" : "reWriteBatchedInserts", "true");
        if (mysql) {
            // These spare it the gap locks, and the round trips with which MySQL's driver asks for the session's state.
            pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
            pool.addDataSourceProperty("useLocalSessionState", "true");
            pool.addDataSourceProperty("cachePrepStmts", "true");
        }
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(mysql ? MYSQL_SCHEMA : SCHEMA);
        }
        VoidExecutionHandler<Payload> handler =
                (instance, context) -> setup.handler().accept(instance.getData());
        types = setup.mapTypes(name -> Tasks.oneTime(name, Payload.class).execute(handler));
        // Its fastest form: instances of one task share a cron that is parsed once, instead of storing one each. Only
        // successors follow this cron, which is half a day away so that none falls due during a run.
        recurring = Tasks.recurring("daily", daily(LocalTime.now(ZoneOffset.UTC).plusHours(12)), Payload.class)
                .doNotScheduleOnStartup()
                .execute(handler);
        List<Task<?>> tasks = new ArrayList<>(types);
        tasks.add(recurring);
        SchedulerBuilder builder = Scheduler.create(pool, tasks)
                .serializer(new JacksonSerializer())
                .threads(10)
                .pollUsingLockAndFetch(20, 100)
                .pollingInterval(Duration.ofMillis(100));
        if (mysql) {
            // Its own dialect for MariaDB cannot lock and fetch, which is its fastest way there too.
            builder.jdbcCustomization(new MySQL8JdbcCustomization(true));
        }
        if (setup.tuning() != Tuning.THROUGHPUT) {
            builder.pollingInterval(Duration.ofMillis(10)).enableImmediateExecution();
        }
        if (setup.tuning() == Tuning.RECOVERY) {
            builder.heartbeatInterval(Duration.ofSeconds(1)).missedHeartbeatsLimit(4);
        }
        scheduler = builder.build();
    }

    @Override
    public void start() {
        scheduler.start();
    }

    @Override
    public void enqueue(Payload payload) {
        scheduler.scheduleIfNotExists(instance(payload), Instant.now());
    }

    @Override
    public void enqueueAll(List<Payload> payloads) {
        scheduler.scheduleBatch(payloads.stream()
                .<SchedulableInstance<?>>map(p -> SchedulableInstance.of(instance(p), p.time()))
                .toList());
    }

    @Override
    public void scheduleDaily(List<Payload> payloads, LocalTime time) {
        scheduler.scheduleBatch(
                payloads.stream()
                        .<TaskInstance<?>>map(p -> recurring.instance(p.key(), p))
                        .toList(),
                daily(time).getInitialExecutionTime(Instant.now()));
    }

    @Override
    public String anyUnfinishedJob() {
        return "SELECT 1 FROM scheduled_tasks ORDER BY execution_time DESC LIMIT 1";
    }

    @Override
    public String firingsDueBy(Instant time) {
        return "SELECT 1 FROM scheduled_tasks WHERE execution_time <= '" + time + "'";
    }

    @Override
    public void close() {
        if (scheduler.getSchedulerState().isStarted()) {
            scheduler.stop();
        }
        pool.close();
    }

    private TaskInstance<Payload> instance(Payload payload) {
        return types.get(setup.typeOf(payload)).instance(payload.key(), payload);
    }

    private static Schedule daily(LocalTime time) {
        return new CronSchedule(Setup.dailyCron(time), ZoneOffset.UTC);
    }
}
