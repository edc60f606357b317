package dev.tockwork.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.Enqueued;
import dev.tockwork.Job;
import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.Tockwork;
import dev.tockwork.jdbc.JdbcStore;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TockworkExtension.class)
class RecordsTest {
    record Invoice(long id) {}

    private static final JobType<Invoice> SEND = JobType.of("send", Invoice.class);
    private static final JobType<Void> OTHER = JobType.of("other");

    private TockworkTestKit kit;

    @BeforeEach
    void takeKit(TockworkTestKit given) {
        kit = given;
    }

    @Test
    void aTestAndItsSetUpShareOneKit(TockworkTestKit same) {
        assertThat(same).isSameAs(kit);
    }

    @Test
    void withoutHandlersJobsAreOnlyRecorded() {
        Job<Invoice> job = send(1).key("one").after(Duration.ofHours(1));
        kit.start().enqueueAll(List.of(job, OTHER.job()));

        kit.advance(Duration.ofDays(1));

        assertThat(kit.enqueued()).containsExactly(job, OTHER.job());
        assertThat(kit.payloads(SEND)).containsExactly(new Invoice(1));
        assertThat(kit.runs()).isEmpty();
    }

    @Test
    void aJobThatWasNotStoredIsNotRecorded() throws SQLException {
        Tockwork tockwork = kit.start();
        tockwork.enqueue(send(1).key("taken"));
        tockwork.enqueue(send(2).key("taken"));
        try (Connection connection = kit.dataSource().getConnection()) {
            connection.setAutoCommit(false);
            tockwork.within(JdbcStore.transaction(connection)).enqueue(send(3));
            connection.rollback();
            tockwork.within(JdbcStore.transaction(connection)).enqueue(send(4));
            connection.commit();
        }

        assertThat(kit.payloads(SEND)).extracting(Invoice::id).containsExactly(1L, 4L);
    }

    @Test
    void replacementsAndFollowUpsAreRecordedAndKeepTheirOwnContext() {
        List<Map<String, String>> contexts = new ArrayList<>();
        Tockwork tockwork = kit.start(node -> node.handle(SEND, (invoice, run) -> {
            contexts.add(run.context());
            if (invoice.id() == 2) {
                assertThat(run.client().enqueue(send(3).replacing("k")).status())
                        .isEqualTo(Enqueued.Status.FOLLOW_UP);
                assertThat(kit.enqueued()).hasSize(3);
            }
            return Outcome.done();
        }));
        tockwork.enqueue(send(1).replacing("k"));
        tockwork.enqueue(send(2).replacing("k").context("tenant", "\"é\""));

        kit.runDue();

        assertThat(kit.payloads(SEND)).extracting(Invoice::id).containsExactly(1L, 2L, 3L);
        assertThat(contexts).containsExactly(Map.of("tenant", "\"é\""), Map.of());
        assertThat(kit.runs()).allMatch(run -> run.detail() == null);
    }

    @Test
    void whatAFailedTransactionalHandlerEnqueuedIsNotRecorded() {
        kit.start(node -> node.handleInTransaction(OTHER, (none, run, connection) -> {
                    run.client().enqueue(send(run.attempt()));
                    if (run.attempt() == 1) {
                        throw new IllegalStateException("Not yet");
                    }
                    return Outcome.done();
                }))
                .enqueue(OTHER.job());

        kit.advance(Duration.ofSeconds(1));

        assertThat(kit.payloads(SEND)).containsExactly(new Invoice(2));
    }

    @Test
    void clearingForgetsTheRecordsButNotTheJobs() {
        Tockwork tockwork = kit.start(node -> node.handle(SEND, (invoice, run) -> Outcome.done()));
        tockwork.enqueueAll(List.of(send(1), send(2).after(Duration.ofHours(1))));
        kit.runDue();

        kit.clearRecords();
        kit.advance(Duration.ofHours(1));

        assertThat(kit.enqueued()).isEmpty();
        assertThat(kit.runs(SEND)).hasSize(1);
        assertThat(kit.runs(OTHER)).isEmpty();
    }

    @Test
    void runningJobsWithATransactionOpenSaysSo() throws SQLException {
        Tockwork tockwork = kit.start();
        try (Connection connection = kit.dataSource().getConnection()) {
            connection.setAutoCommit(false);
            tockwork.within(JdbcStore.transaction(connection)).enqueue(send(1));

            assertThatThrownBy(kit::runDue).hasMessageContaining("Commit it or roll it back first");
        }
    }

    @Test
    void anAttachedNodeMayBeClosedAfterTheKit() throws SQLException {
        Path file;
        try (Connection connection = kit.dataSource().getConnection()) {
            file = Path.of(connection.getMetaData().getURL().substring("jdbc:sqlite:".length()));
        }
        try (Tockwork tockwork = kit.attach(Tockwork.builder(kit.store()))
                .verifySchemaOnly()
                .handle(SEND, (invoice, run) -> Outcome.done())
                .build()) {
            tockwork.start();
            tockwork.enqueue(send(1));
            kit.runDue();
            kit.close();
            assertThat(file).exists();
        }

        assertThat(kit.runs()).hasSize(1);
        assertThat(file.getParent()).doesNotExist();
        assertThatThrownBy(kit::runDue).hasMessage("This kit is closed");
    }

    private static Job<Invoice> send(long id) {
        return SEND.with(new Invoice(id));
    }
}
