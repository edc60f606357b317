package dev.tockwork.importing;

import dev.tockwork.importing.ImportReport.Row;
import dev.tockwork.importing.ImportReport.Status;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pass over a source: decides which rows to convert, writes them in batches, and keeps the account. */
final class Transfer {
    private static final int BATCH = 1000;

    final Target target;
    final Marks marks;
    private final Set<String> skip;
    private final Set<String> unmatched;
    private final Consumer<Import.Progress> progress;
    private final long total;
    private final List<Row> rows = new ArrayList<>();
    private final Set<String> problems = new HashSet<>();
    private final Set<String> skipped = new HashSet<>();

    Transfer(Target target, Marks marks, Set<String> skip, long total, Consumer<Import.Progress> progress) {
        this.target = target;
        this.marks = marks;
        this.skip = skip;
        this.unmatched = new TreeSet<>(skip);
        this.total = total;
        this.progress = progress;
    }

    /** A row in its new form. With no value there is nothing to write. */
    record Converted<T>(@Nullable T value, Status status, String detail) {
        static <T> Converted<T> moved(T value, String detail) {
            return new Converted<>(value, Status.MOVED, detail);
        }

        static <T> Converted<T> finished(String why) {
            return new Converted<>(null, Status.FINISHED, why);
        }
    }

    interface Writer<T> {
        /** Returns what to note of each for going back, or an empty list if there is nothing to note. */
        List<String> write(List<T> values) throws Exception;
    }

    private record Item<T>(RowName name, T value, Converted<T> converted) {}

    /** Rows of one kind. The last of them are written by {@link #flush()}. */
    final class Batch<T> {
        private final Writer<T> writer;
        private final List<Item<T>> items = new ArrayList<>();

        private Batch(Writer<T> writer) {
            this.writer = writer;
        }

        void add(RowName name, Callable<Converted<T>> conversion) throws SQLException {
            unmatched.remove(name.text());
            unmatched.remove(name.family());
            if (!marks.isNews(name)) {
                report(name, Status.EARLIER, "");
            } else if (isSkipped(name)) {
                skipped.add(name.digest());
                marks.add(name, Marks.SKIPPED);
                report(name, Status.SKIPPED, "stays in the old tables");
            } else if (marks.changed(name)) {
                problem(
                        name,
                        new IllegalArgumentException(
                                "An earlier import met another row of this name. Schedule this one anew, and skip it"));
            } else {
                convert(name, conversion);
            }
            if (items.size() == BATCH) {
                flush();
            }
        }

        void flush() throws SQLException {
            if (!items.isEmpty()) {
                write(items);
                items.clear();
            }
            progress.accept(new Import.Progress("Copying rows", Math.min(rows.size(), total), total));
        }

        private void convert(RowName name, Callable<Converted<T>> conversion) throws SQLException {
            try {
                Converted<T> converted = conversion.call();
                T value = converted.value();
                if (value == null) {
                    marks.add(name, "");
                    report(name, converted.status(), converted.detail());
                } else {
                    items.add(new Item<>(name, value, converted));
                }
            } catch (SQLException e) {
                throw e;
            } catch (Exception | LinkageError e) {
                problem(name, e);
            }
        }

        /** A batch that is refused is halved until the rows at fault are alone. */
        private void write(List<Item<T>> some) throws SQLException {
            Savepoint savepoint = target.connection().setSavepoint();
            try {
                List<String> notes = writer.write(some.stream().map(Item::value).toList());
                for (int i = 0; i < some.size(); i++) {
                    Item<T> item = some.get(i);
                    marks.add(item.name, notes.isEmpty() ? "" : notes.get(i));
                    report(item.name, item.converted.status(), item.converted.detail());
                }
            } catch (Exception e) {
                target.connection().rollback(savepoint);
                if (some.size() == 1) {
                    problem(some.get(0).name, e);
                } else {
                    write(some.subList(0, some.size() / 2));
                    write(some.subList(some.size() / 2, some.size()));
                }
            }
            target.connection().releaseSavepoint(savepoint);
        }
    }

    <T> Batch<T> batch(Writer<T> writer) {
        return new Batch<>(writer);
    }

    boolean isSkipped(RowName row) {
        return skip.contains(row.text()) || skip.contains(row.family());
    }

    /** Throws if a row on which another depends has not come along. */
    void require(RowName row) {
        if (problems.contains(row.digest())) {
            throw new IllegalArgumentException("It needs " + row.text() + ", which cannot be converted");
        }
        if (skipped.contains(row.digest()) || marks.of(row).equals(Optional.of(Marks.SKIPPED))) {
            throw new IllegalArgumentException("It needs " + row.text() + ", which is skipped");
        }
    }

    void report(RowName name, Status status, String detail) {
        rows.add(new Row(name.text(), status, detail));
    }

    /** A mistyped name to skip would let its row in unnoticed, so it counts as a problem. */
    List<Row> rows() {
        return Stream.concat(
                        rows.stream(),
                        unmatched.stream()
                                .map(name ->
                                        new Row(name, Status.PROBLEM, "It is to be skipped, but no row has this name")))
                .toList();
    }

    private void problem(RowName name, Throwable failure) {
        problems.add(name.digest());
        report(name, Status.PROBLEM, reason(failure));
    }

    private static String reason(Throwable failure) {
        StringBuilder text = new StringBuilder();
        for (Throwable e = failure; e != null; e = e.getCause()) {
            String message = Objects.requireNonNullElse(e.getMessage(), e.toString());
            if (e instanceof ClassNotFoundException || e instanceof NoClassDefFoundError) {
                return "A class is not on the class path: " + message;
            }
            if (text.indexOf(message) < 0) {
                text.append(text.isEmpty() ? "" : ": ").append(message);
            }
        }
        return text.toString().replaceAll("\\s+", " ");
    }
}
