package dev.tockwork.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobKey.jobKey;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.ExecuteInJTATransaction;
import org.quartz.JobPersistenceException;
import org.quartz.Scheduler;
import org.quartz.SchedulerConfigException;
import org.quartz.SchedulerException;
import org.quartz.simpl.RAMJobStore;
import org.quartz.utils.ConnectionProvider;

class FactoryTest {
    private final Cluster cluster = Backend.postgres();

    @ExecuteInJTATransaction
    public static final class Jta extends Jobs.Plain {}

    /** Opens a connection for each request, and counts its shutdowns. */
    public static final class Provider implements ConnectionProvider {
        static final AtomicInteger SHUTDOWNS = new AtomicInteger();
        private String url;

        public void setUrl(String given) {
            url = given;
        }

        @Override
        public Connection getConnection() throws SQLException {
            return DriverManager.getConnection(url);
        }

        @Override
        public void initialize() {}

        @Override
        public void shutdown() {
            SHUTDOWNS.incrementAndGet();
        }
    }

    @AfterEach
    void close() throws SchedulerException {
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "scheduler.wrapJobExecutionInUserTransaction=true",
                "scheduler.rmi.export=true",
                "scheduler.rmi.proxy=true",
                "scheduler.jmx.proxy=true",
                "jobStore.class=com.acme.MongoStore",
                "jobStore.class=org.quartz.impl.jdbcjobstore.JobStoreCMT",
                "jobStore.dataSource=nowhere",
                "jobStore.misfireTreshold=1",
                "jobStore.misfireThreshold=soon",
                "tockwork.alow=com.acme",
                "tockwork.verifySchemaOnly=yes",
                "tockwork.concurrency=0"
            })
    void whatCannotBeHonouredIsRefusedByName(String setting) {
        assertThatThrownBy(() -> cluster.node(setting))
                .isInstanceOf(SchedulerConfigException.class)
                .hasMessageContaining("org.quartz." + setting.substring(0, setting.indexOf('=')));
    }

    @Test
    void aJobThatAsksForJtaIsRefused() {
        assertThatThrownBy(() -> cluster.node().addJob(Jobs.durable("j", Jta.class), false))
                .hasMessageContaining("@ExecuteInJTATransaction");
    }

    @Test
    void theReportNamesWhatIsHonouredAndIgnoredButNoValue() {
        String[] report = new Configuration(cluster.properties("dataSource.main.password=hunter2"))
                .report()
                .split("Ignored", -1);
        assertThat(report[0])
                .contains("threadPool.threadCount", "jobStore.isClustered", "dataSource.main.password")
                .doesNotContain("hunter2");
        assertThat(report[1])
                .contains("jobStore.driverDelegateClass", "jobStore.clusterCheckinInterval", "scheduler.idleWaitTime");
    }

    @Test
    void aSchedulerInMemoryStaysOnQuartz() throws Exception {
        Properties properties = cluster.properties();
        properties.keySet().removeIf(name -> name.toString().contains("jobStore"));
        Scheduler node = cluster.node(new TockworkSchedulerFactory(), properties);
        node.scheduleJob(Jobs.job("j"), Jobs.now("t"));
        node.start();
        cluster.awaitRun(1);
        assertThat(node.getMetaData().getJobStoreClass()).isEqualTo(RAMJobStore.class);
    }

    @Test
    void aFileWithAConnectionProviderIsAllThatItTakes(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("quartz.properties"), """
                org.quartz.scheduler.instanceName = %s
                org.quartz.threadPool.threadCount = 1
                org.quartz.jobStore.class = org.quartz.impl.jdbcjobstore.JobStoreTX\s
                org.quartz.jobStore.dataSource = main
                org.quartz.dataSource.main.connectionProvider.class = %s
                org.quartz.dataSource.main.url = %s
                org.quartz.tockwork.schema = jobs
                org.quartz.tockwork.tablePrefix = my_
                """.formatted(
                        cluster.name,
                        Provider.class.getName(),
                        cluster.backend.pool().getJdbcUrl())
                .replace("\n", "\r\n"));
        TockworkSchedulerFactory factory = new TockworkSchedulerFactory(file.toString());
        Scheduler node = factory.getScheduler();
        assertThat(factory.getScheduler()).isSameAs(node);
        node.getContext().put("cluster", cluster);
        node.scheduleJob(Jobs.job("j"), Jobs.now("t"));
        node.start();
        cluster.awaitRun(1);
        node.shutdown(true);

        assertThat(Provider.SHUTDOWNS).hasValue(1);
        assertThat(cluster.query("SELECT key FROM jobs.my_runs"))
                .singleElement()
                .asString()
                .startsWith("DEFAULT.j by DEFAULT.t");
    }

    @Test
    void schedulersOfOneNameWithDifferentTablePrefixesStayApart() throws Exception {
        cluster.node("jobStore.tablePrefix=qrtz_").addJob(Jobs.durable("j", Jobs.Plain.class), false);
        assertThat(cluster.node().checkExists(jobKey("j"))).isTrue();
        assertThat(cluster.node("jobStore.tablePrefix=OTHER_").checkExists(jobKey("j")))
                .isFalse();
    }

    @Test
    void aStartThatFailsSaysWhyAndCanBeRepeated() throws Exception {
        AtomicBoolean down = new AtomicBoolean();
        Scheduler node = cluster.node("jobStore.dataSource="
                + Cluster.source(() -> {
                    if (down.get()) {
                        throw new SQLException("The database is down", "08001");
                    }
                    return cluster.backend.pool().getConnection();
                }));
        node.scheduleJob(Jobs.job("j"), Jobs.now("t"));
        down.set(true);
        assertThatThrownBy(node::start)
                .isInstanceOf(SchedulerException.class)
                .hasStackTraceContaining("The database is down");
        assertThatThrownBy(() -> node.checkExists(jobKey("j"))).isInstanceOf(JobPersistenceException.class);
        down.set(false);
        node.start();
        cluster.awaitRun(1);
    }

    @Test
    void aPoolOfNoThreadsOnlySchedules() throws Exception {
        Properties properties = cluster.properties("threadPool.class=org.quartz.simpl.ZeroSizeThreadPool");
        properties.remove("org.quartz.threadPool.threadCount");
        Scheduler client = cluster.node(cluster.factory(), properties);
        client.start();
        client.scheduleJob(Jobs.job("j"), Jobs.now("t"));
        Scheduler worker = cluster.started();
        assertThat(cluster.awaitRun(1).getScheduler()).isSameAs(worker);
    }
}
