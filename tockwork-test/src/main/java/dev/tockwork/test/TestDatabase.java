package dev.tockwork.test;

import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.spi.Stages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;

/** SQLite in a temporary folder, with Tockwork's tables. */
final class TestDatabase {
    private static final int LOCK_WAIT_MILLIS = 1000;

    private final Path folder;
    private final SQLiteDataSource dataSource = new SQLiteDataSource();
    private final JdbcStore store;

    /** While it is open, closing another connection costs no checkpoint. */
    private final Connection own;

    TestDatabase(Clock clock) {
        try {
            folder = Files.createTempDirectory("tockwork-test");
            dataSource.setUrl("jdbc:sqlite:" + folder.resolve("tockwork.db"));
            dataSource.setSynchronous("OFF");
            store = JdbcStore.of(dataSource).clock(clock);
            Stages.await(store.open(true).thenCompose(database -> database.close()));
            own = dataSource.getConnection();
            own.unwrap(SQLiteConnection.class).setBusyTimeout(LOCK_WAIT_MILLIS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    DataSource dataSource() {
        return dataSource;
    }

    JdbcStore store() {
        return store;
    }

    synchronized void execute(String script) {
        try (Statement statement = own.createStatement()) {
            statement.executeUpdate(script);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    synchronized List<Long> numbers(String query) {
        try (Statement statement = own.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<Long> numbers = new ArrayList<>();
            while (rows.next()) {
                numbers.add(rows.getLong(1));
            }
            return numbers;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    void requireUnlocked() {
        execute("BEGIN IMMEDIATE; ROLLBACK");
    }

    private static IllegalStateException failure(SQLException e) {
        return new IllegalStateException(
                e.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code
                        ? "A transaction on the kit's database is still open. Commit it or roll it back first."
                        : "The kit's database failed",
                e);
    }

    synchronized void delete() {
        try (Stream<Path> files = Files.list(folder)) {
            own.close();
            for (Path file : files.toList()) {
                Files.deleteIfExists(file);
            }
            Files.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (SQLException e) {
            throw failure(e);
        }
    }
}
