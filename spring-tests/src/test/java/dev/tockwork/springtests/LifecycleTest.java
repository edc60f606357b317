package dev.tockwork.springtests;

import static dev.tockwork.springtests.App.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Client;
import dev.tockwork.JobType;
import dev.tockwork.RunInfo;
import dev.tockwork.Tockwork;
import dev.tockwork.spring.JobHandler;
import jakarta.annotation.PreDestroy;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.CommandLineRunner;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.jdbc.core.JdbcTemplate;

class LifecycleTest {
    static class Worker implements CommandLineRunner {
        final CountDownLatch closing = new CountDownLatch(1);
        boolean startedBeforeReady;

        @Autowired
        Tockwork tockwork;

        @Autowired
        JdbcTemplate sql;

        @Override
        public void run(String... arguments) {
            startedBeforeReady = tockwork.status().started();
        }

        @JobHandler("ping")
        void ping() {}

        @JobHandler("linger")
        void linger() throws InterruptedException {
            closing.await();
            // Long enough for the pool to have closed, if the shutdown did not wait.
            sql.execute("SELECT pg_sleep(0.3)");
            sql.execute("SELECT 1");
        }

        @EventListener(ContextClosedEvent.class)
        void closing() {
            closing.countDown();
        }

        @PreDestroy
        void lastWords() {
            tockwork.enqueue(JobType.of("farewell").job());
        }
    }

    @Test
    void jobsRunOnlyOnceTheApplicationIsReady() {
        try (App app = App.of(Worker.class).set("tockwork.node-name=first").start()) {
            assertThat(app.bean(Worker.class).startedBeforeReady).isFalse();
            assertThat(app.run(JobType.of("ping").job()).node()).isEqualTo("first");
        }
    }

    @Test
    void aShutdownWaitsForHandlersAndLeavesTheClientToTheLast() {
        App app = App.of(Worker.class).start();
        try (app) {
            app.tockwork().enqueue(JobType.of("linger").job());
            eventually().until(() -> app.tockwork().status().running() == 1);
        }
        assertThat(app.column("SELECT upper(result) FROM tockwork_runs")).containsExactly("DONE");
        assertThat(app.column("SELECT type FROM tockwork_jobs")).containsExactly("farewell");
    }

    @Test
    void aStoppedContextCanBeStartedAgain() {
        try (App app = App.of(Worker.class).start()) {
            app.context().stop();
            assertThat(app.tockwork().status().started()).isFalse();
            app.context().start();
            assertThat(app.run(JobType.of("ping").job()).result()).isEqualTo(RunInfo.Result.DONE);
        }
    }

    @Test
    void lazyInitializationChangesNothing() {
        try (App app =
                App.of(Worker.class).set("spring.main.lazy-initialization=true").start()) {
            assertThat(app.run(JobType.of("ping").job()).result()).isEqualTo(RunInfo.Result.DONE);
        }
    }

    @Test
    void withoutAutoStartItIsOnlyAClient() {
        try (App app = App.of(Worker.class).set("tockwork.auto-start=false").start()) {
            long id = app.tockwork().enqueue(JobType.of("ping").job()).id();
            assertThat(app.tockwork().find(id)).isPresent();
            assertThat(app.tockwork().status().started()).isFalse();
        }
    }

    @Test
    void itCanBeSwitchedOff() {
        try (App app = App.of().set("tockwork.enabled=false").start()) {
            assertThat(app.context().getBeansOfType(Client.class)).isEmpty();
        }
    }

    @Test
    void anIdeFindsThePropertiesWithTheirDescriptions() throws IOException {
        StringBuilder metadata = new StringBuilder();
        for (Resource file : new PathMatchingResourcePatternResolver()
                .getResources("classpath*:META-INF/spring-configuration-metadata.json")) {
            metadata.append(file.getContentAsString(StandardCharsets.UTF_8));
        }
        assertThat(metadata.indexOf("\"tockwork.scheduled.once-per-cluster\"")).isPositive();
        assertThat(metadata.indexOf("How long a shutdown waits for running handlers."))
                .isPositive();
    }
}
