package dev.tockwork.importing;

import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.spi.Database;
import dev.tockwork.spi.Stages;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/**
 * Moves an old scheduler's stored jobs into a store, in one transaction. It deletes none of the old rows, and imports each
 * only once. The two may be in different databases. It borrows a connection to each, and up to one more to the store.
 *
 * <p>Options change this object, which is not for use by several threads. The operations throw {@link ImportException}.
 */
public final class Import {
    private final Source source;
    private final DataSource dataSource;
    private final JdbcStore store;
    private final Set<String> skip = new HashSet<>();
    private boolean watches = true;
    private boolean fences = true;
    private Consumer<Progress> progress = step -> {};

    /** How far a step has come, in rows or in seconds. */
    public record Progress(String step, long done, long total) {}

    private Import(Source source, DataSource dataSource, JdbcStore store) {
        this.source = Objects.requireNonNull(source, "source");
        this.dataSource = Objects.requireNonNull(dataSource, "dataSource");
        this.store = Objects.requireNonNull(store, "store");
    }

    /** Into a store with the default table names. */
    public static Import of(Source source, DataSource target) {
        return of(source, target, JdbcStore.of(target));
    }

    /** Into {@code store}, which was made of {@code target}. */
    public static Import of(Source source, DataSource target, JdbcStore store) {
        return new Import(source, target, store);
    }

    /** Leaves these rows behind for good. They are named as in the report; a job's or task's name covers all that it has. */
    public Import skip(Collection<String> names) {
        skip.addAll(names);
        return this;
    }

    /** Vouches that no old node runs, whatever traces the last ones have left. */
    public Import oldNodesAreStopped() {
        watches = false;
        return this;
    }

    /** Leaves the old tables as they are, so that an old node which is started again would fire their jobs too. */
    public Import withoutFence() {
        fences = false;
        return this;
    }

    /** Called on the importing thread. */
    public Import onProgress(Consumer<Progress> listener) {
        progress = Objects.requireNonNull(listener, "listener");
        return this;
    }

    /** The names of the rows that no import has dealt with. Empty if the old tables do not exist. */
    public List<String> pending() {
        List<RowName> rows;
        try (Session old = new Session(source.dataSource)) {
            rows = source.rows(old.connection);
        } catch (SQLException e) {
            if (Sql.isMissingTable(e)) {
                return List.of();
            }
            throw new ImportException("Could not read " + source.name(), e);
        }
        return rows.isEmpty()
                ? List.of()
                : connected(
                        "Could not check " + source.name(),
                        (old, target, marks) -> rows.stream()
                                .filter(row -> marks.of(row).isEmpty())
                                .map(RowName::text)
                                .toList());
    }

    /** Converts and writes every row, and rolls back. Old nodes may run meanwhile, and are not held up. */
    public ImportReport dryRun() {
        return connected("The dry run of " + source.name() + " failed", (old, target, marks) -> {
            List<SignOfLife> signs = SignOfLife.read(source, old.connection);
            old.begin(Connection.TRANSACTION_REPEATABLE_READ);
            return copy(old, target, marks, signs);
        });
    }

    /**
     * Imports all the rows or none, and fences the old tables. It refuses while a row that is not skipped cannot be
     * converted, or old nodes show signs of life. It waits up to a minute for such signs to cease.
     */
    public ImportReport run() {
        return connected("The import of " + source.name() + " failed", (old, target, marks) -> {
            boolean news = source.rows(old.connection).stream()
                    .anyMatch(row -> marks.of(row).isEmpty());
            if (!news && !marks.isFirstImport()) {
                return copy(old, target, marks, List.of());
            }
            refuseLiveNodes(old);
            old.begin(Connection.TRANSACTION_READ_COMMITTED);
            source.lock(old.connection);
            ImportReport report = copy(old, target, marks, List.of());
            if (!report.ok()) {
                throw new ImportException(
                        "Nothing was imported. Mend the rows that cannot be converted, or skip them by name.\n"
                                + report);
            }
            marks.save();
            commit(old, target, marks);
            return report;
        });
    }

    /**
     * Hands the jobs back to the old scheduler, as they stand now, and lifts the fence. Stop Tockwork's nodes first. If it
     * fails, call it again. docs/migrating.md says what each source carries back.
     */
    public ImportReport goBack() {
        return connected("Going back to " + source.name() + " failed", (old, target, marks) -> {
            old.begin(Connection.TRANSACTION_READ_COMMITTED);
            Transfer transfer = new Transfer(target, marks, Set.of(), 0, progress);
            source.copyBack(old.connection, transfer);
            marks.clear();
            // In this order a failure loses no job, and lets none fire on both sides.
            old.connection.commit();
            target.connection().commit();
            source.fence().lift(old.connection);
            old.connection.commit();
            return new ImportReport(source.name(), transfer.rows(), List.of());
        });
    }

    private void refuseLiveNodes(Session old) throws SQLException, InterruptedException {
        List<SignOfLife> signs = watches ? SignOfLife.watch(source, old.connection, progress) : List.of();
        if (!signs.isEmpty()) {
            throw new ImportException("Nothing was imported, because old nodes of " + source.name()
                    + " seem to run, and jobs would fire twice. Stop them all, and try again."
                    + signs.stream().map(sign -> "\n  " + sign).collect(Collectors.joining()));
        }
    }

    private ImportReport copy(Session old, Target target, Marks marks, List<SignOfLife> signs) throws SQLException {
        Transfer transfer =
                new Transfer(target, marks, skip, source.rows(old.connection).size(), progress);
        source.copy(old.connection, transfer);
        return new ImportReport(
                source.name(),
                transfer.rows(),
                signs.stream().map(SignOfLife::toString).toList());
    }

    /**
     * The fence goes up first, so that there is no moment at which both sides can fire. It stays if the store's commit
     * fails, since that may have gone through.
     */
    private void commit(Session old, Target target, Marks marks) throws SQLException {
        if (fences) {
            Fence fence = source.fence();
            try {
                fence.lift(old.connection);
                fence.raise(old.connection);
                old.connection.commit();
            } catch (SQLException e) {
                ImportException failure = new ImportException(
                        "Nothing was imported, because the old tables could not be fenced. Give this user the right to"
                                + " alter them, or import without the fence",
                        e);
                undo(old, marks, failure);
                throw failure;
            }
        }
        target.connection().commit();
    }

    /** Only PostgreSQL rolls back a change to a table's definition. */
    private void undo(Session old, Marks marks, ImportException failure) {
        try {
            old.connection.rollback();
            if (marks.isFirstImport()) {
                source.fence().lift(old.connection);
                old.connection.commit();
            }
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
    }

    private interface Steps<T> {
        T run(Session old, Target target, Marks marks) throws SQLException, InterruptedException;
    }

    private <T> T connected(String failure, Steps<T> steps) {
        Database<Connection> database = Stages.await(store.open(true));
        try (Session session = new Session(dataSource);
                Session old = new Session(source.dataSource)) {
            session.begin(Connection.TRANSACTION_READ_COMMITTED);
            Target target = new Target(database, session.connection);
            return steps.run(old, target, new Marks(target, source.name()));
        } catch (SQLException e) {
            throw new ImportException(failure, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ImportException(failure, e);
        } finally {
            Stages.await(database.close());
        }
    }
}
