package dev.tockwork.importing;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Plain statements on the old tables. */
final class Sql {
    private Sql() {}

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    static <T> List<T> query(Connection connection, String sql, RowReader<T> reader, Object... values)
            throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, values);
                ResultSet rows = statement.executeQuery()) {
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(reader.read(rows));
            }
            return all;
        }
    }

    static void update(Connection connection, String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, values)) {
            statement.executeUpdate();
        }
    }

    /** Table names cannot be parameters, so only names are let through. */
    static String tableName(String setting, String name) {
        if (!name.matches("((\\w+|\"[\\w -]+\"|`[\\w -]+`)\\.)*\\w*")) {
            throw new IllegalArgumentException(setting + " is not a table's name, with or without a schema: " + name);
        }
        return name;
    }

    /** The states are PostgreSQL's, and then those of MySQL and H2. SQLite has none. */
    static boolean isMissingTable(SQLException e) {
        return Set.of("42P01", "42S02", "42S03", "42S04").contains(String.valueOf(e.getSQLState()))
                || String.valueOf(e.getMessage()).contains("no such table");
    }

    private static PreparedStatement prepare(Connection connection, String sql, Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }
}
