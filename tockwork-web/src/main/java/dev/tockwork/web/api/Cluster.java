package dev.tockwork.web.api;

import dev.tockwork.AsyncClient;
import dev.tockwork.AsyncSchedules;
import dev.tockwork.Limits;
import dev.tockwork.Operations;
import dev.tockwork.Tockwork;
import dev.tockwork.web.ApiGuard;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;

/** What the controllers can reach: only the parts of Tockwork that do not block, and the guards. */
final class Cluster {
    private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);

    private final Tockwork tockwork;
    private final List<ApiGuard> guards;

    Cluster(Tockwork tockwork, ObjectProvider<ApiGuard> guards) {
        this.tockwork = tockwork;
        this.guards = guards.orderedStream().toList();
    }

    AsyncClient jobs() {
        return tockwork.async();
    }

    AsyncSchedules schedules() {
        return tockwork.async().schedules();
    }

    Limits.Async limits() {
        return tockwork.limits().async();
    }

    Operations operations(Call call) {
        return tockwork.operations().as(call.caller().name());
    }

    List<ApiGuard> guards() {
        return guards;
    }

    /** Notes who made a change that {@link Operations} does not note itself. The change stands even if that fails. */
    <T> CompletionStage<T> recorded(Call call, String action, String target, CompletionStage<T> change) {
        CompletionStage<T> noted = change.thenCompose(result -> operations(call)
                .record(action, target)
                .handle((none, failure) -> {
                    if (failure != null) {
                        LOG.warn(
                                "Could not record that {} did: {} {}",
                                call.caller().name(),
                                action,
                                target,
                                failure);
                    }
                    return result;
                }));
        // WebFlux cancels the stage that it is given when its client goes away, which must not stop the noting.
        return noted.thenApply(result -> result);
    }
}
