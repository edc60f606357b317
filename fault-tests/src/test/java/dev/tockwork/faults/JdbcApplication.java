package dev.tockwork.faults;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.Outcome;
import dev.tockwork.Run;
import dev.tockwork.Tockwork;
import dev.tockwork.checker.Kind;
import dev.tockwork.checker.Trace.End;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.spi.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** Blocking handlers on HikariCP with its default settings. */
final class JdbcApplication implements Application<Connection> {
    final HikariDataSource pool = new HikariDataSource();

    private final Notebook notebook;
    private final UnaryOperator<Store<Connection>> wrapper;

    JdbcApplication(String url, Notebook notebook, UnaryOperator<Store<Connection>> wrapper) {
        this.notebook = notebook;
        this.wrapper = wrapper;
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(POOL_SIZE);
    }

    @Override
    public Tockwork.Builder<Connection> builder() {
        return Tockwork.builder(wrapper.apply(JdbcStore.of(pool)));
    }

    @Override
    public void handle(Tockwork.Builder<Connection> builder, Kind kind) {
        switch (kind) {
            case TRANSACTIONAL -> builder.handleInTransaction(Work.typeOf(kind), this::handle);
            case BULK ->
                builder.handle(Work.typeOf(kind), (work, run) -> {
                    notebook.noteBulk(work, run);
                    return Outcome.done();
                });
            default -> builder.handle(Work.typeOf(kind), (work, run) -> handle(work, run, null));
        }
    }

    @Override
    public CompletableFuture<Runnable> borrow() {
        CompletableFuture<Runnable> borrowed = new CompletableFuture<>();
        Runnable borrower = () -> {
            CompletableFuture<Void> returned = new CompletableFuture<>();
            try (var _ = pool.getConnection()) {
                borrowed.complete(() -> returned.complete(null));
                returned.join();
            } catch (SQLException e) {
                borrowed.completeExceptionally(e);
            }
        };
        new Thread(borrower).start();
        return borrowed;
    }

    private Outcome handle(Work work, Run run, Connection transaction) throws Exception {
        Notebook.Note note = notebook.begin(work, run);
        try {
            if (transaction != null) {
                write(note, run, transaction);
            }
            note.work(work.millis());
            note.failIfItsKindDoes();
            note.end(End.DONE);
            return Outcome.done();
        } finally {
            note.end(run.isCancelled() ? End.INTERRUPTED : End.BROKEN);
        }
    }

    private void write(Notebook.Note note, Run run, Connection transaction) throws SQLException {
        try (Statement statement = transaction.createStatement()) {
            statement.executeUpdate(note.effect());
            statement.execute(note.signature());
            run.client().enqueue(note.child().as(Kind.CHILD));
        } finally {
            if (run.isCancelled() && pool.getJdbcUrl().startsWith("jdbc:mariadb:")) {
                note.end(End.INTERRUPTED_IN_DRIVER);
            }
        }
    }
}
