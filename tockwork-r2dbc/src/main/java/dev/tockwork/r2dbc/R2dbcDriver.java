package dev.tockwork.r2dbc;

import dev.tockwork.Transaction;
import dev.tockwork.spi.Stages;
import dev.tockwork.sql.Driver;
import dev.tockwork.sql.Link;
import dev.tockwork.sql.Session;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** Never blocks. Its futures complete on the connections' event loops. */
final class R2dbcDriver implements Driver<Connection> {
    record Open(Connection connection) implements Transaction {}

    /** By default r2dbc-pool waits for ever, even for a server that has stopped answering. */
    private static final Duration CONNECT_LIMIT = Duration.ofSeconds(30);

    private final ConnectionFactory factory;
    private final Timer timer = new Timer();
    /** The end of the latest call in each caller's transaction. */
    private final Map<Connection, CompletableFuture<Void>> lastCalls = new ConcurrentHashMap<>();

    R2dbcDriver(ConnectionFactory factory) {
        this.factory = factory;
    }

    @Override
    public Executor executor() {
        return timer;
    }

    /** The subscription is never cancelled, since a connection that is on its way could then be lost. */
    @Override
    public CompletableFuture<Link<Connection>> connect() {
        CompletableFuture<Link<Connection>> connecting = R2dbcSession.start(
                        () -> Mono.<Connection>from(factory.create()).single())
                .thenCompose(connection -> R2dbcLink.open(connection, timer));
        return timer.limit(
                connecting, CONNECT_LIMIT, "a connection", () -> connecting.thenAccept(late -> late.close(false)));
    }

    /**
     * Calls in one transaction take turns. Its locks would not keep them from changing the same rows at once, and the
     * driver queues only so many statements.
     */
    @Override
    public <T> CompletableFuture<T> join(Transaction transaction, Function<Session, CompletableFuture<T>> work) {
        if (!(transaction instanceof Open open)) {
            throw new IllegalArgumentException(
                    "This store needs a transaction from R2dbcStore.transaction(connection)");
        }
        Wire wire = Wire.under(open.connection);
        JoinedCall call = new JoinedCall(open.connection, wire);
        Connection key = wire.physical();
        CompletableFuture<Void> ended = new CompletableFuture<>();
        CompletableFuture<Void> turn = lastCalls.put(key, ended);
        CompletableFuture<T> result =
                turn == null ? call.perform(work) : turn.thenComposeAsync(_ -> call.perform(work), timer);
        return call.cancellable(Stages.always(result, failure -> {
            lastCalls.remove(key, ended);
            ended.complete(null);
            return Stages.done();
        }));
    }

    @Override
    public CompletableFuture<Void> afterEnd(Transaction transaction, String script) {
        return new R2dbcSession(((Open) transaction).connection).script(script);
    }

    @Override
    public void abort(Transaction transaction) {
        Stages.attempt(() -> {
            Wire wire = Wire.under(((Open) transaction).connection);
            return wire.inTurn(() -> {
                wire.cancelStatement();
                return wire.destroy();
            });
        });
    }

    @Override
    public String marker(Link.Product product, int index) {
        return product.name().equals("PostgreSQL") ? "$" + index : "?";
    }

    /** From here the timer's thread ends when it is idle, so work in flight keeps its time limits. */
    @Override
    public void close() {
        timer.close();
    }
}
