package dev.tockwork.jdbc;

import dev.tockwork.StoreException;
import dev.tockwork.spi.Stages;
import dev.tockwork.sql.Row;
import dev.tockwork.sql.Session;
import dev.tockwork.sql.SqlErrors;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Runs statements on a connection, and leaves its transaction alone. */
final class JdbcSession implements Session {
    /** A use of JDBC. */
    interface Call<T> {
        T call() throws SQLException;
    }

    private final Connection connection;
    private final boolean replans;

    /** With {@code replans}, PostgreSQL keeps no plan, which it might have made while a table was empty. */
    JdbcSession(Connection connection, boolean replans) {
        this.connection = connection;
        this.replans = replans;
    }

    static <T> CompletableFuture<T> call(Call<T> call) {
        return Stages.attempt(() -> {
            try {
                return Stages.of(call.call());
            } catch (SQLException e) {
                throw failure(e);
            }
        });
    }

    static StoreException failure(SQLException e) {
        return SqlErrors.of(e.getSQLState(), e.getErrorCode(), e);
    }

    @Override
    public <R> CompletableFuture<List<R>> run(String sql, List<Object[]> arguments, Function<Row, R> reader) {
        return call(() -> query(sql, 0, arguments, reader));
    }

    @Override
    public <R> CompletableFuture<List<R>> runAfter(
            String opening, String sql, Object[] arguments, Function<Row, R> reader) {
        return call(() -> new JdbcSession(connection, false).queryAfter(opening, sql, arguments, reader));
    }

    <R> List<R> queryAfter(String opening, String sql, Object[] arguments, Function<Row, R> reader)
            throws SQLException {
        return query(opening + "; " + sql, 1, Collections.singletonList(arguments), reader);
    }

    /** Reads the rows of the statement that follows the first {@code skipped} of the text. */
    <R> List<R> query(String sql, int skipped, List<Object[]> arguments, Function<Row, R> reader) throws SQLException {
        List<R> rows = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            if (replans) {
                Pgjdbc.keepNoPlan(statement);
            }
            JdbcRow row = null;
            for (Object[] set : arguments) {
                for (int i = 0; i < set.length; i++) {
                    bind(statement, i + 1, set[i]);
                }
                boolean hasRows = execute(statement, sql);
                for (int i = 0; i < skipped; i++) {
                    hasRows = statement.getMoreResults();
                }
                if (hasRows) {
                    try (ResultSet results = statement.getResultSet()) {
                        while (results.next()) {
                            row = row != null ? row : new JdbcRow(results.getMetaData());
                            rows.add(reader.apply(row.load(results)));
                        }
                    }
                }
            }
        }
        return rows;
    }

    @Override
    public CompletableFuture<Void> script(String sql) {
        return call(() -> {
                    execute(sql);
                    return true;
                })
                .thenRun(() -> {});
    }

    void execute(String script) throws SQLException {
        if (Pgjdbc.drives(connection)) {
            // The same few scripts open every transaction, and this way the server parses them once.
            try (PreparedStatement statement = connection.prepareStatement(script)) {
                statement.execute();
            }
            return;
        }
        try (Statement statement = connection.createStatement()) {
            if (connection.getMetaData().getDatabaseProductName().equals("SQLite")) {
                // The one way to have it run more than the first statement.
                statement.executeUpdate(script);
            } else {
                for (String each : Session.statementsOf(script)) {
                    statement.execute(each);
                }
            }
        }
    }

    private static boolean execute(PreparedStatement statement, String sql) throws SQLException {
        try {
            return statement.execute();
        } catch (SQLException e) {
            if (sql.endsWith(UNLESS_TAKEN) && "23505".equals(e.getSQLState())) {
                return false;
            }
            throw e;
        }
    }

    private void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        switch (value) {
            case Long number -> statement.setLong(index, number);
            case String text -> statement.setString(index, text);
            case Boolean flag -> statement.setBoolean(index, flag);
            case Object[] array -> {
                String element = array instanceof Long[] ? "int8" : array instanceof String[] ? "text" : "bool";
                statement.setArray(index, connection.createArrayOf(element, array));
            }
            default ->
                statement.setNull(
                        index,
                        value == Long.class ? Types.BIGINT : value == String.class ? Types.VARCHAR : Types.BOOLEAN);
        }
    }
}
