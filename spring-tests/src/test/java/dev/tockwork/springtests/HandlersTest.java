package dev.tockwork.springtests;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.RunInfo.Result.FAILED;
import static dev.tockwork.RunInfo.Result.SNOOZED;
import static dev.tockwork.springtests.App.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Client;
import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.PayloadCodec;
import dev.tockwork.Run;
import dev.tockwork.RunInfo;
import dev.tockwork.spring.JobHandler;
import jakarta.annotation.PostConstruct;
import java.io.IOException;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class HandlersTest {
    record Invoice(long id, LocalDate due) {}

    static final Invoice INVOICE = new Invoice(42, LocalDate.of(2030, 1, 2));
    static final Queue<Object> SEEN = new ConcurrentLinkedQueue<>();
    static App app;

    static class Handlers {
        @Autowired
        Client client;

        @PostConstruct
        void enqueueEarly() {
            client.enqueue(JobType.of("number", Long.class).with(7L));
        }

        @JobHandler("${invoice.type}")
        void send(Run run, Invoice invoice) {
            SEEN.add(List.of(run.type(), invoice));
        }

        @JobHandler("number")
        void number(long number) {
            SEEN.add(number);
        }

        @JobHandler(value = "throws", retries = "${retries:1}", retryDelay = "1ms")
        void fail() throws IOException {
            throw new IOException("no route");
        }

        @JobHandler("outcome")
        Outcome outcome() {
            return Outcome.snooze(Duration.ofHours(1));
        }

        @JobHandler("stage")
        CompletionStage<Outcome> stage() {
            return CompletableFuture.supplyAsync(this::outcome);
        }

        @JobHandler("mono")
        Mono<Outcome> mono() {
            return Mono.delay(Duration.ofMillis(1)).map(tick -> outcome());
        }

        @JobHandler("flux")
        Flux<Long> flux() {
            return Flux.interval(Duration.ofMillis(5)).take(3).doOnComplete(() -> SEEN.add("flux completed"));
        }

        @JobHandler(value = "endless-mono", timeout = "100ms")
        Mono<Void> endlessMono() {
            return Mono.<Void>never().doOnCancel(() -> SEEN.add("endless-mono"));
        }

        @JobHandler(value = "endless-stage", timeout = "PT0.1S")
        CompletionStage<Void> endlessStage() {
            CompletableFuture<Void> stage = new CompletableFuture<>();
            stage.whenComplete((nothing, failure) -> SEEN.add("endless-stage"));
            return stage;
        }

        @JobHandler("stage-of-mono")
        CompletionStage<?> stageOfMono() {
            return CompletableFuture.completedFuture(mono());
        }

        @JobHandler("stage-of-stage")
        CompletionStage<?> stageOfStage() {
            return CompletableFuture.completedFuture(stage());
        }

        @JobHandler("mono-of-stage")
        Mono<?> monoOfStage() {
            return Mono.just(stage());
        }

        @JobHandler("null")
        Outcome nothing() {
            return null;
        }

        @Bean
        static Object hidden() {
            return new Hidden();
        }
    }

    abstract static class Batch<T> {
        @JobHandler("batch")
        void handle(List<T> items) {
            SEEN.add(items);
        }
    }

    @Lazy
    static class InvoiceBatch extends Batch<Invoice> {}

    static class Hidden {
        @JobHandler("advised")
        @Transactional
        public Outcome advised() {
            return TransactionSynchronizationManager.isActualTransactionActive()
                    ? Outcome.done()
                    : Outcome.giveUp("The advice was bypassed");
        }
    }

    @BeforeAll
    static void start() {
        app = App.of(Handlers.class, InvoiceBatch.class)
                .set("invoice.type=send-invoice", "spring.jackson.property-naming-strategy=UPPER_SNAKE_CASE")
                .with(App.Feature.ACTUATOR)
                .start();
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @Test
    void aMethodGetsItsPayloadAndRun() {
        assertThat(app.run(JobType.of("send-invoice", Invoice.class).with(INVOICE))
                        .result())
                .isEqualTo(DONE);
        assertThat(SEEN).contains(List.of("send-invoice", INVOICE));
    }

    @Test
    void theWebLayersJsonSettingsDoNotReachStoredJobs() {
        app.tockwork().enqueue(JobType.of("unhandled", Invoice.class).with(INVOICE));
        assertThat(app.column("SELECT payload FROM tockwork_jobs WHERE type = 'unhandled'"))
                .containsExactly("{\"id\":42,\"due\":\"2030-01-02\"}");
    }

    @Test
    void aBeanWithHandlersCanEnqueueWhileItIsCreated() {
        eventually().until(() -> SEEN.contains(7L));
    }

    @Test
    void aLazyBeansInheritedHandlerGetsItsGenericPayload() {
        app.run(JobType.of("batch", Object.class).with(List.of(INVOICE)));
        assertThat(SEEN).contains(List.of(INVOICE));
    }

    @Test
    void aProxiedBeanKeepsItsAdviceWhateverTypeItIsDeclaredWith() {
        assertThat(app.run(JobType.of("advised").job()).result()).isEqualTo(DONE);
    }

    @Test
    void whatAMethodThrowsIsRecordedAndRetriedAsItsAnnotationSays() {
        RunInfo first = app.run(JobType.of("throws").job());
        assertThat(first.detail()).startsWith("java.io.IOException: no route");
        eventually().until(() -> app.tockwork().failed(0, 100).stream().anyMatch(job -> job.id() == first.jobId()));
        assertThat(app.tockwork().history(first.jobId())).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"outcome", "stage", "mono"})
    void anOutcomeCountsHoweverItIsReturned(String type) {
        assertThat(app.run(JobType.of(type).job()).result()).isEqualTo(SNOOZED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"stage-of-mono", "stage-of-stage", "mono-of-stage"})
    void workThatNothingWaitsForFailsTheRun(String type) {
        RunInfo run = app.run(JobType.of(type).job());
        assertThat(run.result()).isEqualTo(FAILED);
        assertThat(run.detail()).contains("nothing waits for");
    }

    @Test
    void aFluxIsDoneWhenItCompletes() {
        assertThat(app.run(JobType.of("flux").job()).result()).isEqualTo(DONE);
        assertThat(SEEN).contains("flux completed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"endless-mono", "endless-stage"})
    void aTimeoutCancelsWhatTheMethodReturned(String type) {
        assertThat(app.run(JobType.of(type).job()).result()).isEqualTo(FAILED);
        eventually().until(() -> SEEN.contains(type));
    }

    static class ConstantCodec implements PayloadCodec {
        @Override
        public byte[] write(Object payload, Type type) {
            return new byte[] {'1'};
        }

        @Override
        public Object read(String json, Type type) {
            return INVOICE;
        }
    }

    @Test
    void aCodecBeanReplacesTheDefault() {
        try (App other = App.of(ConstantCodec.class).start()) {
            other.tockwork().enqueue(JobType.of("unhandled", Invoice.class).with(INVOICE));
            assertThat(other.column("SELECT payload FROM tockwork_jobs")).containsExactly("1");
        }
    }

    @Test
    void aNullOutcomeIsAFailure() {
        assertThat(app.run(JobType.of("null").job()).detail()).contains("returned null");
    }
}
