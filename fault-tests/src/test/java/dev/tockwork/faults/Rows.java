package dev.tockwork.faults;

import dev.tockwork.checker.Evidence.Effect;
import dev.tockwork.checker.Evidence.Entry;
import dev.tockwork.checker.Evidence.Leftover;
import dev.tockwork.checker.Kind;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Reads the database with plain SQL, so that no evidence passes through the engine. */
record Rows(String url) {
    private interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** It has no unique key, which would hide a repeated effect. */
    void createEffectsTable() throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE effects (name text, token bigint)");
        }
    }

    List<Effect> effects() throws SQLException {
        return query("SELECT name, token FROM effects", row -> new Effect(row.getString(1), row.getLong(2)));
    }

    List<Entry> history() throws SQLException {
        return query(
                "SELECT job_id, result, node FROM tockwork_runs",
                row -> new Entry(row.getLong(1), row.getString(2), row.getString(3)));
    }

    List<Leftover> jobs() throws SQLException {
        return query(
                "SELECT id, type, payload::json ->> 'name', state = 'failed', due_at FROM tockwork_jobs",
                row -> new Leftover(
                        row.getLong(1),
                        Kind.valueOf(row.getString(2)),
                        row.getString(3),
                        row.getBoolean(4),
                        row.getLong(5)));
    }

    private <T> List<T> query(String sql, Reader<T> reader) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            List<T> values = new ArrayList<>();
            while (row.next()) {
                values.add(reader.read(row));
            }
            return values;
        }
    }
}
