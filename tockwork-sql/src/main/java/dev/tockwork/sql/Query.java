package dev.tockwork.sql;

import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.Stages;
import java.lang.reflect.Array;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One use of a named statement. */
final class Query {
    private static final int SHORT_CHARS = 8000;
    private static final int SLICE_CHARS = 4 << 20;
    /** With escapes and one more row, still well within MariaDB's default max_allowed_packet of 16 MiB. */
    private static final int PACKET_CHARS = 1 << 20;

    private final Session session;
    private final Statements statements;
    private final String name;
    private final Map<String, Object> values = new HashMap<>();
    private Lock lock = Lock.NONE;

    Query(Session session, Statements statements, String name) {
        this.session = session;
        this.statements = statements;
        this.name = name;
    }

    Query with(String parameter, long value) {
        return with(parameter, (Object) value);
    }

    Query with(String parameter, Object value) {
        values.put(parameter, value);
        return this;
    }

    Query lock(Lock lock) {
        this.lock = lock;
        return this;
    }

    <R> CompletableFuture<List<R>> list(Function<Row, R> reader) {
        return each(new Columns<>(), List.of(this), reader);
    }

    CompletableFuture<Void> run() {
        return list(row -> true).thenRun(() -> {});
    }

    <T> CompletableFuture<Void> each(Columns<T> columns, Collection<T> items) {
        return each(columns, items, row -> true).thenRun(() -> {});
    }

    /** Runs it for each item, and so not at all for none. */
    <T, R> CompletableFuture<List<R>> each(Columns<T> columns, Collection<T> items, Function<Row, R> reader) {
        if (items.isEmpty()) {
            return Stages.of(List.of());
        }
        List<Statement> parts = statements.get(
                statements.has(name + ".short") && items.stream().allMatch(item -> columns.size(item) < SHORT_CHARS)
                        ? name + ".short"
                        : name,
                lock);
        if (!statements.has("now")) {
            values.put("now", Micros.of(statements.options.clock().instant().truncatedTo(ChronoUnit.MICROS)));
        }
        List<R> rows = new ArrayList<>();
        return Stages.each(slices(parts.get(0), columns, items), slice -> {
                    values.put("rows", (long) slice.size());
                    return Stages.each(
                            parts,
                            part -> session.run(part.sql(slice.size()), arguments(part, columns, slice), reader)
                                    .thenAccept(rows::addAll));
                })
                .thenApply(_ -> rows);
    }

    /** Whether a bulk statement takes all of these items at once. */
    static <T> boolean fitOneRequest(Columns<T> columns, List<T> items) {
        return slices(Statement.BULK_ROWS, SLICE_CHARS, columns, items).size() == 1;
    }

    private static <T> List<List<T>> slices(Statement statement, Columns<T> columns, Collection<T> items) {
        return slices(statement.mostRows(), statement.repeats() ? PACKET_CHARS : SLICE_CHARS, columns, items);
    }

    private static <T> List<List<T>> slices(int mostRows, int mostChars, Columns<T> columns, Collection<T> items) {
        List<List<T>> slices = new ArrayList<>();
        List<T> slice = new ArrayList<>();
        long size = 0;
        for (T item : items) {
            if (slice.size() == mostRows || size >= mostChars) {
                slices.add(slice);
                slice = new ArrayList<>();
                size = 0;
            }
            slice.add(item);
            size += columns.size(item);
        }
        slices.add(slice);
        return slices;
    }

    /** The arguments of each time that the statement runs. */
    private <T> List<Object[]> arguments(Statement statement, Columns<T> columns, List<T> items) {
        List<String> head = statement.head().parameters();
        if (statement.bulk()) {
            return Collections.singletonList(head.stream()
                    .map(name -> array(name, columns.get(name), items))
                    .toArray());
        }
        if (statement.repeats()) {
            List<Object> all = new ArrayList<>();
            head.forEach(name -> all.add(shared(name)));
            for (T item : items) {
                Collections.addAll(all, values(statement.repeated().parameters(), columns, item));
            }
            statement.tail().parameters().forEach(name -> all.add(shared(name)));
            return Collections.singletonList(all.toArray());
        }
        boolean same = head.stream().allMatch(name -> columns.get(name) == null);
        return (same ? items.subList(0, 1) : items)
                .stream().map(item -> values(head, columns, item)).toList();
    }

    private <T> Object[] values(List<String> parameters, Columns<T> columns, T item) {
        Object[] set = new Object[parameters.size()];
        Arrays.setAll(set, p -> value(parameters.get(p), columns.get(parameters.get(p)), item));
        return set;
    }

    private <T> Object array(String parameter, Columns.@Nullable Column<T> column, List<T> items) {
        if (column == null) {
            return shared(parameter);
        }
        @Nullable Object[] array = (Object[]) Array.newInstance(column.type(), items.size());
        int used = 0;
        for (int i = 0; i < array.length; i++) {
            array[i] = column.getter().get(items.get(i));
            used = Objects.equals(array[i], column.usual()) ? used : i + 1;
        }
        // Arrays that are unnested side by side are padded with nulls, and many columns hold only their usual value.
        return used == array.length ? array : Arrays.copyOf(array, used);
    }

    private <T> Object value(String parameter, Columns.@Nullable Column<T> column, T item) {
        return column == null
                ? shared(parameter)
                : Objects.requireNonNullElse(column.getter().get(item), column.type());
    }

    private Object shared(String parameter) {
        return Objects.requireNonNull(values.get(parameter), parameter);
    }
}
