package dev.tockwork.micrometer;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.RunInfo.Result.FAILED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tockwork.Interceptor;
import dev.tockwork.Job;
import dev.tockwork.JobType;
import dev.tockwork.Listener;
import dev.tockwork.Outcome;
import dev.tockwork.Retry;
import dev.tockwork.Run;
import dev.tockwork.RunInfo;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import dev.tockwork.Tockwork;
import dev.tockwork.test.TockworkExtension;
import dev.tockwork.test.TockworkTestKit;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.slf4j.MDC;

/** The core's listeners, interceptors and MDC, which the meters and spans stand on. */
@ExtendWith(TockworkExtension.class)
class ObserversTest {
    private static final JobType<Void> WORK = JobType.of("work").retry(Retry.none());
    private static final JobType<Void> OTHER = JobType.of("other");

    private final List<String> events = new CopyOnWriteArrayList<>();

    @Test
    void theFirstInterceptorIsOutermostAndListenersAreOutsideThemAll(TockworkTestKit kit) {
        kit.start(node -> observed(observed(node, "a"), "b").handle(WORK, (none, run) -> {
                    events.add("handle " + run.context().get("path"));
                    return Outcome.done();
                }))
                .enqueue(WORK.job());

        kit.runDue();

        assertThat(events)
                .containsExactly(
                        "a started", "b started", "a in", "b in", "handle ab", "b out", "a out", "a DONE", "b DONE");
    }

    @Test
    void anAsynchronousRunEndsWithItsStage(TockworkTestKit kit) {
        CompletableFuture<Outcome> stage = new CompletableFuture<>();
        kit.patience(Duration.ofMillis(50))
                .start(node -> observed(node, "a").handleAsync(WORK, (none, run) -> stage))
                .enqueue(WORK.job());

        kit.runDue();
        assertThat(events).containsExactly("a started", "a in");
        stage.completeExceptionally(new IOException("No paper"));

        await().untilAsserted(() -> {
            assertThat(events).containsExactly("a started", "a in", "a out", "a FAILED");
            assertThat(kit.runs())
                    .singleElement()
                    .extracting(RunInfo::detail)
                    .asString()
                    .startsWith("java.io.IOException: No paper");
        });
    }

    @Test
    void listenersHearOfAHungRunOnceAndNotAgainWhenItReturns(TockworkTestKit kit) {
        CompletableFuture<Outcome> gate = new CompletableFuture<>();
        kit.patience(Duration.ofMillis(50))
                .start(node -> observed(node, "a").handle(WORK, (none, run) -> gate.join()))
                .enqueue(WORK.job());

        kit.advance(Duration.ofDays(1));
        gate.complete(Outcome.done());
        kit.patience(Duration.ofSeconds(30)).runDue();

        assertThat(events).containsExactly("a started", "a in", "a FAILED", "a out");
        assertThat(kit.runs().get(0).detail()).contains("hung");
    }

    @Test
    void aListenerThatThrowsHarmsNeitherTheJobNorTheNextListener(TockworkTestKit kit) {
        Listener broken = new Listener() {
            @Override
            public void started(Run run, Duration lateness) {
                throw new IllegalStateException("Broken");
            }

            @Override
            public void ended(RunInfo run) {
                throw new AssertionError("Broken");
            }
        };
        Tockwork tockwork =
                kit.start(node -> observed(node.listener(broken), "a").handle(WORK, (none, run) -> Outcome.done()));
        long id = tockwork.enqueue(WORK.job()).id();

        kit.runDue();

        assertThat(events).containsExactly("a started", "a in", "a out", "a DONE");
        assertThat(tockwork.history(id)).extracting(RunInfo::result).containsExactly(DONE);
    }

    @Test
    void whatAnInterceptorThrowsFailsTheEnqueueOrTheRun(TockworkTestKit kit) {
        Interceptor strict = new Interceptor() {
            @Override
            public <T> Job<T> enqueuing(Job<T> job) {
                if (job.type() == OTHER) {
                    throw new SecurityException("No tenant");
                }
                return job;
            }

            @Override
            public CompletionStage<Outcome> around(Run run, Callable<CompletionStage<Outcome>> handler) {
                throw new SecurityException("Not allowed");
            }
        };
        Tockwork tockwork = kit.start(node -> node.interceptor(strict).handle(WORK, (none, run) -> Outcome.done()));

        assertThatThrownBy(() -> tockwork.enqueueAll(List.of(WORK.job(), OTHER.job())))
                .isInstanceOf(SecurityException.class);
        tockwork.enqueue(WORK.job());
        kit.runDue();

        assertThat(kit.enqueued()).hasSize(1);
        assertThat(kit.runs()).extracting(RunInfo::result).containsExactly(FAILED);
        assertThat(kit.runs().get(0).detail()).contains("Not allowed");
    }

    @Test
    void theMdcHoldsTheJobsFieldsAndNothingOfTheJobBefore(TockworkTestKit kit) {
        List<Map<String, String>> seen = new ArrayList<>();
        Tockwork tockwork = kit.start(node -> node.handle(OTHER, (none, run) -> {
                    seen.add(MDC.getCopyOfContextMap());
                    MDC.put("left", "behind");
                    throw new IOException("No paper");
                })
                .handleAsync(WORK, (none, run) -> {
                    seen.add(MDC.getCopyOfContextMap());
                    return CompletableFuture.completedFuture(Outcome.done());
                })
                .schedule(Schedule.of("daily", Timing.every(Duration.ofDays(1)), OTHER.job())
                        .start(kit.clock().instant())));
        String firing = tockwork.schedules().find("daily").orElseThrow().jobId().toString();
        String plain = Long.toString(tockwork.enqueue(WORK.job()).id());

        kit.advance(Duration.ofSeconds(1));

        assertThat(seen)
                .containsExactly(
                        Map.of("job.id", firing, "job.type", "other", "job.attempt", "1", "job.schedule", "daily"),
                        Map.of("job.id", plain, "job.type", "work", "job.attempt", "1"),
                        Map.of("job.id", firing, "job.type", "other", "job.attempt", "2", "job.schedule", "daily"));
    }

    private <C> Tockwork.Builder<C> observed(Tockwork.Builder<C> node, String name) {
        Spy spy = new Spy(name, events);
        return node.interceptor(spy).listener(spy);
    }

    private record Spy(String name, List<String> events) implements Interceptor, Listener {
        @Override
        public <T> Job<T> enqueuing(Job<T> job) {
            return job.context("path", job.context().getOrDefault("path", "") + name);
        }

        @Override
        public CompletionStage<Outcome> around(Run run, Callable<CompletionStage<Outcome>> handler) throws Exception {
            events.add(name + " in");
            return handler.call().whenComplete((outcome, failure) -> events.add(name + " out"));
        }

        @Override
        public void started(Run run, Duration lateness) {
            events.add(name + " started");
        }

        @Override
        public void ended(RunInfo run) {
            events.add(name + " " + run.result());
        }
    }
}
