package dev.tockwork.importing;

import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.spi.Database;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.Stages;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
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
    /** A Tockwork node renews its row each second. */
    private static final Duration ALIVE = Duration.ofSeconds(10);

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
        List<RowName> rows = rows().orElse(List.of());
        return rows.isEmpty()
                ? List.of()
                : connected(
                        "Could not check " + source.name(),
                        (old, target, marks) -> rows.stream()
                                .filter(marks::isNews)
                                .map(RowName::text)
                                .toList());
    }

    /** Converts and writes every row, and rolls back. Old nodes may run meanwhile, and are not held up. */
    public ImportReport dryRun() {
        return connected("The dry run of " + source.name() + " failed", (old, target, marks) -> {
            source.checkName(old.connection);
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
            source.checkName(old.connection);
            return isDone(old, marks) ? copy(old, target, marks, List.of()) : move(old, target, marks);
        });
    }

    /**
     * For each start of an application: does what {@link #run()} does, unless the old tables do not exist or all in them
     * has been dealt with. Tables that are empty are still watched and fenced, once.
     */
    public Optional<ImportReport> runIfNeeded() {
        return rows().flatMap(present -> connected(
                "The import of " + source.name() + " failed",
                (old, target, marks) -> isDone(old, marks) ? Optional.empty() : Optional.of(move(old, target, marks))));
    }

    /**
     * Hands the jobs back to the old scheduler, as they stand now, and lifts the fence. It refuses while Tockwork nodes run. If it
     * fails, call it again. docs/migrating.md says what each source carries back.
     */
    public ImportReport goBack() {
        return connected("Going back to " + source.name() + " failed", (old, target, marks) -> {
            if (!target.run(tables -> tables.nodes().declarations(Micros.of(ALIVE)))
                    .isEmpty()) {
                throw new ImportException(
                        "Nothing went back, because Tockwork nodes run on this store. Stop them all.");
            }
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

    /** Empty if the tables do not exist. */
    private Optional<List<RowName>> rows() {
        try (Session old = new Session(source.dataSource)) {
            return Optional.of(source.rows(old.connection));
        } catch (SQLException e) {
            if (Sql.isMissingTable(e)) {
                return Optional.empty();
            }
            throw new ImportException("Could not read " + source.name(), e);
        }
    }

    private boolean isDone(Session old, Marks marks) throws SQLException {
        return !marks.isFirstImport() && source.rows(old.connection).stream().noneMatch(marks::isNews);
    }

    /**
     * The fence goes up before the commit, so that there is no moment at which both sides can fire. It stays if that commit
     * fails, since it may have gone through.
     */
    private ImportReport move(Session old, Target target, Marks marks) throws SQLException, InterruptedException {
        refuseLiveNodes(old);
        old.begin(Connection.TRANSACTION_READ_COMMITTED);
        source.lock(old.connection);
        Set<Object> before = source.snapshot(old.connection);
        ImportReport report = copy(old, target, marks, List.of());
        if (!report.ok()) {
            throw new ImportException(
                    "Nothing was imported. Mend the rows that cannot be converted, or skip them by name.\n" + report);
        }
        marks.save();
        if (fences) {
            fence(old, marks);
        }
        // Some nodes take no locks, and MySQL lets go of ours as it alters a table.
        if (!source.snapshot(old.connection).equals(before)) {
            throw undo(
                    old,
                    marks,
                    new ImportException("Nothing was imported, because an old node changed " + source.name()
                            + " meanwhile. Stop them all, and try again."));
        }
        target.connection().commit();
        return report;
    }

    private void refuseLiveNodes(Session old) throws SQLException, InterruptedException {
        List<SignOfLife> signs = watches ? SignOfLife.watch(source, old.connection, progress) : List.of();
        if (!signs.isEmpty()) {
            throw new ImportException("Nothing was imported, because old nodes of " + source.name()
                    + " seem to run, and jobs would fire twice. Stop them all, and try again."
                    + " If they have crashed, vouch that the old nodes are stopped."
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

    private void fence(Session old, Marks marks) {
        try {
            source.fence().lift(old.connection);
            source.fence().raise(old.connection);
            old.connection.commit();
        } catch (SQLException e) {
            throw undo(
                    old,
                    marks,
                    new ImportException(
                            "Nothing was imported, because the old tables could not be fenced. Give this user the right to"
                                    + " alter them, or import without the fence",
                            e));
        }
    }

    /** Takes down what stands of the fence, unless an earlier import needs it. */
    private ImportException undo(Session old, Marks marks, ImportException failure) {
        try {
            old.connection.rollback();
            if (fences && marks.isFirstImport()) {
                source.fence().lift(old.connection);
                old.connection.commit();
            }
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
        return failure;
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
