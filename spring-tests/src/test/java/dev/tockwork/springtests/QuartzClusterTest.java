package dev.tockwork.springtests;

import static dev.tockwork.springtests.App.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.JobType;
import dev.tockwork.quartz.TockworkJobStore;
import dev.tockwork.spring.JobHandler;
import jakarta.persistence.EntityManager;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.quartz.JobBuilder;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.quartz.DelegatingJob;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A Quartz application with JPA and the actuator, which has gained tockwork-quartz and the starter. */
class QuartzClusterTest {
    static App app;
    static Scheduler scheduler;
    static TransactionTemplate transactions;

    record Customer(long id) implements Serializable {}

    static class Beans {
        @Bean
        JobDetail greeting() {
            return JobBuilder.newJob(Greeting.class)
                    .withIdentity("greeting")
                    .usingJobData("name", "Ada")
                    .storeDurably()
                    .build();
        }

        @Bean
        Trigger hourly(JobDetail greeting) {
            return TriggerBuilder.newTrigger()
                    .withIdentity("hourly")
                    .forJob(greeting)
                    .withSchedule(SimpleScheduleBuilder.repeatHourlyForever())
                    .build();
        }

        @JobHandler("ping")
        void ping() {}
    }

    @BeforeAll
    static void start() {
        app = App.of(Beans.class, Greeting.Heard.class)
                .with(App.Feature.QUARTZ, App.Feature.JPA, App.Feature.ACTUATOR)
                .set(
                        "spring.config.import=classpath:quartz-cluster.yml",
                        "tockwork.tables.prefix=jobs_",
                        "spring.main.web-application-type=reactive",
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "management.endpoints.web.exposure.include=quartz")
                .start();
        app.sql().execute(Note.DDL);
        scheduler = app.bean(Scheduler.class);
        transactions = new TransactionTemplate(app.bean(PlatformTransactionManager.class));
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @Test
    void itsJobsRunOnTockworkWithTheirBeansAndData() throws Exception {
        awaitGreeting("Ada on Billing_Worker");

        assertThat(scheduler.getMetaData().getJobStoreClass()).isEqualTo(TockworkJobStore.class);
        assertThat(scheduler.getMetaData().getThreadPoolSize()).isEqualTo(12);
    }

    @Test
    void theStartersJobsRunBesideItInTheSameTables() {
        assertThat(app.run(JobType.of("ping").job()).result()).hasToString("DONE");

        eventually()
                .untilAsserted(() ->
                        assertThat(app.column("SELECT type FROM jobs_runs")).contains("ping", "quartz:Billing"));
        assertThat(app.column("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
                .allMatch(table -> table.startsWith("jobs_") || table.equals("note"));
    }

    @Test
    void theActuatorShowsIt() throws Exception {
        String port = app.context().getEnvironment().getProperty("local.server.port");
        URI job = URI.create("http://127.0.0.1:" + port + "/actuator/quartz/jobs/DEFAULT/greeting");

        try (InputStream body = job.toURL().openStream()) {
            assertThat(body)
                    .asString(StandardCharsets.UTF_8)
                    .contains(Greeting.class.getName(), "hourly", "nextFireTime");
        }
    }

    @Test
    void writesCommitAndRollBackWithJpas() throws Exception {
        for (String name : List.of("undone", "kept")) {
            transactions.executeWithoutResult(status -> {
                app.bean(EntityManager.class).persist(new Note(name));
                greet(name);
                assertThat(app.column("SELECT name FROM jobs_settings")).noneMatch(entry -> entry.contains(name));
                if (name.equals("undone")) {
                    status.setRollbackOnly();
                }
            });
        }

        awaitGreeting("kept");
        assertThat(app.column("SELECT id FROM note")).containsExactly("kept");
        assertThat(scheduler.checkExists(new JobKey("undone"))).isFalse();
        assertThat(app.bean(Greeting.Heard.class).greetings).noneMatch(greeting -> greeting.startsWith("undone"));
    }

    @Test
    void aDuplicateLeavesTheTransactionUsableAndAWriteAfterTheCommitIsKept() {
        transactions.executeWithoutResult(status -> {
            greet("twice");
            assertThatThrownBy(() -> greet("twice")).hasCauseInstanceOf(org.quartz.ObjectAlreadyExistsException.class);
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    greet("afterwards");
                }
            });
        });

        awaitGreeting("twice");
        awaitGreeting("afterwards");
    }

    @Test
    void jobDataMayHoldTheApplicationsClassesEvenInALibrarysJob() throws Exception {
        JobBuilder job =
                JobBuilder.newJob(DelegatingJob.class).withIdentity("library").storeDurably();

        scheduler.addJob(
                job.setJobData(new JobDataMap(Map.of("value", new Customer(7)))).build(), false);

        assertThat(scheduler.getJobDetail(new JobKey("library")).getJobDataMap())
                .containsEntry("value", new Customer(7));
        JobDetail foreign = job.setJobData(new JobDataMap(Map.of("value", new java.io.File("a"))))
                .build();
        assertThatThrownBy(() -> scheduler.addJob(foreign, true))
                .hasMessageContainingAll("java.io.File", "tockwork.allow");
    }

    static void greet(String name) {
        try {
            scheduler.scheduleJob(
                    JobBuilder.newJob(Greeting.class)
                            .withIdentity(name)
                            .usingJobData("name", name)
                            .build(),
                    TriggerBuilder.newTrigger().build());
        } catch (SchedulerException e) {
            throw new IllegalStateException(e);
        }
    }

    static void awaitGreeting(String start) {
        eventually()
                .untilAsserted(() ->
                        assertThat(app.bean(Greeting.Heard.class).greetings).anyMatch(each -> each.startsWith(start)));
    }
}
