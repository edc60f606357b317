package dev.tockwork.r2dbc;

import dev.tockwork.AsyncClient;
import dev.tockwork.Client;
import dev.tockwork.spi.Stages;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** Makes each call a Mono, which finds its client and calls it once for each subscription. */
record Calls(Mono<? extends Client> client) {
    <T> Mono<T> mono(Function<AsyncClient, CompletionStage<T>> call) {
        return client.switchIfEmpty(Mono.error(() -> new IllegalStateException("The Mono<Client> was empty")))
                .flatMap(found -> Mono.create(sink -> new Subscription<>(sink).start(() -> call.apply(found.async()))));
    }

    /** Cancelling waits for a start that is under way, so that the store has heard of it before the caller goes on. */
    private static final class Subscription<T> {
        private final MonoSink<T> sink;
        private @Nullable CompletableFuture<T> started;
        private volatile boolean cancelled;

        Subscription(MonoSink<T> sink) {
            this.sink = sink;
        }

        void start(Supplier<CompletionStage<T>> call) {
            sink.onCancel(this::cancel);
            CompletableFuture<T> result;
            synchronized (this) {
                if (cancelled) {
                    return;
                }
                // Cancelling a copy leaves a call in a transaction of its own to run to its end, wake-up included.
                result = call.get().toCompletableFuture().copy();
                started = result;
            }
            result.whenComplete((value, failure) -> {
                if (failure == null) {
                    sink.success(value);
                } else if (!cancelled) {
                    sink.error(Stages.cause(failure));
                }
            });
        }

        private synchronized void cancel() {
            cancelled = true;
            if (started != null) {
                started.cancel(false);
            }
        }
    }
}
