package dev.tockwork.faults;

import dev.tockwork.Run;
import dev.tockwork.Tockwork;
import dev.tockwork.checker.Kind;
import dev.tockwork.checker.Trace.End;
import dev.tockwork.r2dbc.R2dbcStore;
import dev.tockwork.r2dbc.Reactive;
import dev.tockwork.r2dbc.ReactiveClient;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.Result;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reactive handlers on r2dbc-pool, which is set up as docs/reactive.md says. */
final class R2dbcApplication implements Application<Connection> {
    private final ConnectionPool pool;
    private final Notebook notebook;

    R2dbcApplication(String url, Notebook notebook) {
        this.notebook = notebook;
        pool = new ConnectionPool(ConnectionPoolConfiguration.builder(ConnectionFactories.get(url))
                .maxSize(POOL_SIZE)
                .acquireRetry(POOL_SIZE)
                .maxCreateConnectionTime(Duration.ofSeconds(20))
                .build());
    }

    @Override
    public Tockwork.Builder<Connection> builder() {
        return Tockwork.builder(R2dbcStore.of(pool));
    }

    @Override
    public void handle(Tockwork.Builder<Connection> builder, Kind kind) {
        switch (kind) {
            case TRANSACTIONAL ->
                builder.handleAsyncInTransaction(Work.typeOf(kind), Reactive.transactional(this::handle));
            case BULK ->
                builder.handleAsync(
                        Work.typeOf(kind),
                        Reactive.handler((work, run) -> Mono.fromRunnable(() -> notebook.noteBulk(work, run))));
            default -> builder.handleAsync(Work.typeOf(kind), Reactive.handler((work, run) -> handle(work, run, null)));
        }
    }

    @Override
    public CompletableFuture<Runnable> borrow() {
        return pool.create()
                .<Runnable>map(connection -> () -> Mono.from(connection.close()).subscribe())
                .toFuture();
    }

    private Mono<?> handle(Work work, Run run, Connection transaction) {
        return Mono.defer(() -> {
            Notebook.Note note = notebook.begin(work, run);
            Mono<?> written = transaction == null
                    ? Mono.empty()
                    : Flux.just(note.effect(), note.signature())
                            .concatMap(sql -> Flux.from(
                                            transaction.createStatement(sql).execute())
                                    .flatMap(Result::getRowsUpdated))
                            .then(ReactiveClient.of(run.client())
                                    .enqueue(note.child().as(Kind.CHILD)));
            return written.then(Mono.delay(Duration.ofMillis(work.millis())))
                    .then(Mono.justOrEmpty(note.hold).flatMap(hold -> Mono.fromFuture(hold.released())))
                    .then(Mono.fromRunnable(note::failIfItsKindDoes))
                    .doOnSuccess(_ -> note.end(End.DONE))
                    .doOnError(failure -> note.end(run.isCancelled() ? End.INTERRUPTED : End.BROKEN))
                    .doOnCancel(() -> note.end(End.INTERRUPTED));
        });
    }
}
