package dev.tockwork.test;

import dev.tockwork.Interceptor;
import dev.tockwork.Outcome;
import dev.tockwork.Run;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Tells the loop which handlers to wait for: one that has just started, and one that has just been cancelled. */
record RunWatcher(Loop loop) implements Interceptor {
    @Override
    public CompletionStage<Outcome> around(Run run, Callable<CompletionStage<Outcome>> handler) throws Exception {
        Activity worker = Objects.requireNonNull(loop.currentWorker(), "The kit's platform has been replaced");
        Activity pending = new Activity(false);
        loop.recall(worker);
        run.onCancel(() -> {
            loop.recall(worker);
            loop.recall(pending);
        });
        CompletionStage<Outcome> stage;
        try {
            stage = Objects.requireNonNull(handler.call(), "An interceptor returned null");
        } finally {
            loop.recall(worker);
        }
        // The engine hears of the outcome before the loop does, or the loop could seem idle in between.
        CompletableFuture<Outcome> relayed = new CompletableFuture<>();
        loop.begin(pending);
        stage.whenComplete((outcome, failure) -> {
            if (failure == null) {
                relayed.complete(outcome);
            } else {
                relayed.completeExceptionally(failure);
            }
            loop.end(pending);
        });
        return relayed;
    }
}
