package dev.tockwork.r2dbc;

import dev.tockwork.spi.Stages;
import dev.tockwork.sql.Link;
import io.r2dbc.postgresql.api.PostgresqlConnection;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.Wrapped;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import reactor.core.Disposable;
import reactor.core.scheduler.Scheduler;

/** A connection of r2dbc-postgresql. */
final class Postgresql implements Wire {
    private final PostgresqlConnection connection;

    Postgresql(Connection connection) {
        this.connection = (PostgresqlConnection) connection;
    }

    @Override
    public Connection physical() {
        return connection;
    }

    @Override
    public Link.Product product() {
        return Link.Product.of("PostgreSQL", connection.getMetadata().getDatabaseVersion());
    }

    @Override
    public List<String> pieces(String script) {
        return List.of(script);
    }

    @Override
    public <T> CompletableFuture<T> inTurn(Supplier<CompletableFuture<T>> call) {
        Scheduler eventLoop = Objects.requireNonNull(((Wrapped<?>) connection).unwrap(Scheduler.class));
        return Stages.done().thenComposeAsync(_ -> call.get(), eventLoop::schedule);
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

    @Override
    public void cancelStatement() {
        R2dbcSession.start(connection::cancelRequest);
    }

    @Override
    public CompletableFuture<Void> destroy() {
        R2dbcSession.start(connection::close);
        return Stages.done();
    }
}
