package dev.tockwork.importing;

import static dev.tockwork.importing.OldApp.LATER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.jdbc.DefaultJdbcCustomization;
import com.github.kagkarlsson.scheduler.serializer.GsonSerializer;
import com.github.kagkarlsson.scheduler.serializer.JacksonSerializer;
import com.github.kagkarlsson.scheduler.serializer.JavaSerializer;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.serializer.SerializerWithFallbackDeserializers;
import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.PlainScheduleAndData;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.CronSchedule;
import com.github.kagkarlsson.scheduler.task.schedule.CronStyle;
import com.github.kagkarlsson.scheduler.task.schedule.Daily;
import com.github.kagkarlsson.scheduler.task.schedule.FixedDelay;
import com.github.kagkarlsson.scheduler.task.schedule.PersistentCronSchedule;
import com.github.kagkarlsson.scheduler.task.schedule.Schedule;
import com.google.gson.FieldNamingPolicy;
import dev.tockwork.Firing;
import dev.tockwork.JobInfo;
import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.Timing;
import dev.tockwork.Tockwork;
import dev.tockwork.importing.ImportReport.Status;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.testing.Dbms;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DbSchedulerConversionTest {
    private static final ZoneId TOKYO = ZoneId.of("Asia/Tokyo");
    private static final List<Serializer> SERIALIZERS =
            List.of(new JavaSerializer(), new JacksonSerializer(), new GsonSerializer());
    private static final JobType<Invoice> SEND = JobType.of("send-invoice", Invoice.class);
    private static final JobType<Void> TICK = JobType.of("tick");
    /** Its id would not survive as a double, and the JSON serializers write its duration in different units. */
    private static final Invoice INVOICE = new Invoice(9_007_199_254_740_993L, "Zoë", Duration.ofMinutes(90), LATER);

    record Invoice(long id, String to, Duration grace, Instant due) implements Serializable {}

    static class Login implements Serializable {
        private static final long serialVersionUID = 1L;
        public long id = 7;
        String secret = "kept by db-scheduler";
    }

    record Cursor(int lastPage) implements Serializable {}

    @ParameterizedTest
    @MethodSource("dev.tockwork.importing.OldApp#databases")
    void oneTimeTasksRunWithTheirDataWhicheverSerializerWroteIt(Dbms dbms) throws Exception {
        try (OldApp app = new OldApp(dbms)) {
            for (Serializer serializer : SERIALIZERS) {
                String format = serializer.getClass().getSimpleName();
                app.schedule(serializer, "send", format, INVOICE, Instant.now());
                app.schedule(serializer, "tick", format, null, LATER);
            }
            app.client(new JavaSerializer())
                    .scheduleIfNotExists(
                            new TaskInstance.Builder<Void>("tick", "urgent")
                                    .priority(90)
                                    .build(),
                            LATER);

            app.importing(app.source().oneTime("send", SEND).oneTime("tick", TICK))
                    .run();

            assertThat(Stream.of("JavaSerializer", "JacksonSerializer", "GsonSerializer", "urgent"))
                    .map(key -> app.tockwork.find(TICK, key).orElseThrow())
                    .extracting(JobInfo::dueAt, JobInfo::priority)
                    .containsExactly(tuple(LATER, 0), tuple(LATER, 0), tuple(LATER, 0), tuple(LATER, 40));
            List<Invoice> sent = new CopyOnWriteArrayList<>();
            try (Tockwork node = Tockwork.builder(JdbcStore.of(app.target))
                    .handle(SEND, (invoice, run) -> {
                        sent.add(invoice);
                        return Outcome.done();
                    })
                    .build()) {
                node.start();
                await().atMost(OldApp.PATIENCE).until(() -> sent.size() == 3);
            }
            assertThat(sent).containsOnly(INVOICE);
        }
    }

    @ParameterizedTest
    @MethodSource("dev.tockwork.importing.OldApp#databases")
    void dynamicTasksHaveTheSameNextFirings(Dbms dbms) {
        List<Schedule> schedules = List.of(
                new CronSchedule("0 30 9 * * MON-FRI", TOKYO),
                new CronSchedule("@weekly", TOKYO),
                new CronSchedule("0 0 12 ? * 2#1", TOKYO, CronStyle.QUARTZ),
                new CronSchedule("15 3 1,15 * 1", TOKYO, CronStyle.UNIX),
                new CronSchedule("*/20 4 * * 0", TOKYO, CronStyle.CRON4J),
                new CronSchedule("5 0 8 * * 7", TOKYO, CronStyle.SPRING),
                new Daily(TOKYO, LocalTime.of(8, 0), LocalTime.of(20, 0)),
                new Daily(TOKYO, LocalTime.of(8, 15), LocalTime.NOON, LocalTime.of(17, 45)),
                FixedDelay.ofMinutes(90));
        try (OldApp app = new OldApp(dbms)) {
            Map<String, List<Instant>> expected = new TreeMap<>();
            for (Serializer serializer : SERIALIZERS) {
                for (Schedule schedule : schedules) {
                    String instance = "i" + (100 + expected.size());
                    List<Instant> firings = Stream.iterate(
                                    schedule.getInitialExecutionTime(LATER),
                                    last -> schedule.getNextExecutionTime(ExecutionComplete.simulatedSuccess(last)))
                            .limit(7)
                            .toList();
                    app.schedule(
                            serializer,
                            "remind",
                            instance,
                            new PlainScheduleAndData(schedule, INVOICE),
                            firings.get(0));
                    expected.put("remind/" + instance, firings);
                }
            }

            // Gson writes a time of day in the locale's words, which only it can read. The other rows need no telling.
            List<ImportReport.Row> unread =
                    app.importing(app.source().dynamic("remind", SEND)).dryRun().rows(Status.PROBLEM);
            assertThat(unread).extracting(ImportReport.Row::name).containsExactly("remind/i124", "remind/i125");
            Serializer mixed =
                    new SerializerWithFallbackDeserializers(new JacksonSerializer(TaskData.JSON), new GsonSerializer());
            app.importing(app.source().dynamic("remind", SEND).serializer(mixed))
                    .run();

            List<ScheduleInfo> stored = app.tockwork.schedules().list("", 1000);
            expected.forEach((name, firings) -> assertThat(stored.stream()
                            .filter(schedule -> schedule.name().startsWith(name))
                            .flatMap(
                                    schedule -> app.tockwork.schedules().preview(schedule.name(), 7).firings().stream())
                            .sorted()
                            .limit(7))
                    .as(name)
                    .containsExactlyElementsOf(firings));
            assertThat(stored)
                    .allSatisfy(schedule -> assertThat(app.tockwork
                                    .find(schedule.jobId())
                                    .orElseThrow()
                                    .payload())
                            .contains("9007199254740993", "Zoë", "PT1H30M"));
        }
    }

    @Test
    void aRecurringTaskKeepsItsPlaceAndStateWhenANodeDeclaresItsSchedule() {
        Instant lastRun = Instant.now().minus(Duration.ofHours(2)).truncatedTo(ChronoUnit.SECONDS);
        try (OldApp app = new OldApp()) {
            var overdue = Tasks.recurring("sync", FixedDelay.ofHours(1), Cursor.class)
                    .initialData(new Cursor(1))
                    .executeStateful((instance, context) -> new Cursor(instance.getData().lastPage + 1));
            var ahead = Tasks.recurring("prune", FixedDelay.ofHours(5)).execute((instance, context) -> {});
            var old = app.node(lastRun, overdue, ahead);
            overdue.onStartup(old, () -> lastRun);
            ahead.onStartup(old, () -> lastRun);
            old.runAnyDueExecutions();
            var sync = dev.tockwork.Schedule.of("sync", Timing.fixedDelay(Duration.ofHours(1)), TICK.job());
            var prune = dev.tockwork.Schedule.of("prune", Timing.fixedDelay(Duration.ofHours(5)), TICK.job());

            app.importing(app.source().recurring("sync", sync, Cursor.class).recurring("prune", prune))
                    .run();

            List<Firing> firings = new CopyOnWriteArrayList<>();
            try (Tockwork node = Tockwork.builder(JdbcStore.of(app.target))
                    .schedule(sync)
                    .schedule(prune)
                    .handle(TICK, (none, run) -> {
                        firings.add(run.firing().orElseThrow());
                        return Outcome.done();
                    })
                    .build()) {
                node.start();
                await().atMost(OldApp.PATIENCE).until(() -> !firings.isEmpty());
            }
            assertThat(firings)
                    .extracting(
                            Firing::schedule,
                            Firing::scheduledAt,
                            Firing::lastSuccessAt,
                            firing -> firing.state(Cursor.class))
                    .containsExactly(tuple(
                            "sync",
                            lastRun.plus(Duration.ofHours(1)),
                            Optional.of(lastRun),
                            Optional.of(new Cursor(2))));
            assertThat(app.tockwork.schedules().find("prune").orElseThrow().nextAt())
                    .isEqualTo(app.executions().get("prune/recurring"))
                    .isEqualTo(lastRun.plus(Duration.ofHours(5)));
        }
    }

    @Test
    void mappingsSeeTheInstanceIdAndTheApplicationsOwnClassesAndSerializer() {
        Serializer snakeCase =
                new GsonSerializer(gson -> gson.setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES));
        JobType<String> note = JobType.of("note", String.class);
        try (OldApp app = new OldApp()) {
            app.execute("ALTER TABLE scheduled_tasks RENAME COLUMN priority TO unrelated");
            var client = SchedulerClient.Builder.create(app.old);
            client.build()
                    .scheduleIfNotExists(
                            new TaskInstance<>(
                                    "report", "acme", new PersistentCronSchedule("0 0 6 * * *", TOKYO, "pdf")),
                            LATER);
            client.serializer(snakeCase)
                    .build()
                    .scheduleIfNotExists(new TaskInstance<>("page", "order-7", new Cursor(3)), LATER);
            DbSchedulerSource source = app.source()
                    .oneTime("page", Cursor.class, (id, cursor) -> note.with(id + " at " + cursor.lastPage))
                    .dynamic(
                            "report",
                            PersistentCronSchedule.class,
                            (id, data) -> note.with(id + " as " + data.getData()));

            assertThat(app.importing(source).dryRun().rows(Status.PROBLEM))
                    .singleElement()
                    .satisfies(row -> assertThat(row.detail()).contains("last_page"));
            app.importing(source.serializer(snakeCase)).run();

            assertThat(app.tockwork.find(note, "order-7").orElseThrow().payload())
                    .isEqualTo("\"order-7 at 3\"");
            ScheduleInfo report = app.tockwork.schedules().find("report/acme").orElseThrow();
            assertThat(report.nextAt()).isEqualTo(LATER);
            assertThat(app.tockwork.find(report.jobId()).orElseThrow().payload())
                    .isEqualTo("\"acme as pdf\"");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "utc"})
    void timesWithoutAZoneAreReadAsTheyWereWritten(String task) {
        try (OldApp app = new OldApp(Dbms.H2)) {
            app.execute("ALTER TABLE scheduled_tasks ALTER COLUMN execution_time timestamp");
            JdbcDataSource inTokyo = new JdbcDataSource();
            inTokyo.setUrl(app.old.getJdbcUrl() + ";TIME ZONE=Asia/Tokyo");

            SchedulerClient.Builder.create(inTokyo)
                    .jdbcCustomization(new DefaultJdbcCustomization(task.equals("utc")))
                    .build()
                    .scheduleIfNotExists(new TaskInstance<>(task, task), LATER);
            DbSchedulerSource source =
                    DbSchedulerSource.of(inTokyo, app.tockwork).oneTime(task, TICK);

            app.importing(task.equals("utc") ? source.timestampsInUtc() : source)
                    .withoutFence()
                    .run();

            assertThat(app.tockwork.find(TICK, task).orElseThrow().dueAt()).isEqualTo(LATER);
        }
    }

    @Test
    void aFieldThatTheCodecWouldDropStopsTheImport() {
        try (OldApp app = new OldApp()) {
            JobType<Login> login = JobType.of("login", Login.class);
            app.schedule("once", "1", new Login(), LATER);
            app.schedule("often", "1", new PlainScheduleAndData(FixedDelay.ofHours(1), new Login()), LATER);

            assertThat(app.importing(app.source().oneTime("once", login).dynamic("often", login))
                            .dryRun()
                            .rows())
                    .hasSize(2)
                    .allMatch(row -> row.detail().startsWith("Login.secret would be lost"));
        }
    }

    @Test
    void withoutTheApplicationTasksKeepTheirNamesAndTheirJson() {
        try (OldApp app = new OldApp(Dbms.H2, Dbms.POSTGRESQL)) {
            Serializer json = new JacksonSerializer();
            app.schedule(json, "pay", "1", Map.of("amount", new BigDecimal("12345678901234567.10")), LATER);
            app.schedule(json, "poll", "a", new PlainScheduleAndData(FixedDelay.ofSeconds(30), List.of(1)), LATER);
            app.schedule(json, "poll", "off", new PlainScheduleAndData(new CronSchedule("-")), LATER);
            app.schedule(json, "prune", "recurring", null, LATER);

            ImportReport report = app.importing(app.source().everyTaskAsJson())
                    .skip(List.of("prune"))
                    .run();

            assertThat(report.rows())
                    .extracting(ImportReport.Row::name, ImportReport.Row::status)
                    .containsExactlyInAnyOrder(
                            tuple("pay/1", Status.MOVED),
                            tuple("poll/a", Status.MOVED),
                            tuple("poll/off", Status.FINISHED),
                            tuple("prune/recurring", Status.SKIPPED));
            assertThat(app.tockwork.find(JobType.of("pay"), "1").orElseThrow().payload())
                    .isEqualTo("{\"amount\":12345678901234567.10}");
            assertThat(app.tockwork.schedules().find("poll/a").orElseThrow().description())
                    .contains("30 seconds");
        }
    }
}
