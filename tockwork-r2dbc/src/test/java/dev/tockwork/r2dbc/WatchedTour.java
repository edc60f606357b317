package dev.tockwork.r2dbc;

import dev.tockwork.JobType;
import dev.tockwork.Tockwork;
import io.r2dbc.pool.ConnectionPool;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;
import reactor.blockhound.BlockHound;

/** Takes the {@link Tour} under BlockHound, in a JVM of its own, and then blocks on purpose. */
final class WatchedTour {
    private static final Queue<Throwable> BLOCKING_CALLS = new ConcurrentLinkedQueue<>();

    private WatchedTour() {}

    public static void main(String[] arguments) throws InterruptedException {
        BlockHound.install(builder -> builder
                // Calls are recorded, since the engine would take an error for a failure to get over.
                .blockingMethodCallback(method -> BLOCKING_CALLS.add(new Throwable(method.toString())))
                // The brief locks inside the JDK's executors. Reactor's own rules allow their like.
                .allowBlockingCallsInside(ScheduledThreadPoolExecutor.class.getName() + "$DelayedWorkQueue", "remove")
                .allowBlockingCallsInside(ThreadPoolExecutor.class.getName(), "addWorker")
                // Netty unpacks its library once, when r2dbc-pool first connects, and before there is any event loop.
                .allowBlockingCallsInside("io.netty.util.internal.NativeLibraryLoader", "load"));

        Tour.take(arguments[0]);
        report("On the tour:");

        JobType<String> careless = JobType.of("careless", String.class);
        CountDownLatch ran = new CountDownLatch(1);
        ConnectionPool pool = Tour.pool(arguments[0]);
        try (Tockwork node = Tockwork.builder(R2dbcStore.of(pool))
                .handleAsync(
                        careless,
                        Reactive.handler((payload, run) -> Tour.onEventLoop(pool, "SELECT pg_sleep(0.1)")
                                .doOnNext(row -> {
                                    LockSupport.parkNanos(1);
                                    ran.countDown();
                                })))
                .build()) {
            node.start();
            node.enqueue(careless.with("a"));
            ran.await();
        }
        report("In a careless handler:");
    }

    private static void report(String when) {
        BLOCKING_CALLS.forEach(Throwable::printStackTrace);
        System.out.println(when + " " + BLOCKING_CALLS.size() + " blocking calls");
        BLOCKING_CALLS.clear();
    }
}
