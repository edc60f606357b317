package dev.tockwork.springtests;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.RunInfo.Result.FAILED;
import static dev.tockwork.springtests.ThreadTransactionsTest.UNHANDLED;
import static dev.tockwork.springtests.ThreadTransactionsTest.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Client;
import dev.tockwork.JobType;
import dev.tockwork.RunInfo;
import dev.tockwork.r2dbc.ReactiveClient;
import dev.tockwork.spring.JobHandler;
import dev.tockwork.spring.Recurring;
import dev.tockwork.spring.WithTockworkTestKit;
import dev.tockwork.test.TockworkTestKit;
import dev.tockwork.testing.Postgres;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.TransactionTemplate;

class TestKitTest {
    static class Nightly {
        @Recurring(name = "nightly", cron = "0 0 3 * * *", zone = "UTC")
        void run() {}

        @JobHandler(value = "metered", rate = "${rate:2} / 1h", concurrency = "1")
        void metered() {}

        @Recurring(name = "elsewhere", every = "1h", tag = "gpu")
        void elsewhere() {}
    }

    static void configure(DynamicPropertyRegistry registry, App.Feature... features) {
        String url = Postgres.shared().newDatabase();
        App.sql(url).execute(Note.DDL);
        App.properties(url, features).forEach((name, value) -> registry.add(name, () -> value));
    }

    @WithTockworkTestKit
    @DirtiesContext
    abstract static class Behaviour {
        @Autowired
        ApplicationContext context;

        @Autowired
        TockworkTestKit kit;

        @Autowired
        Client client;

        @Value("${spring.datasource.url}")
        String url;

        abstract void enqueueInTransaction(String key, boolean commit);

        List<String> enqueuedKeys() {
            return kit.enqueued().stream().flatMap(job -> job.key().stream()).toList();
        }

        @Test
        void aWeekPassesAtOnce() {
            kit.advance(Duration.ofDays(7));
            assertThat(kit.runs(JobType.of("nightly"))).hasSize(7);
            assertThat(kit.runs(JobType.of("elsewhere"))).isEmpty();
        }

        @Test
        void aRateInTheAnnotationHolds() {
            JobType<Void> metered = JobType.of("metered");
            client.enqueueAll(List.of(metered.job(), metered.job(), metered.job()));
            kit.advance(Duration.ofMinutes(59));
            assertThat(kit.runs(metered)).hasSize(2);
            kit.advance(Duration.ofMinutes(2));
            assertThat(kit.runs(metered)).hasSize(3);
        }

        @Test
        void aJobFollowsTheApplicationsTransaction() {
            enqueueInTransaction("undone", false);
            enqueueInTransaction("kept", true);
            assertThat(enqueuedKeys()).containsExactly("kept");
        }

        @Test
        void aTransactionalHandlerCommitsToTheApplicationsDatabaseOnlyWhenDone() {
            client.enqueueAll(List.of(WRITE.with("throw"), WRITE.with("swallow"), WRITE.with("done")));
            kit.runDue();
            assertThat(kit.runs(WRITE)).map(RunInfo::result).containsExactly(FAILED, FAILED, DONE);
            assertThat(App.sql(url).queryForList("SELECT id FROM note", String.class))
                    .isEqualTo(enqueuedKeys())
                    .containsExactly("done");
        }
    }

    @Nested
    @SpringBootTest(
            classes = {
                App.Root.class,
                Nightly.class,
                ThreadTransactionsTest.Notes.class,
                ThreadTransactionsTest.Handlers.class
            })
    class Jdbc extends Behaviour {
        @DynamicPropertySource
        static void properties(DynamicPropertyRegistry registry) {
            configure(registry);
        }

        @Override
        void enqueueInTransaction(String key, boolean commit) {
            context.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
                client.enqueue(UNHANDLED.job().key(key));
                if (!commit) {
                    status.setRollbackOnly();
                }
            });
        }
    }

    @Nested
    @SpringBootTest(
            classes = {
                App.Root.class,
                Nightly.class,
                ReactiveTransactionsTest.Notes.class,
                ReactiveTransactionsTest.Handlers.class
            })
    class R2dbc extends Behaviour {
        @DynamicPropertySource
        static void properties(DynamicPropertyRegistry registry) {
            configure(registry, App.Feature.R2DBC);
        }

        @Override
        void enqueueInTransaction(String key, boolean commit) {
            context.getBean(TransactionalOperator.class)
                    .execute(status -> {
                        if (!commit) {
                            status.setRollbackOnly();
                        }
                        return context.getBean(ReactiveClient.class)
                                .enqueue(UNHANDLED.job().key(key));
                    })
                    .blockLast();
        }
    }
}
