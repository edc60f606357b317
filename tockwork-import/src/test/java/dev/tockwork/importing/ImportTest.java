package dev.tockwork.importing;

import static dev.tockwork.importing.OldApp.LATER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.github.kagkarlsson.scheduler.serializer.JacksonSerializer;
import com.github.kagkarlsson.scheduler.task.helper.PlainScheduleAndData;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.CronSchedule;
import com.github.kagkarlsson.scheduler.task.schedule.CronStyle;
import com.github.kagkarlsson.scheduler.task.schedule.FixedDelay;
import dev.tockwork.JobType;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import dev.tockwork.importing.ImportReport.Row;
import dev.tockwork.importing.ImportReport.Status;
import dev.tockwork.testing.Dbms;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.postgresql.ds.PGSimpleDataSource;

/** What every import promises, shown on db-scheduler. */
class ImportTest {
    private static final JobType<String> MAIL = JobType.of("mail", String.class);

    private static Import mail(OldApp app) {
        return app.importing(app.source().oneTime("mail", MAIL).dynamic("digest", MAIL));
    }

    @Test
    void aDryRunReportsAndChangesNothing() {
        try (OldApp app = new OldApp()) {
            app.schedule("mail", "1", "hello", LATER);
            List<Import.Progress> progress = new ArrayList<>();

            ImportReport report = mail(app).onProgress(progress::add).dryRun();

            assertThat(report.ok()).isTrue();
            assertThat(report.toString()).contains("1 moved", "mail/1  next at " + LATER + ", as job mail[1]");
            assertThat(progress).endsWith(new Import.Progress("Copying rows", 1, 1));
            assertThat(app.tockwork.find(MAIL, "1")).isEmpty();
            assertThat(mail(app).pending()).containsExactly("mail/1");
            app.schedule("mail", "2", "there is no fence", LATER);
        }
    }

    @ParameterizedTest
    @MethodSource("dev.tockwork.importing.OldApp#databases")
    void rowsThatCannotBeConvertedAreAllListedAndStopTheImportUnlessSkipped(Dbms dbms) {
        try (OldApp app = new OldApp(dbms)) {
            app.tockwork.enqueue(MAIL.with("first").key("taken"));
            app.schedule("mail", "good", "hello", LATER);
            app.schedule("mail", "huge", "x".repeat(1 << 20), LATER);
            app.schedule("mail", "number", 7, LATER);
            app.schedule("mail", "taken", "second", LATER);
            app.schedule("mail", "unlisted", new java.io.File("a"), LATER);
            app.schedule(new JacksonSerializer(), "mail", "object", Map.of("a", 1), LATER);
            app.schedule("mail", "k".repeat(201), "long key", LATER);
            app.schedule(
                    "digest",
                    "misread",
                    new PlainScheduleAndData(new CronSchedule("0 6 */2 * 5", ZoneOffset.UTC, CronStyle.UNIX), "x"),
                    LATER);
            app.schedule("forgotten", "1", null, LATER);
            Map<String, Instant> before = app.executions();

            List<Row> problems = mail(app).dryRun().rows(Status.PROBLEM);

            assertThat(problems.stream().collect(Collectors.toMap(Row::name, Row::detail)))
                    .hasSize(8)
                    .hasEntrySatisfying("mail/huge", why -> assertThat(why).contains("maxPayloadBytes"))
                    .hasEntrySatisfying("mail/number", why -> assertThat(why).contains("java.lang.Integer"))
                    .hasEntrySatisfying("mail/taken", why -> assertThat(why).contains("already has its key"))
                    .hasEntrySatisfying("mail/unlisted", why -> assertThat(why).contains("java.io.File", "allow("))
                    .hasEntrySatisfying("digest/misread", why -> assertThat(why).contains("db-scheduler fires"))
                    .hasEntrySatisfying("forgotten/1", why -> assertThat(why).contains("not mapped"));
            assertThatThrownBy(mail(app)::run)
                    .isInstanceOf(ImportException.class)
                    .hasMessageContainingAll("Nothing was imported", "8 cannot be converted", "mail/object");
            assertThat(app.tockwork.find(MAIL, "good")).isEmpty();

            List<String> names = problems.stream().map(Row::name).toList();
            assertThatThrownBy(mail(app).skip(names).skip(List.of("mail/god"))::run)
                    .hasMessageContaining("mail/god");
            assertThat(mail(app).skip(names).run().rows(Status.SKIPPED)).hasSize(8);
            assertThat(app.tockwork.find(MAIL, "good")).isPresent();
            assertThat(mail(app).pending()).isEmpty();
            assertThat(app.executions()).isEqualTo(before);
        }
    }

