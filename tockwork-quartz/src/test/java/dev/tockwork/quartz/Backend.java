package dev.tockwork.quartz;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.testing.Dbms;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.quartz.impl.jdbcjobstore.JobStoreTX;

/** An engine on a database, which the tests share under different scheduler names. */
final class Backend {
    static final Backend QUARTZ = new Backend(false, Dbms.POSTGRESQL);
    static final List<Backend> TOCKWORK =
            Dbms.found().stream().map(dbms -> new Backend(true, dbms)).toList();

    final boolean tockwork;
    final Dbms dbms;
    private HikariDataSource pool;

    private Backend(boolean tockwork, Dbms dbms) {
        this.tockwork = tockwork;
        this.dbms = dbms;
    }

    static Stream<Cluster> both() {
        return Stream.concat(Stream.of(new Cluster(QUARTZ)), tockwork());
    }

    static Stream<Cluster> tockwork() {
        return TOCKWORK.stream().map(Cluster::new);
    }

    static Cluster postgres() {
        return new Cluster(TOCKWORK.get(0));
    }

    synchronized HikariDataSource pool() {
        if (pool == null) {
            pool = newPool(dbms.newDatabase());
            if (!tockwork) {
                try (Connection connection = pool.getConnection();
                        Statement statement = connection.createStatement();
                        InputStream script = JobStoreTX.class.getResourceAsStream("tables_postgres.sql")) {
                    statement.execute(new String(script.readAllBytes(), StandardCharsets.UTF_8));
                } catch (SQLException | IOException e) {
                    throw new IllegalStateException(e);
                }
            }
        }
        return pool;
    }

    static HikariDataSource newPool(String url) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMinimumIdle(0);
        pool.setMaximumPoolSize(70);
        return pool;
    }

    @Override
    public String toString() {
        return (tockwork ? "Tockwork on " : "Quartz on ") + dbms;
    }
}
