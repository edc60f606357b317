package dev.tockwork.r2dbc;

import static dev.tockwork.r2dbc.Db.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.JobType;
import dev.tockwork.Tockwork;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReactiveHandlerTest {
    private static final JobType<String> JOB = JobType.of("job", String.class);

    @RegisterExtension
    final Db db = new Db();

    @Test
    void aTransactionalHandlerCommitsWithItsJob() {
        db.query("CREATE TABLE effects (what text)");
        Tockwork node = db.start(db.builder()
                .handleAsyncInTransaction(
                        JOB,
                        Reactive.transactional(
                                (payload, run, connection) -> Db.sql(connection, "INSERT INTO effects VALUES ('x')"))));
        long id = db.inTransaction(connection -> ReactiveClient.of(node.within(R2dbcStore.transaction(connection)))
                        .enqueue(JOB.with("a")))
                .block()
                .id();
        await().until(() -> node.find(id).isEmpty());
        assertThat(db.query("SELECT what FROM effects")).containsExactly("x");
    }
}
