package dev.tockwork.r2dbc;

import static dev.tockwork.r2dbc.Db.PATIENCE;
import static dev.tockwork.r2dbc.Db.await;
import static dev.tockwork.r2dbc.Db.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.AsyncClient;
import dev.tockwork.AsyncSchedules;
import dev.tockwork.Change;
import dev.tockwork.Client;
import dev.tockwork.Cron;
import dev.tockwork.Enqueued;
import dev.tockwork.JobInfo;
import dev.tockwork.JobType;
import dev.tockwork.Schedule;
import dev.tockwork.StoreException;
import dev.tockwork.Tockwork;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.IsolationLevel;
import io.r2dbc.spi.R2dbcRollbackException;
import java.lang.reflect.Method;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class ReactiveClientTest {
    private static final JobType<String> JOB = JobType.of("job", String.class);

    @RegisterExtension
    final Db db = new Db();

    private final Tockwork tockwork = db.build(db.builder());
    private final ReactiveClient client = ReactiveClient.of(tockwork);

    @Test
    void itHasEveryOperationOfTheAsynchronousClient() {
        assertThat(signatures(ReactiveClient.class)).containsAll(signatures(AsyncClient.class));
        assertThat(signatures(ReactiveSchedules.class)).containsAll(signatures(AsyncSchedules.class));
    }

    @Test
    void eachSubscriptionIsOneCall() {
        Mono<Enqueued> enqueue = client.enqueue(JOB.with("a"));
        assertThat(keys()).isEmpty();

        List<Enqueued> results = enqueue.repeat(1).collectList().block(PATIENCE);

        assertThat(keys()).hasSize(2);
        assertThat(client.cancel(results.get(0).id()).block(PATIENCE)).isEqualTo(Change.APPLIED);
        assertThat(client.find(results.get(0).id()).blockOptional(PATIENCE)).isEmpty();
        assertThat(client.find(results.get(1).id()).map(JobInfo::payload).block(PATIENCE))
                .isEqualTo("\"a\"");
    }

    @Test
    void badInputIsAnErrorOfTheMono() {
        Mono<Change> cancel = client.cancel(JOB, "k".repeat(201));

        assertThatIllegalArgumentException().isThrownBy(cancel::block).withMessageContaining("key");
        assertThatIllegalStateException()
                .isThrownBy(ReactiveClient.of(Mono.empty()).enqueue(JOB.with("a"))::block)
                .withMessageContaining("empty");
    }

    @Test
    void aClientFromTheContextWorksInTheSubscribersTransaction() {
        ReactiveClient contextual =
                ReactiveClient.of(Mono.deferContextual(context -> Mono.just(context.<Client>get(Client.class))));
        Mono<Change> work = contextual
                .enqueue(JOB.with("a").key("k"))
                .then(contextual
                        .schedules()
                        .put(Schedule.of("daily", Cron.unix("0 9 * * *", ZoneOffset.UTC), JOB.with("b"))));

        for (boolean commit : List.of(false, true)) {
            Connection connection = db.begin();
            work.contextWrite(context -> context.put(Client.class, tockwork.within(R2dbcStore.transaction(connection))))
                    .block(PATIENCE);
            assertThat(keys()).isEmpty();
            end(connection, commit);

            assertThat(tockwork.find(JOB, "k").isPresent()).isEqualTo(commit);
            assertThat(client.schedules().find("daily").hasElement().block(PATIENCE))
                    .isEqualTo(commit);
        }
    }

    @Test
    void manyCallsAtOnceInOneTransactionActAsIfInTurn() {
        Connection connection = db.begin();

        List<Enqueued.Status> statuses = Flux.range(0, 150)
                .flatMap(i -> within(connection).enqueue(JOB.with("v" + i).replacing("k" + i % 140)))
                .map(Enqueued::status)
                .collectList()
                .block(PATIENCE);
        end(connection, true);

        assertThat(statuses).filteredOn(Enqueued.Status.CREATED::equals).hasSize(140);
        assertThat(tockwork.find(JOB, "k7").orElseThrow().payload()).isEqualTo("\"v147\"");
    }

    @Test
    void theCallersOwnPlanSettingIsKept() {
        Connection connection = db.begin();
        sql(connection, "SET plan_cache_mode = force_generic_plan").blockLast(PATIENCE);

        within(connection).enqueue(JOB.with("a")).block(PATIENCE);

        assertThat(sql(connection, "SHOW plan_cache_mode").blockLast(PATIENCE)).isEqualTo("force_generic_plan");
        end(connection, true);
    }

    @Test
    void aConnectionInNoTransactionIsRefused() {
        Connection connection = db.begin();
        end(connection, true);

        assertThatIllegalArgumentException()
                .isThrownBy(within(connection).enqueue(JOB.with("a"))::block)
                .withMessageContaining("no transaction");
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> tockwork.within(new dev.tockwork.Transaction() {}).enqueue(JOB.with("a")))
                .withMessageContaining("R2dbcStore.transaction");
        assertThat(keys()).isEmpty();
    }

    @Test
    void aConflictGoesToTheCallerWithoutARetry() {
        long id = tockwork.enqueue(JOB.with("a")).id();
        Connection connection = db.begin();
        Mono.from(connection.setTransactionIsolationLevel(IsolationLevel.REPEATABLE_READ))
                .then(within(connection).find(id))
                .block(PATIENCE);
        tockwork.cancel(id);

        assertThatThrownBy(within(connection).cancel(id)::block)
                .isInstanceOfSatisfying(
                        StoreException.class, e -> assertThat(e.kind()).isEqualTo(StoreException.Kind.CONFLICT));
    }

    /** The call has inserted one job, and waits for the lock on the other, when the caller gives up on it. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCallCancelledHalfWayLeavesNothingHoweverTheTransactionEnds(boolean commit) {
        Connection holder = holdJob();
        Connection connection = db.begin();
        Disposable call = within(connection)
                .enqueueAll(
                        List.of(JOB.with("new").key("fresh"), JOB.with("new").replacing("held")))
                .subscribe();
        awaitLockWait();

        call.dispose();
        var ending = Mono.from(commit ? connection.commitTransaction() : connection.rollbackTransaction())
                .thenReturn("ended")
                .onErrorReturn(R2dbcRollbackException.class, "refused")
                .toFuture();
        end(holder, false);

        assertThat(ending).succeedsWithin(PATIENCE).isEqualTo(commit ? "refused" : "ended");
        assertThat(sql(connection, "SELECT key || payload FROM tockwork_jobs")
                        .collectList()
                        .block(PATIENCE))
                .containsExactly("held\"old\"");
        assertThat(db.query("SELECT result FROM tockwork_runs")).isEmpty();
    }

    @Test
    void aCallCancelledBeforeItWritesLeavesTheTransactionUsable() {
        Connection holder = holdJob();
        Connection connection = db.begin();
        Disposable call = within(connection).cancel(JOB, "held").subscribe();
        Disposable queued =
                within(connection).enqueue(JOB.with("a").key("queued")).subscribe();
        awaitLockWait();

        call.dispose();
        queued.dispose();
        end(holder, false);
        within(connection).enqueue(JOB.with("a").key("later")).block(PATIENCE);
        end(connection, true);

        assertThat(keys()).containsExactlyInAnyOrder("held", "later");
    }

    @Test
    void aCancelledCallInItsOwnTransactionRunsToItsEnd() {
        Connection holder = holdJob();
        Disposable call = client.enqueue(JOB.with("new").replacing("held")).subscribe();
        awaitLockWait();

        call.dispose();
        end(holder, false);

        await().until(() -> tockwork.find(JOB, "held").orElseThrow().payload().equals("\"new\""));
    }

    private Connection holdJob() {
        tockwork.enqueue(JOB.with("old").key("held"));
        Connection holder = db.begin();
        sql(holder, "SELECT id FROM tockwork_jobs FOR UPDATE").blockLast(PATIENCE);
        return holder;
    }

    private void awaitLockWait() {
        await().until(() -> db.sessions("wait_event_type = 'Lock'").size() == 1);
    }

    private ReactiveClient within(Connection connection) {
        return ReactiveClient.of(tockwork.within(R2dbcStore.transaction(connection)));
    }

    private List<String> keys() {
        return db.query("SELECT key FROM tockwork_jobs");
    }

    private static void end(Connection connection, boolean commit) {
        Mono.from(commit ? connection.commitTransaction() : connection.rollbackTransaction())
                .block(PATIENCE);
    }

    private static List<String> signatures(Class<?> type) {
        return Stream.of(type.getMethods())
                .map((Method method) -> method.getName() + List.of(method.getParameterTypes()))
                .toList();
    }
}