    @ParameterizedTest
    @MethodSource("dev.tockwork.importing.OldApp#databases")
    void importsThatRaceOrFollowMoveEachRowOnce(Dbms dbms) {
        try (OldApp app = new OldApp(dbms)) {
            app.schedule("mail", "1", "hello", LATER);

            CompletableFuture<ImportReport> other = CompletableFuture.supplyAsync(mail(app)::run);
            assertThat(Stream.of(mail(app).run(), other.join()))
                    .map(report -> report.rows().get(0).status())
                    .containsExactlyInAnyOrder(Status.MOVED, Status.EARLIER);
            app.tockwork.cancel(MAIL, "1");

            assertThat(mail(app).run().rows()).containsExactly(new Row("mail/1", Status.EARLIER, ""));
            assertThat(app.tockwork.find(MAIL, "1")).isEmpty();
        }
    }

    @Test
    void aFailureAfterSomeBatchesLeavesNothingBehindAndALaterRowIsNoticed() {
        try (OldApp app = new OldApp()) {
            app.schedule("mail", "0", "hello", LATER);
            app.execute(
                    "INSERT INTO scheduled_tasks (task_name, task_instance, task_data, execution_time, picked, version)"
                            + " SELECT task_name, n, task_data, execution_time, picked, version"
                            + " FROM scheduled_tasks, generate_series(1, 2499) n");

            assertThatThrownBy(mail(app)
                            .onProgress(progress -> assertThat(progress.done()).isLessThan(2000))::run)
                    .isInstanceOf(AssertionError.class);
            assertThat(app.tockwork.find(MAIL, "0")).isEmpty();

            assertThat(mail(app).withoutFence().run().rows(Status.MOVED)).hasSize(2500);
            app.schedule("mail", "late", "hello", LATER);
            assertThat(mail(app).pending()).containsExactly("mail/late");
            assertThat(mail(app).run().rows(Status.MOVED)).extracting(Row::name).containsExactly("mail/late");
        }
    }

    @Test
    void aNodeThatHoldsATaskStopsTheImportUntilItIsVouchedDead() {
        try (OldApp app = new OldApp()) {
            app.schedule("mail", "1", "hello", Instant.now());
            List<String> refusals = new ArrayList<>();
            var task = Tasks.oneTime("mail", String.class).execute((instance, context) -> {
                refusals.addAll(mail(app).dryRun().signsOfLife());
                try {
                    mail(app).run();
                } catch (ImportException e) {
                    refusals.add(e.getMessage());
                }
                refusals.add(mail(app).oldNodesAreStopped().run().toString());
            });

            app.node(Instant.now(), task).runAnyDueExecutions();

            assertThat(refusals)
                    .satisfiesExactly(
                            sign -> assertThat(sign).contains("holds a task"),
                            refusal -> assertThat(refusal).contains("Nothing was imported", "holds a task"),
                            report -> assertThat(report).contains("interrupted, and runs again"));
            assertThat(app.tockwork.find(MAIL, "1")).isPresent();
        }
    }

    @Test
    void aNodeThatEndsATaskWhileTheImportWatchesStopsItAndOneThatHasStoppedDoesNot() {
        try (OldApp app = new OldApp()) {
            // Its last sign runs out 10 s after its clock's time.
            Instant start = Instant.now();
            var task = Tasks.recurring("poll", FixedDelay.ofSeconds(1)).execute((instance, context) -> {});
            var node = app.node(start, task);
            task.onStartup(node, () -> start);
            node.runAnyDueExecutions();
            Schedule poll = Schedule.of("poll", Timing.fixedDelay(Duration.ofSeconds(1)), MAIL.with(""));
            Supplier<Import> importing = () -> app.importing(app.source().recurring("poll", poll));

            assertThatThrownBy(importing.get().onProgress(progress -> {
                        node.tick(Duration.ofSeconds(1));
                        node.runAnyDueExecutions();
                    })::run)
                    .hasMessageContainingAll("seem to run", "A task ended");

            app.execute("UPDATE scheduled_tasks SET last_success = now() - interval '9 seconds'");
            assertThat(importing.get().run().rows(Status.MOVED)).hasSize(1);
        }
    }

