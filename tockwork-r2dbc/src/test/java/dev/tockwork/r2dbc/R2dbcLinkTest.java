package dev.tockwork.r2dbc;

import static dev.tockwork.r2dbc.Db.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.StoreException;
import dev.tockwork.spi.Stages;
import dev.tockwork.sql.Link;
import dev.tockwork.testing.Postgres;
import dev.tockwork.testing.Proxy;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.spi.Connection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** On a pool of one, so that each link shows what became of the one before. */
class R2dbcLinkTest {
    @RegisterExtension
    final Db db = new Db();

    private final ConnectionPool pool = db.pool(db.jdbcUrl, 1);
    private final R2dbcDriver driver = new R2dbcDriver(pool);

    @Test
    void aSoundLinkGoesBackClean() {
        Link<Connection> link = driver.connect().join();
        String pid = pid(link);
        link.listen("news", text -> {}).join();
        link.begin("CREATE TABLE unfinished ()").join();

        link.close(false).join();
        link.close(true).join();

        assertUnavailable(link.script("SELECT 1"));
        Link<Connection> next = driver.connect().join();
        assertThat(pid(next)).isEqualTo(pid);
        assertThat(values(next, "SELECT pg_listening_channels() AS value")).isEmpty();
        assertThat(values(next, "SELECT tablename AS value FROM pg_tables WHERE tablename = 'unfinished'"))
                .isEmpty();
        next.close(false).join();
    }

    @Test
    void aBrokenLinkIsDestroyed() {
        Link<Connection> link = driver.connect().join();
        String pid = pid(link);

        link.close(true).join();

        assertReplaced(driver, pid);
    }

    @Test
    void cancellingStopsTheStatementAndRetiresTheConnection() {
        Link<Connection> link = driver.connect().join();
        String pid = pid(link);
        CompletableFuture<Void> sleeping = link.script("SELECT pg_sleep(600)");
        await().until(() -> db.sessions("wait_event = 'PgSleep'").contains(pid));

        link.cancel();

        assertThatThrownBy(() -> Stages.await(sleeping)).hasMessageContaining("canceling statement");
        link.close(false).join();
        assertReplaced(driver, pid);
    }

    @Test
    void aCallThatGetsNoAnswerFailsAndFreesItsPlaceInThePool() {
        try (Proxy proxy = Proxy.to(Postgres.shared())) {
            ConnectionPool distant = db.pool(proxy.url(db.jdbcUrl), 1);
            R2dbcDriver driver = new R2dbcDriver(distant);
            Link<Connection> link = driver.connect().join();
            String pid = pid(link);
            link.limitWait(Duration.ofMillis(200));
            proxy.blackhole();

            assertUnavailable(link.script("SELECT 1"));

            await().until(() -> Db.borrowed(distant) == 0);
            proxy.heal();
            assertReplaced(driver, pid);
        }
    }

    @Test
    void aStatementRunsAloneAfterItsOpeningAndCommitsUnlessItFails() {
        Link<Connection> link = driver.connect().join();
        link.script("CREATE TABLE notes (value text, n bigint CHECK (n > 0))").join();

        assertThatThrownBy(() -> Stages.await(note(link, 0)))
                .isInstanceOfSatisfying(
                        StoreException.class, e -> assertThat(e.kind()).isEqualTo(StoreException.Kind.REJECTED));
        assertThat(note(link, 1).join()).containsExactly("5min serializable");

        assertThat(db.query("SELECT n FROM notes")).containsExactly("1");
        assertThat(values(link, "SELECT current_setting('lock_timeout') AS value"))
                .containsExactly("0");
        link.close(false).join();
    }

    private static CompletableFuture<List<String>> note(Link<Connection> link, long n) {
        return link.runAlone(
                "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE",
                "SET LOCAL lock_timeout = '5min'",
                "INSERT INTO notes VALUES (current_setting('lock_timeout') || ' ' ||"
                        + " current_setting('transaction_isolation'), $1) RETURNING value",
                new Object[] {n},
                row -> row.text("value"));
    }

    private void assertReplaced(R2dbcDriver driver, String pid) {
        await().until(() -> db.sessions("pid = " + pid).isEmpty());
        Link<Connection> next = driver.connect().join();
        assertThat(pid(next)).isNotEqualTo(pid);
        next.close(false).join();
    }

    private static void assertUnavailable(CompletableFuture<?> call) {
        assertThatThrownBy(() -> Stages.await(call))
                .isInstanceOfSatisfying(
                        StoreException.class, e -> assertThat(e.kind()).isEqualTo(StoreException.Kind.UNAVAILABLE));
    }

    private static String pid(Link<Connection> link) {
        return values(link, "SELECT pg_backend_pid()::text AS value").get(0);
    }

    private static List<String> values(Link<Connection> link, String sql) {
        return link.run(sql, Collections.singletonList(new Object[0]), row -> row.text("value"))
                .join();
    }
}
