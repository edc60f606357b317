package dev.tockwork.engine.node;

import dev.tockwork.Progress;
import dev.tockwork.engine.rules.Edit;
import dev.tockwork.spi.Database;
import dev.tockwork.spi.NodeStore;
import dev.tockwork.spi.Platform;
import dev.tockwork.spi.Stages;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/** What the parts of a node share. */
final class Context {
    final long id;
    final Settings settings;
    final Database<?> database;
    final NodeStore store;
    final Platform platform;
    final Services services;
    final Outage outage;
    final Holdings holdings = new Holdings();
    final Lease lease = new Lease();
    /** What handlers have reported and the node has yet to store. */
    final Map<Attempt, Progress> progress = new ConcurrentHashMap<>();

    /** How many handlers may run at once, which can be changed at run time. */
    volatile int concurrency;

    /** From the latest reply. */
    ClockReading clock = new ClockReading(0, 0);

    /** How long the latest claim took. */
    long claimNanos;

    Context(long id, Settings settings, Database<?> database, NodeStore store, Platform platform, Services services) {
        this.id = id;
        this.settings = settings;
        this.database = database;
        this.store = store;
        this.platform = platform;
        this.services = services;
        outage = new Outage(LoggerFactory.getLogger(Outage.class), settings.name(), platform::nanoTime);
        concurrency = settings.concurrency();
    }

    long nanos() {
        return platform.nanoTime();
    }

    /** No later than the database's time. */
    long now() {
        return clock.timeAt(nanos());
    }

    void execute(Runnable task) {
        platform.loop().execute(task);
    }

    /** Continues on the loop once the database has answered, with the monotonic time of the answer. */
    <T> void then(Callable<CompletableFuture<T>> call, BiConsumer<T, Long> answered, Consumer<Throwable> failed) {
        Stages.attempt(call).whenComplete((value, failure) -> {
            long arrivalNanos = nanos();
            execute(() -> {
                if (failure == null) {
                    answered.accept(value, arrivalNanos);
                } else {
                    failed.accept(Stages.cause(failure));
                }
            });
        });
    }

    /** Makes an edit on the node's own connection. */
    <T> CompletableFuture<T> edit(Function<Edit, CompletableFuture<T>> steps) {
        return announcing(store.transact(Edit.work(steps)));
    }

    <T> CompletableFuture<T> announcing(CompletableFuture<Edit.Result<T>> committed) {
        return committed.thenApply(result -> {
            services.announce(result.hints());
            return result.value();
        });
    }

    static long millis(long millis) {
        return TimeUnit.MILLISECONDS.toNanos(millis);
    }
}
