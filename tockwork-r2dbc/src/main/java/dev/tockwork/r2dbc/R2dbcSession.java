package dev.tockwork.r2dbc;

import dev.tockwork.spi.Stages;
import dev.tockwork.sql.Row;
import dev.tockwork.sql.SqlErrors;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.R2dbcException;
import io.r2dbc.spi.Readable;
import io.r2dbc.spi.Result;
import io.r2dbc.spi.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Runs statements on a connection, and leaves its transaction alone. A statement is in the driver's queue by the time
 * the method returns. The driver sends the next one without waiting after a script, but not after one with parameters.
 */
record R2dbcSession(Connection connection) {
    private static final String CONNECTION_FAILURE = "08006";
    /** Overrides the factory's fetch size, under which each further chunk would cost a round trip. */
    private static final int ALL_ROWS = 0;

    /** Subscribes now, and sorts the errors. */
    static <T> CompletableFuture<T> start(Supplier<? extends Publisher<T>> call) {
        return Mono.defer(() -> Mono.from(call.get()))
                .onErrorMap(R2dbcSession::failure)
                .toFuture();
    }

    private static Throwable failure(Throwable e) {
        if (e instanceof CompletionException) {
            return e;
        }
        // A pool's errors are of any class, and have no state. Nor have many of r2dbc-mysql's, but those have a code.
        return e instanceof R2dbcException known
                ? SqlErrors.of(
                        Objects.requireNonNullElse(known.getSqlState(), CONNECTION_FAILURE), known.getErrorCode(), e)
                : SqlErrors.of(CONNECTION_FAILURE, 0, e);
    }

    /** Queries with each set of arguments in turn, and gathers the rows. */
    static <R> CompletableFuture<List<R>> each(
            List<Object[]> arguments, Function<Object[], CompletableFuture<List<R>>> query) {
        List<R> rows = new ArrayList<>();
        return Stages.each(arguments, set -> query.apply(set).thenAccept(rows::addAll))
                .thenApply(_ -> rows);
    }

    <R> CompletableFuture<List<R>> query(String sql, Object[] arguments, Function<Row, R> reader) {
        return start(() -> execute(sql, arguments)
                .concatMap(result -> result.map((row, columns) -> read(row, reader)))
                .collectList());
    }

    CompletableFuture<Void> script(String sql) {
        return start(() ->
                execute(sql, new Object[0]).concatMap(Result::getRowsUpdated).then());
    }

    private Flux<Result> execute(String sql, Object[] arguments) {
        Statement statement = connection.createStatement(sql).fetchSize(ALL_ROWS);
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i] instanceof Class<?> type) {
                statement.bindNull(i, type);
            } else {
                statement.bind(i, arguments[i]);
            }
        }
        return Flux.from(statement.execute());
    }

    private static <R> R read(Readable row, Function<Row, R> reader) {
        try {
            return reader.apply(row::get);
        } catch (RuntimeException e) {
            // Not the database's failure, so it passes as it is.
            throw new CompletionException(e);
        }
    }
}
