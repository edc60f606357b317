package dev.tockwork.faults;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.Enqueued;
import dev.tockwork.Job;
import dev.tockwork.StoreException;
import dev.tockwork.Tockwork;
import dev.tockwork.checker.Evidence.Answer;
import dev.tockwork.checker.Evidence.Offer;
import dev.tockwork.checker.Kind;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.testing.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** A client that keeps enqueueing a seeded mix of jobs, and notes what it was told of each. */
final class Producer implements AutoCloseable {
    private static final List<Kind> MIX = List.of(
            Kind.PLAIN, Kind.KEYED, Kind.DELAYED, Kind.RETRYING, Kind.TRANSACTIONAL, Kind.AT_MOST_ONCE, Kind.EXCLUSIVE);
    private static final int KEYS = 4;
    private static final int EXCLUSIONS = 5;

    final Proxy network;

    private final HikariDataSource pool = new HikariDataSource();
    private final Tockwork client;
    private final Random random;
    private final List<Offer> offers = new ArrayList<>();
    private final CompletableFuture<Void> loop;
    private volatile boolean stopped;

    private record Planned(Kind kind, Job<Work> job, Instant dueAt) {}

    Producer(String url, Proxy network, Random random) {
        this.network = network;
        this.random = random;
        pool.setJdbcUrl(network.url(url));
        pool.setMaximumPoolSize(3);
        pool.setConnectionTimeout(1000);
        client = Tockwork.builder(JdbcStore.of(pool)).build();
        loop = CompletableFuture.runAsync(this::produce, task -> new Thread(task, "producer").start());
    }

    /** Adds one job of this kind to the mix. */
    synchronized void offer(Kind kind) {
        send(List.of(plan(kind, 0)));
    }

    List<Offer> stop() {
        stopped = true;
        loop.join();
        return List.copyOf(offers);
    }

    @Override
    public void close() {
        try (network;
                pool;
                client) {
            stop();
        }
    }

    private void produce() {
        while (!stopped) {
            offerBatch();
            LockSupport.parkNanos(MILLISECONDS.toNanos(100));
        }
    }

    private synchronized void offerBatch() {
        send(IntStream.range(0, 1 + random.nextInt(6))
                .mapToObj(i -> plan(MIX.get(random.nextInt(MIX.size())), i))
                .toList());
    }

    private Planned plan(Kind kind, int placeInBatch) {
        String name = kind + "-" + (offers.size() + placeInBatch);
        String exclusion = kind == Kind.EXCLUSIVE ? "exclusion-" + random.nextInt(EXCLUSIONS) : null;
        Job<Work> job = new Work(name, random.nextInt(200), exclusion).as(kind);
        Instant now = Instant.now();
        Duration delay = Duration.ofMillis(random.nextInt(4000));
        return switch (kind) {
            case KEYED -> new Planned(kind, job.key("key-" + random.nextInt(KEYS)), now);
            case DELAYED ->
                new Planned(kind, random.nextBoolean() ? job.after(delay) : job.at(now.plus(delay)), now.plus(delay));
            default -> new Planned(kind, job, now);
        };
    }

    private void send(List<Planned> batch) {
        List<Answer> answers;
        try {
            answers = client.enqueueAll(batch.stream().map(Planned::job).toList()).stream()
                    .map(result -> result.status() == Enqueued.Status.CREATED ? Answer.ACCEPTED : Answer.KEY_TAKEN)
                    .toList();
        } catch (StoreException e) {
            answers = batch.stream().map(planned -> Answer.UNKNOWN).toList();
        }
        for (int i = 0; i < batch.size(); i++) {
            Planned planned = batch.get(i);
            offers.add(new Offer(
                    planned.job().payload().orElseThrow().name(),
                    planned.kind(),
                    planned.job().key().orElse(null),
                    Journal.micros(planned.dueAt()),
                    Journal.now(),
                    answers.get(i)));
        }
    }
}
