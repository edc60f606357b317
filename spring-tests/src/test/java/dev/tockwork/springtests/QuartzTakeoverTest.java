package dev.tockwork.springtests;

import static dev.tockwork.springtests.App.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.JobType;
import dev.tockwork.quartz.TockworkJobStore;
import dev.tockwork.quartz.TockworkSchedulerFactory;
import dev.tockwork.testing.Postgres;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.quartz.JobBuilder;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.TriggerBuilder;
import org.quartz.TriggerKey;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.simpl.RAMJobStore;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportResource;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.jta.JtaTransactionManager;

/** Which schedulers are taken over, and what happens to the jobs that they had.  */
class QuartzTakeoverTest {
    @ImportResource("classpath:quartz-beans.xml")
    static class Xml {}

    static class OwnFactories {
        @Bean
        SchedulerFactoryBean configured(DataSource dataSource) throws SchedulerException {
            Properties properties = new Properties();
            properties.setProperty("org.quartz.threadPool.threadCount", "1");
            properties.setProperty(
                    "org.quartz.jobStore.class", "org.springframework.scheduling.quartz.LocalDataSourceJobStore");
            SchedulerFactoryBean bean = new SchedulerFactoryBean();
            bean.setDataSource(dataSource);
            bean.setSchedulerFactory(new StdSchedulerFactory(properties));
            return bean;
        }
    }

    static class Subclassed {
        public static class Factory extends StdSchedulerFactory {}

        @Bean
        SchedulerFactoryBean subclassed(DataSource dataSource) {
            SchedulerFactoryBean bean = new SchedulerFactoryBean();
            bean.setDataSource(dataSource);
            bean.setSchedulerFactoryClass(Factory.class);
            return bean;
        }
    }

    /** As Shiro's does, it makes Spring create the scheduler among the post-processors. */
    static class Early {
        @Bean
        static BeanPostProcessor needsTheScheduler(Scheduler scheduler) {
            return new BeanPostProcessor() {};
        }
    }

    static class Jta {
        @Bean
        SchedulerFactoryBean distributed(DataSource dataSource) {
            SchedulerFactoryBean bean = new SchedulerFactoryBean();
            bean.setDataSource(dataSource);
            bean.setTransactionManager(new JtaTransactionManager());
            return bean;
        }
    }

    static App.Builder app(Class<?>... beans) {
        return App.of(beans).with(App.Feature.QUARTZ).set("tockwork.enabled=false");
    }

    static Class<?> store(App app, String bean) throws SchedulerException {
        return app.context().getBean(bean, Scheduler.class).getMetaData().getJobStoreClass();
    }

    @Test
    void thoseWithADatabaseAreTakenOverHoweverTheyAreDeclaredAndJoinItsTransactions() throws Exception {
        try (App app = app(Xml.class, OwnFactories.class, Greeting.Heard.class).start()) {
            assertThat(store(app, "stored")).isEqualTo(TockworkJobStore.class);
            assertThat(store(app, "configured")).isEqualTo(TockworkJobStore.class);
            assertThat(store(app, "inMemory")).isEqualTo(RAMJobStore.class);
            eventually()
                    .untilAsserted(() ->
                            assertThat(app.bean(Greeting.Heard.class).greetings).containsExactly("XML on executor-1"));

            Scheduler stored = app.context().getBean("stored", Scheduler.class);
            PlatformTransactionManager manager = app.bean(PlatformTransactionManager.class);
            var transaction = manager.getTransaction(null);
            stored.clear();
            assertThat(stored.checkExists(new JobKey("greeting"))).isFalse();
            manager.rollback(transaction);
            assertThat(stored.checkExists(new JobKey("greeting"))).isTrue();
        }
    }

    @Test
    void aSchedulerFollowsTheStartersSettingsForTablesAndHistory() throws Exception {
        try (App app = App.of()
                .with(App.Feature.QUARTZ, App.Feature.FLYWAY)
                .set(
                        "spring.quartz.job-store-type=jdbc",
                        "spring.quartz.auto-startup=false",
                        "tockwork.auto-start=false",
                        "tockwork.tables.mode=flyway",
                        "tockwork.tables.schema=jobs",
                        "tockwork.history.maxAge=30")
                .start()) {
            for (int days : List.of(40, 20)) {
                long id =
                        app.tockwork().enqueue(JobType.of("age-" + days).job()).id();
                app.tockwork().cancel(id);
                app.sql()
                        .update(
                                "UPDATE jobs.tockwork_runs SET ended_at = ended_at - ? * 86400000000 WHERE job_id = ?",
                                days,
                                id);
            }

            app.bean(Scheduler.class).start();

            eventually()
                    .untilAsserted(() -> assertThat(app.column("SELECT type FROM jobs.tockwork_runs"))
                            .containsExactly("age-20"));
        }
    }

