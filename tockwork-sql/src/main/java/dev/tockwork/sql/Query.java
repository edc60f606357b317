package dev.tockwork.sql;

import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.Stages;
import java.lang.reflect.Array;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One use of a named statement. */
final class Query {
    private static final int SLICE_ROWS = 5000;
    private static final int SLICE_CHARS = 4 << 20;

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
        Statements.Statement statement = statements.get(name, lock);
        if (statements.dialect.embedded) {
            values.put("now", Micros.of(statements.options.clock().instant().truncatedTo(ChronoUnit.MICROS)));
        }
        List<R> rows = new ArrayList<>();
        return Stages.each(
                        slices(columns, items),
                        slice -> session.run(statement.sql(), arguments(statement, columns, slice), reader)
                                .thenAccept(rows::addAll))
                .thenApply(done -> rows);
    }

    private static <T> List<List<T>> slices(Columns<T> columns, Collection<T> items) {
        List<List<T>> slices = new ArrayList<>();
        List<T> slice = new ArrayList<>();
        long size = 0;
        for (T item : items) {
            if (slice.size() == SLICE_ROWS || size >= SLICE_CHARS) {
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

    private <T> List<Object[]> arguments(Statements.Statement statement, Columns<T> columns, List<T> items) {
        List<String> parameters = statement.parameters();
        Object[][] arguments = new Object[statement.bulk() ? 1 : items.size()][parameters.size()];
        for (int p = 0; p < parameters.size(); p++) {
            Columns.Column<T> column = columns.get(parameters.get(p));
            if (column == null) {
                Object value = Objects.requireNonNull(values.get(parameters.get(p)), parameters.get(p));
                for (Object[] set : arguments) {
                    set[p] = value;
                }
            } else if (statement.bulk()) {
                @Nullable Object[] array = (Object[]) Array.newInstance(column.type(), items.size());
                Arrays.setAll(array, i -> column.getter().get(items.get(i)));
                arguments[0][p] = array;
            } else {
                for (int i = 0; i < arguments.length; i++) {
                    arguments[i][p] = Objects.requireNonNullElse(column.getter().get(items.get(i)), column.type());
                }
            }
        }
        return Arrays.asList(arguments);
    }
}
