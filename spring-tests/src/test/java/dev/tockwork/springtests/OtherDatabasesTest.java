package dev.tockwork.springtests;

import static dev.tockwork.springtests.App.Feature.FLYWAY;
import static dev.tockwork.springtests.App.Feature.LIQUIBASE;
import static dev.tockwork.springtests.App.Feature.R2DBC;
import static dev.tockwork.springtests.SchemaTest.app;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Client;
import dev.tockwork.Enqueued;
import dev.tockwork.JobType;
import dev.tockwork.RunInfo.Result;
import dev.tockwork.spring.JobHandler;
import dev.tockwork.testing.Dbms;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

/** The starter on H2, and on MySQL and MariaDB where they are installed. */
class OtherDatabasesTest {
    private static final JobType<String> WRITE = JobType.of("write", String.class);
    private static final String NOTES = "CREATE TABLE note (id varchar(20))";
    private static final String SETTINGS = "SELECT concat(@@wait_timeout, ' ', @@innodb_lock_wait_timeout)";

    static class Blocking {
        @Autowired
        JdbcTemplate sql;

        @JobHandler(value = "write", transactional = true)
        void write(String id) {
            sql.update("INSERT INTO note VALUES (?)", id);
            refuseIfBad(id);
        }
    }

    static class Reactive {
        @Autowired
        DatabaseClient sql;

        /** How long the server would have waited for each commit or rollback. */
        final List<Long> patience = new CopyOnWriteArrayList<>();

        @JobHandler(value = "write", transactional = true)
        Mono<Void> write(String id) {
            TransactionSynchronization last = new TransactionSynchronization() {
                @Override
                public Mono<Void> beforeCompletion() {
                    return sql.sql("SELECT CAST(@@wait_timeout AS SIGNED)")
                            .mapValue(Long.class)
                            .one()
                            .doOnNext(patience::add)
                            .then();
                }
            };
            return TransactionSynchronizationManager.forCurrentTransaction()
                    .doOnNext(transaction -> transaction.registerSynchronization(last))
                    .then(sql.sql("INSERT INTO note VALUES (:id)")
                            .bind("id", id)
                            .then())
                    .doOnSuccess(_ -> refuseIfBad(id));
        }
    }

    static Stream<Dbms> databases() {
        return Dbms.found().stream().filter(dbms -> dbms == Dbms.H2 || dbms.isMysql());
    }

    static Stream<Dbms> servers() {
        return databases().filter(Dbms::isMysql);
    }

    @ParameterizedTest
    @MethodSource("databases")
    void liquibaseAndFlywayMakeTablesWhoseKeysCompareExactly(Dbms dbms) {
        for (App.Builder builder : List.of(
                app().with(LIQUIBASE).set(SchemaTest.VERIFY), app().with(FLYWAY).set(SchemaTest.BY_FLYWAY))) {
            try (App app = builder.on(newDatabase(dbms)).start()) {
                assertThat(app.run(JobType.of("ping").job()).result()).isEqualTo(Result.DONE);
                assertThat(Stream.of("a", "A", "a ", "á")
                                .map(key ->
                                        app.tockwork().enqueue(WRITE.with("").key(key))))
                        .extracting(Enqueued::status)
                        .containsOnly(Enqueued.Status.CREATED);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("databases")
    void jobsAndHandlersJoinSpringsTransactions(Dbms dbms) {
        try (App app = App.of(Blocking.class)
                .on(newDatabase(dbms))
                .set("spring.datasource.hikari.maximum-pool-size=3")
                .start()) {
            app.bean(TransactionTemplate.class).executeWithoutResult(transaction -> {
                app.bean(Client.class).enqueue(WRITE.with("rolled back"));
                transaction.setRollbackOnly();
            });

            assertOnlyTheGoodWriteCommits(app);
            if (dbms.isMysql()) {
                assertThat(app.bean(JdbcTemplate.class).queryForList(SETTINGS, String.class))
                        .isEqualTo(app.column(SETTINGS));
            }
        }
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("servers")
    void reactiveHandlersJoinSpringsTransactions(Dbms dbms) {
        try (App app = App.of(Reactive.class)
                .with(R2DBC)
                .on(newDatabase(dbms))
                .set("spring.r2dbc.pool.max-size=3")
                .start()) {
            assertOnlyTheGoodWriteCommits(app);

            assertThat(app.bean(Reactive.class).patience).containsExactly(4L, 120L);
            assertThat(app.bean(DatabaseClient.class)
                            .sql(SETTINGS)
                            .mapValue(String.class)
                            .all()
                            .collectList()
                            .block())
                    .isEqualTo(app.column(SETTINGS));
        }
    }

    private static void assertOnlyTheGoodWriteCommits(App app) {
        app.sql().execute(NOTES);

        assertThat(app.run(WRITE.with("good")).result()).isEqualTo(Result.DONE);
        assertThat(app.run(WRITE.with("bad")).result()).isEqualTo(Result.FAILED);

        assertThat(app.column("SELECT id FROM note")).containsExactly("good");
    }

    private static void refuseIfBad(String id) {
        if (id.equals("bad")) {
            throw new IllegalStateException("refused");
        }
    }

    /** Boot connects to an H2 in memory as sa. */
    private static String newDatabase(Dbms dbms) {
        return dbms.newDatabase() + (dbms == Dbms.H2 ? ";USER=sa" : "");
    }
}
