package dev.tockwork.quartz;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.importing.Import;
import dev.tockwork.testing.Dbms;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SchedulerFactory;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.impl.SchedulerRepository;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.impl.jdbcjobstore.StdJDBCDelegate;

/** A database with Quartz's tables, and nodes of one scheduler on it: real Quartz's, and Tockwork's. */
final class Move implements AutoCloseable {
    static final Instant LATER = Instant.parse("2090-03-01T10:00:00Z");

    final String name = "move" + UUID.randomUUID().toString().substring(0, 8);
    /** What has begun to run, on any node. */
    final List<JobExecutionContext> runs = new CopyOnWriteArrayList<>();

    private final HikariDataSource pool = new HikariDataSource();
    private final String source = Cluster.source(pool::getConnection);
    private final Dbms dbms;
    private final List<Scheduler> nodes = new ArrayList<>();
    private final CountDownLatch end = new CountDownLatch(1);

    /** With "hang" in its data, a run that is not a recovery lasts until the test ends. */
    public static class Noting implements Job {
        @Override
        public void execute(JobExecutionContext context) throws JobExecutionException {
            try {
                Move move = (Move) context.getScheduler().getContext().get("move");
                move.runs.add(context);
                if (context.getMergedJobDataMap().containsKey("hang") && !context.isRecovering()) {
                    move.end.await();
                }
            } catch (SchedulerException | InterruptedException e) {
                throw new JobExecutionException(e);
            }
        }
    }

    Move() throws Exception {
        this(Dbms.POSTGRESQL);
    }

    Move(Dbms dbms) throws Exception {
        this.dbms = dbms;
        pool.setJdbcUrl(dbms.newDatabase());
        pool.setMinimumIdle(0);
        String script = dbms.isMysql() ? "mysql_innodb" : dbms == Dbms.H2 ? "h2" : "postgres";
        try (InputStream in = StdJDBCDelegate.class.getResourceAsStream("tables_" + script + ".sql")) {
            String sql = new String(in.readAllBytes(), StandardCharsets.UTF_8).replaceAll("(?m)^\\s*(#|--).*$", "");
            execute(Stream.of(sql.split(";"))
                    .filter(each -> !each.isBlank() && !each.contains("COMMIT"))
                    .toArray(String[]::new));
        }
    }

    /** Those for which Quartz has tables. */
    static List<Dbms> databases() {
        return Dbms.found().stream().filter(dbms -> dbms != Dbms.SQLITE).toList();
    }

    static JobBuilder job(String name) {
        return JobBuilder.newJob(Noting.class).withIdentity(name, "jobs");
    }

    static TriggerBuilder<Trigger> trigger(String name) {
        return TriggerBuilder.newTrigger().withIdentity(name).startAt(Date.from(LATER));
    }

    /** Settings are written "jobStore.isClustered=true". */
    Scheduler quartz(String... settings) throws SchedulerException {
        return node(new StdSchedulerFactory(properties(settings)));
    }

    Scheduler tockwork(String... settings) throws SchedulerException {
        return node(new TockworkSchedulerFactory(properties(settings)));
    }

    Import migration(String... settings) {
        return QuartzMigration.of(properties(settings), pool);
    }

    void execute(String... statements) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    void awaitRuns(int count) {
        Cluster.until(() -> runs.size() >= count);
    }

    private Scheduler node(SchedulerFactory factory) throws SchedulerException {
        Scheduler node = factory.getScheduler();
        SchedulerRepository.getInstance().remove(node.getSchedulerName());
        node.getContext().put("move", this);
        nodes.add(node);
        return node;
    }

    private Properties properties(String... settings) {
        Properties properties = new Properties();
        Stream.concat(
                        Stream.of(
                                "scheduler.instanceName=" + name,
                                "scheduler.idleWaitTime=1000",
                                "threadPool.threadCount=3",
                                "jobStore.class=org.quartz.impl.jdbcjobstore.JobStoreTX",
                                "jobStore.driverDelegateClass=org.quartz.impl.jdbcjobstore."
                                        + (dbms == Dbms.POSTGRESQL ? "PostgreSQLDelegate" : "StdJDBCDelegate"),
                                "jobStore.dataSource=" + source),
                        Stream.of(settings))
                .map(setting -> setting.split("=", 2))
                .forEach(pair -> properties.setProperty("org.quartz." + pair[0], pair[1]));
        return properties;
    }

    @Override
    public void close() throws SchedulerException {
        end.countDown();
        for (Scheduler node : nodes) {
            node.shutdown();
        }
        pool.close();
    }
}