    @Test
    void aBeanOutsideAnyContextNamesTheFactoryAndKeepsTheDataSourceThatQuartzWouldUse() throws Exception {
        String springs = Postgres.shared().newDatabase();
        String named = Postgres.shared().newDatabase();
        Properties own = new Properties();
        own.putAll(Map.of(
                "org.quartz.jobStore.class", "org.quartz.impl.jdbcjobstore.JobStoreTX",
                "org.quartz.jobStore.dataSource", "own",
                "org.quartz.dataSource.own.provider", "hikaricp",
                "org.quartz.dataSource.own.driver", "org.postgresql.Driver",
                "org.quartz.dataSource.own.URL", named));
        for (Map.Entry<String, Properties> expected :
                Map.of(springs, new Properties(), named, own).entrySet()) {
            SchedulerFactoryBean bean = new SchedulerFactoryBean();
            bean.setSchedulerFactoryClass(TockworkSchedulerFactory.class);
            bean.setDataSource(App.sql(springs).getDataSource());
            bean.setQuartzProperties(expected.getValue());
            bean.setJobDetails(JobBuilder.newJob(Greeting.class)
                    .withIdentity("kept")
                    .storeDurably()
                    .build());
            bean.afterPropertiesSet();
            bean.destroy();

            assertThat(App.sql(expected.getKey()).queryForList("SELECT name FROM tockwork_settings", String.class))
                    .anyMatch(name -> name.contains("kept"));
        }
    }

    @Test
    void oneThatCannotBeTakenOverStopsTheStart() {
        assertThatThrownBy(app(Subclassed.class)::start)
                .hasMessageContainingAll("'subclassed'", "extend TockworkSchedulerFactory");
        assertThatThrownBy(app(Jta.class)::start).hasMessageContainingAll("'distributed'", "JTA is not supported");
    }

    @Test
    void storedJobsSurviveBootsSchemaScriptAndAreImportedWhenAskedFor() throws Exception {
        String url = Postgres.shared().newDatabase();
        Supplier<App.Builder> node = () -> app(Early.class)
                .on(url)
                .set(
                        "spring.quartz.job-store-type=jdbc",
                        "spring.quartz.jdbc.initialize-schema=always",
                        "spring.quartz.properties.org.quartz.jobStore.driverDelegateClass=org.quartz.impl.jdbcjobstore.PostgreSQLDelegate");
        Date due = Date.from(Instant.parse("2090-03-01T10:00:00Z"));
        try (App old = node.get().set("tockwork.quartz.enabled=false").start()) {
            for (String name : List.of("kept", "a, b")) {
                old.bean(Scheduler.class)
                        .scheduleJob(
                                JobBuilder.newJob(Greeting.class)
                                        .withIdentity(name)
                                        .build(),
                                TriggerBuilder.newTrigger()
                                        .withIdentity(name)
                                        .startAt(due)
                                        .build());
            }
        }

        assertThatThrownBy(node.get()::start)
                .hasMessageContainingAll("tockwork.quartz.import=true", "job:DEFAULT.kept");

        try (App app = node.get()
                .set("tockwork.quartz.import=true", "tockwork.quartz.import-skip[0]=job:DEFAULT.a, b")
                .start()) {
            Scheduler scheduler = app.bean(Scheduler.class);
            assertThat(store(app, "quartzScheduler")).isEqualTo(TockworkJobStore.class);
            assertThat(scheduler.getJobKeys(GroupMatcher.anyJobGroup())).containsExactly(new JobKey("kept"));
            assertThat(scheduler.getTrigger(new TriggerKey("kept")).getNextFireTime())
                    .isEqualTo(due);
            assertThat(app.column("SELECT job_name FROM qrtz_triggers")).hasSize(2);
        }
    }
}
