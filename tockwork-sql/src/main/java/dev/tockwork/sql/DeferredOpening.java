package dev.tockwork.sql;

import dev.tockwork.spi.Stages;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A session whose opening travels with its first statement. */
final class DeferredOpening implements Session {
    private final Session session;
    private final String opening;
    private boolean sent;

    DeferredOpening(Session session, String opening) {
        this.session = session;
        this.opening = opening;
    }

    @Override
    public <R> CompletableFuture<List<R>> run(String sql, List<Object[]> arguments, Function<Row, R> reader) {
        if (sent || arguments.size() != 1) {
            return open().thenCompose(_ -> session.run(sql, arguments, reader));
        }
        sent = true;
        return session.runAfter(opening, sql, arguments.get(0), reader);
    }

    @Override
    public CompletableFuture<Void> script(String sql) {
        return open().thenCompose(_ -> session.script(sql));
    }

    private CompletableFuture<Void> open() {
        if (sent) {
            return Stages.done();
        }
        sent = true;
        return session.script(opening);
    }
}
