package dev.tockwork.spring;

import dev.tockwork.Outcome;
import dev.tockwork.Run;
import dev.tockwork.r2dbc.Reactive;
import java.util.concurrent.CompletionStage;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** Runs methods that return a publisher. It is a class of its own because Reactor may be absent. */
final class Publishers {
    private Publishers() {}

    static boolean onNonBlockingThread() {
        return Schedulers.isInNonBlockingThread();
    }

    static CompletionStage<Outcome> handle(HandlerMethod method, Object payload, Run run) throws Exception {
        return handle(method, payload, run, Context.empty());
    }

    static CompletionStage<Outcome> handle(HandlerMethod method, Object payload, Run run, ContextView context)
            throws Exception {
        Flux<?> work = Flux.from((Publisher<?>) method.result(payload, run));
        // The capture takes the run's trace along to other threads.
        return Reactive.outcome(work.contextWrite(context).contextCapture(), run);
    }
}
