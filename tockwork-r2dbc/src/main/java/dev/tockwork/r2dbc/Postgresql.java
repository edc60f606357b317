package dev.tockwork.r2dbc;

import dev.tockwork.spi.Stages;
import io.r2dbc.postgresql.api.PostgresqlConnection;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.Wrapped;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import reactor.core.Disposable;
import reactor.core.scheduler.Scheduler;

/** What R2DBC has no words for, from the driver's own connection under any pool and proxies. */
final class Postgresql {
    private final PostgresqlConnection connection;

    private Postgresql(PostgresqlConnection connection) {
        this.connection = connection;
    }

    static Postgresql under(Connection connection) {
        String product = connection.getMetadata().getDatabaseProductName();
        if (!product.equals("PostgreSQL")) {
            throw new IllegalStateException(product + " is not supported on R2DBC. Use PostgreSQL.");
        }
        Object layer = connection;
        while (!(layer instanceof PostgresqlConnection)) {
            if (!(layer instanceof Wrapped<?> wrapped)) {
                throw new IllegalStateException(layer.getClass().getName()
                        + " hides r2dbc-postgresql's connection. It must implement io.r2dbc.spi.Wrapped.");
            }
            layer = wrapped.unwrap();
        }
        return new Postgresql((PostgresqlConnection) layer);
    }

    Connection physical() {
        return connection;
    }

    <T> CompletableFuture<T> onEventLoop(Supplier<CompletableFuture<T>> call) {
        Scheduler eventLoop = Objects.requireNonNull(((Wrapped<?>) connection).unwrap(Scheduler.class));
        return Stages.done().thenComposeAsync(done -> call.get(), eventLoop::schedule);
    }

    /** It ends when the connection does. The next statement finds that out too, and has it replaced. */
    Disposable onNotification(String channel, Consumer<String> listener) {
        return connection
                .getNotifications()
                .filter(notification -> notification.getName().equals(channel))
                .onErrorComplete()
                .subscribe(
                        notification -> listener.accept(Objects.requireNonNullElse(notification.getParameter(), "")));
    }

    void cancelStatement() {
        R2dbcSession.start(connection::cancelRequest);
    }

    /** A pool discards it from now on. The socket closes later, which on a dead network may take minutes. */
    void destroy() {
        R2dbcSession.start(connection::close);
    }
}
