package dev.tockwork.jdbc;

import dev.tockwork.sql.Row;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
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
            columns.put(shape.getColumnLabel(i + 1).toLowerCase(Locale.ROOT), i);
        }
    }

    Row load(ResultSet results) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            values[i] = results.getObject(i + 1);
        }
        return this;
    }

    @Override
    public @Nullable Object value(String column) {
        return values[Objects.requireNonNull(columns.get(column), column)];
    }
}
