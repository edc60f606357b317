package dev.tockwork.jdbc;

import dev.tockwork.sql.Row;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A copy of the current row. Filling it in one loop spares the JIT from inlining the driver at every column's use. */
final class JdbcRow implements Row {
    private final Map<String, Integer> columns = new HashMap<>();
    private final @Nullable Object[] values;

    JdbcRow(ResultSetMetaData shape) throws SQLException {
        values = new Object[shape.getColumnCount()];
        for (int i = 0; i < values.length; i++) {
            columns.put(shape.getColumnLabel(i + 1).intern(), i);
        }
    }

    Row load(ResultSet results) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            values[i] = results.getObject(i + 1);
        }
        return this;
    }

    @Override
    public @Nullable Long numberOrNull(String column) {
        return value(column) instanceof Number number ? number.longValue() : null;
    }

    /** SQLite lets anyone put a blob in a column of text. */
    @Override
    public @Nullable String textOrNull(String column) {
        Object value = value(column);
        return value instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8) : (String) value;
    }

    /** SQLite's are numbers. */
    @Override
    public boolean flag(String column) {
        Object value = value(column);
        return value instanceof Number number ? number.intValue() != 0 : Boolean.TRUE.equals(value);
    }

    private @Nullable Object value(String column) {
        return values[Objects.requireNonNull(columns.get(column), column)];
    }
}