    @ParameterizedTest
    @MethodSource("dev.tockwork.importing.OldApp#databases")
    void theFenceStopsAnOldNodeUntilGoingBackHandsItWhatIsLeft(Dbms dbms) {
        try (OldApp app = new OldApp(dbms)) {
            for (String instance : List.of("ended", "moved", "skipped")) {
                app.schedule("mail", instance, "hello", LATER);
            }
            app.schedule("digest", "a", new PlainScheduleAndData(FixedDelay.ofHours(1), "x"), LATER.plusSeconds(600));
            List<String> ran = new ArrayList<>();
            var task = Tasks.oneTime("mail", String.class).execute((instance, context) -> ran.add(instance.getId()));
            var node = app.node(LATER.plusSeconds(60), task);
            mail(app).skip(List.of("mail/skipped")).run();

            assertThatThrownBy(node::runAnyDueExecutions).rootCause().message().containsIgnoringCase("tockwork_fence");
            assertThatThrownBy(() -> app.schedule("mail", "new", "hello", LATER))
                    .isInstanceOf(RuntimeException.class);
            assertThat(ran).isEmpty();

            app.tockwork.cancel(MAIL, "ended");
            app.tockwork.reschedule(MAIL, "moved", LATER.plusSeconds(30));
            mail(app).goBack();

            assertThat(app.executions())
                    .isEqualTo(Map.of(
                            "mail/moved",
                            LATER.plusSeconds(30),
                            "mail/skipped",
                            LATER,
                            "digest/a",
                            LATER.plusSeconds(600)));
            assertThat(app.tockwork.find(MAIL, "moved")).isEmpty();
            assertThat(app.tockwork.schedules().find("digest/a")).isEmpty();
            node.runAnyDueExecutions();
            assertThat(ran).containsExactlyInAnyOrder("moved", "skipped");
            assertThat(mail(app).run().rows())
                    .extracting(Row::name, Row::status)
                    .containsExactly(tuple("digest/a", Status.MOVED));
        }
    }

    @Test
    void aUserWhoCannotRaiseTheFenceImportsNothingUnlessToldToDoWithout() {
        try (OldApp app = new OldApp()) {
            app.schedule("mail", "1", "hello", LATER);
            app.execute("CREATE ROLE guest LOGIN; GRANT SELECT, UPDATE ON scheduled_tasks TO guest");
            PGSimpleDataSource guest = new PGSimpleDataSource();
            guest.setUrl(app.old.getJdbcUrl().replace("user=postgres", "user=guest"));
            Import move =
                    app.importing(DbSchedulerSource.of(guest, app.tockwork).oneTime("mail", MAIL));

            assertThatThrownBy(move::run).hasMessageContainingAll("could not be fenced", "must be owner");
            assertThat(app.tockwork.find(MAIL, "1")).isEmpty();

            move.withoutFence().run();
            assertThat(app.tockwork.find(MAIL, "1")).isPresent();
        }
    }

    @Test
    void aRowThatHasReplacedAnImportedOneIsNotTakenForIt() {
        try (OldApp app = new OldApp()) {
            app.schedule("mail", "1", "hello", LATER);
            mail(app).withoutFence().run();
            app.execute("DELETE FROM scheduled_tasks");
            app.schedule("mail", "1", "another", LATER);

            assertThat(mail(app).pending()).containsExactly("mail/1");
            assertThatThrownBy(mail(app)::run).hasMessageContaining("another row of this name");
            mail(app).skip(List.of("mail/1")).run();
            assertThat(mail(app).pending()).isEmpty();
        }
    }

    @Test
    void aWrongTableIsNamed() {
        try (OldApp app = new OldApp()) {
            assertThatThrownBy(app.importing(app.source().table("tasks"))::run)
                    .isInstanceOf(ImportException.class)
                    .hasMessageContaining("\"tasks\" does not exist");
            assertThatThrownBy(() -> app.source().table("scheduled tasks")).hasMessageContaining("not a table's name");
        }
    }
}
