package dev.tockwork.r2dbc;

import dev.tockwork.Calendar;
import dev.tockwork.Client;
import dev.tockwork.Cron;
import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.Retry;
import dev.tockwork.Schedule;
import dev.tockwork.Tockwork;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import io.r2dbc.postgresql.PostgresqlConnectionFactoryProvider;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactoryOptions;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** An application that uses each part of the product, from event loops wherever an application might. */
public final class Tour {
    static final List<String> RESULTS = List.of("done", "failed", "snoozed", "cancelled", "replaced");

    private static final JobType<String> PLAIN =
            JobType.of("plain", String.class).retry(Retry.none());
    private static final JobType<String> TRANSACTIONAL =
            JobType.of("transactional", String.class).retry(Retry.none());
    private static final JobType<String> STUCK =
            JobType.of("stuck", String.class).retry(Retry.none()).timeout(Duration.ofMillis(300));
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

    private Tour() {}

    public static void take(String url) {
        ConnectionPool pool = pool(url);
        try (Tockwork client = Tockwork.builder(R2dbcStore.of(pool)).build();
                Tockwork node = node(pool)) {
            node.start();
            onEventLoop(pool, "SELECT 1").thenMany(enqueue(client)).blockLast(PATIENCE);
            Mono.usingWhen(
                            pool.create().delayUntil(Connection::beginTransaction),
                            connection -> manage(client.within(R2dbcStore.transaction(connection)))
                                    .then(Mono.from(connection.commitTransaction())),
                            Connection::close)
                    .then(manage(client))
                    .block(PATIENCE);
            onEventLoop(
                            pool,
                            "SELECT 1 WHERE EXISTS (SELECT FROM tockwork_runs WHERE schedule = 'often') AND NOT EXISTS"
                                    + " (SELECT FROM tockwork_jobs WHERE state <> 'failed' AND schedule IS NULL)")
                    .repeatWhenEmpty(tries -> tries.delayElements(Duration.ofMillis(50)))
                    .block(PATIENCE);
        } finally {
            pool.dispose();
        }
    }

    static ConnectionPool pool(String url) {
        return new ConnectionPool(ConnectionPoolConfiguration.builder(
                        new PostgresqlConnectionFactoryProvider().create(ConnectionFactoryOptions.parse(url)))
                .maxSize(10)
                .build());
    }

    /** Emits if the query has a row. */
    static Mono<Boolean> onEventLoop(ConnectionPool pool, String sql) {
        return Mono.usingWhen(pool.create(), connection -> query(connection, sql), Connection::close);
    }

    private static Mono<Boolean> query(Connection connection, String sql) {
        return Flux.from(connection.createStatement(sql).execute())
                .concatMap(result -> result.map(row -> true))
                .singleOrEmpty();
    }

    private static Tockwork node(ConnectionPool pool) {
        return Tockwork.builder(R2dbcStore.of(pool))
                .handleAsync(
                        PLAIN,
                        Reactive.handler(
                                (how, run) -> onEventLoop(pool, "SELECT 1").then(end(how, run.token()))))
                .handleAsyncInTransaction(
                        TRANSACTIONAL,
                        Reactive.transactional((how, run, connection) -> query(connection, "SELECT 1")
                                .then(ReactiveClient.of(run.client()).enqueue(PLAIN.with("done")))
                                .then(end(how, run.token()))))
                .handleAsyncInTransaction(
                        STUCK,
                        Reactive.transactional((how, run, connection) -> query(connection, "SELECT pg_sleep(600)")))
                .schedule(Schedule.of("often", Cron.spring("* * * * * *", ZONE), PLAIN.with("done")))
                .build();
    }

    private static Mono<Outcome> end(String how, long token) {
        return switch (how) {
            case "fail" -> Mono.error(new IOException("boom"));
            case "give up" -> Mono.just(Outcome.giveUp("hopeless"));
            case "snooze" -> Mono.just(token == 1 ? Outcome.snooze(Duration.ofMillis(1)) : Outcome.done());
            default -> Mono.empty();
        };
    }

    private static Flux<?> enqueue(Client client) {
        return Flux.just(PLAIN, TRANSACTIONAL)
                .flatMapIterable(type -> Stream.of("done", "fail", "give up", "snooze")
                        .map(type::with)
                        .flatMap(job -> Stream.of(job, job, job, job.exclusion("one at a time")))
                        .toList())
                .startWith(STUCK.with("a"))
                .flatMap(ReactiveClient.of(client)::enqueue);
    }

    private static Mono<Void> manage(Client blocking) {
        ReactiveClient client = ReactiveClient.of(blocking);
        ReactiveSchedules schedules = client.schedules();
        Instant later = Instant.parse("2999-01-01T00:00:00Z");
        return Flux.concat(
                        client.enqueueAll(List.of(PLAIN.with("a").key("k").at(later))),
                        client.enqueue(PLAIN.with("b").replacing("k").at(later)),
                        client.reschedule(PLAIN, "k", later.plusSeconds(1)),
                        client.find(PLAIN, "k")
                                .delayUntil(job -> client.cancel(job.id()))
                                .flatMap(job -> client.history(job.id())),
                        client.failed(0, 10),
                        client.statistics(),
                        schedules.putCalendar("closed", Calendar.dates(ZONE, List.of(LocalDate.of(2999, 1, 1)))),
                        schedules.put(Schedule.of("daily", Cron.unix("0 9 * * *", ZONE), PLAIN.with("done"))
                                .excluding("closed")),
                        schedules.preview("daily", 10),
                        schedules.pause("daily"),
                        schedules.resume("daily"),
                        schedules.runNow("daily"),
                        schedules.list("", 10),
                        schedules.delete("daily"))
                .then();
    }
}
