package dev.tockwork.quartz;

import static dev.tockwork.quartz.Move.LATER;
import static dev.tockwork.quartz.Move.job;
import static dev.tockwork.quartz.Move.trigger;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.CalendarIntervalScheduleBuilder.calendarIntervalSchedule;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.DailyTimeIntervalScheduleBuilder.dailyTimeIntervalSchedule;
import static org.quartz.SimpleScheduleBuilder.repeatHourlyForTotalCount;

import dev.tockwork.importing.ImportReport;
import dev.tockwork.importing.ImportReport.Row;
import dev.tockwork.importing.ImportReport.Status;
import dev.tockwork.testing.Dbms;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.quartz.JobDataMap;
import org.quartz.JobExecutionContext;
import org.quartz.JobKey;
import org.quartz.JobPersistenceException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.TimeOfDay;
import org.quartz.Trigger.TriggerState;
import org.quartz.TriggerBuilder;
import org.quartz.TriggerKey;
import org.quartz.impl.calendar.DailyCalendar;
import org.quartz.impl.calendar.HolidayCalendar;
import org.quartz.impl.calendar.WeeklyCalendar;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.impl.triggers.SimpleTriggerImpl;

/** Real Quartz fills the tables, and is the authority on what they mean. */
class QuartzImportTest {
    private static final TimeZone BERLIN = TimeZone.getTimeZone("Europe/Berlin");

    record Customer(long id, Instant since) implements Serializable {}

    /** Quartz stores it whole, as a blob. */
    public static class Labelled extends SimpleTriggerImpl {
        private static final long serialVersionUID = 1L;
        String label;

        @Override
        public boolean hasAdditionalProperties() {
            return true;
        }
    }

    @ParameterizedTest
    @MethodSource("dev.tockwork.quartz.Move#databases")
    void everythingComesAlongWithItsNextFiringsAndGoesBackAsItThenStands(Dbms dbms) throws Exception {
        try (Move move = new Move(dbms)) {
            Scheduler old = move.quartz("jobStore.useDBLocks=true");
            fill(move, old);
            Map<String, List<?>> before = Contents.of(old);

            ImportReport report = move.migration().oldNodesAreStopped().run();

            assertThat(report.rows()).hasSize(12).allMatch(row -> row.status() == Status.MOVED);
            Scheduler moved = move.tockwork();
            assertThat(Contents.of(moved)).isEqualTo(before);
            assertThat(Contents.of(old)).isEqualTo(before);
            assertThatThrownBy(() -> old.addJob(job("late").storeDurably().build(), false))
                    .isInstanceOf(JobPersistenceException.class);

            moved.deleteJob(new JobKey("dormant", "jobs"));
            moved.unscheduleJob(new TriggerKey("monthly"));
            moved.pauseTrigger(new TriggerKey("daily"));
            moved.scheduleJob(
                    job("new").usingJobData("n", 7L).build(), trigger("new").build());
            Map<String, List<?>> changed = Contents.of(moved);
            assertThat(move.migration().run().rows()).allMatch(row -> row.status() == Status.EARLIER);
            assertThat(Contents.of(moved)).isEqualTo(changed);

            move.migration().goBack();

            assertThat(Contents.of(old)).isEqualTo(changed);
            assertThat(moved.getJobKeys(GroupMatcher.anyJobGroup())).isEmpty();
            old.triggerJob(new JobKey("new", "jobs"));
            old.start();
            move.awaitRuns(2);
        }
    }

    private static void fill(Move move, Scheduler old) throws SchedulerException {
        HolidayCalendar holidays = new HolidayCalendar(new WeeklyCalendar(BERLIN), BERLIN);
        holidays.addExcludedDate(Date.from(LATER.plus(Duration.ofDays(1))));
        old.addCalendar("closed", new DailyCalendar(holidays, "00:00", "01:00"), false, false);
        JobDataMap data =
                new JobDataMap(Map.of("customer", new Customer(7, LATER), "count", 3L, "rate", new BigDecimal("1.50")));
        old.addJob(
                job("report")
                        .withDescription("Größe")
                        .storeDurably()
                        .requestRecovery()
                        .usingJobData(data)
                        .build(),
                false);
        old.addJob(job("dormant").storeDurably().build(), false);
        for (TriggerBuilder<?> trigger : List.of(
                trigger("fired")
                        .startNow()
                        .withPriority(9)
                        .withSchedule(
                                repeatHourlyForTotalCount(4).withMisfireHandlingInstructionNextWithRemainingCount()),
                trigger("cron")
                        .modifiedByCalendar("closed")
                        .usingJobData("region", 2)
                        .withSchedule(cronSchedule("0 30 2,14 * * ?")
                                .inTimeZone(BERLIN)
                                .withMisfireHandlingInstructionDoNothing()),
                trigger("monthly")
                        .endAt(Date.from(LATER.plus(Duration.ofDays(300))))
                        .withSchedule(calendarIntervalSchedule()
                                .withIntervalInMonths(2)
                                .inTimeZone(BERLIN)
                                .preserveHourOfDayAcrossDaylightSavings(true)),
                trigger("daily")
                        .withDescription("office hours")
                        .withSchedule(dailyTimeIntervalSchedule()
                                .onMondayThroughFriday()
                                .startingDailyAt(TimeOfDay.hourAndMinuteOfDay(9, 15))
                                .endingDailyAt(TimeOfDay.hourAndMinuteOfDay(17, 0))
                                .withIntervalInMinutes(100)),
                trigger("paused"),
                trigger("x").withIdentity("held", "quiet"),
                trigger("x").withIdentity("resumed", "quiet"))) {
            old.scheduleJob(trigger.forJob("report", "jobs").build());
        }
        old.pauseTrigger(new TriggerKey("paused"));
        old.pauseTriggers(GroupMatcher.triggerGroupEquals("quiet"));
        old.pauseTriggers(GroupMatcher.triggerGroupEquals("empty"));
        old.resumeTrigger(new TriggerKey("resumed", "quiet"));
        old.start();
        move.awaitRuns(1);
        old.standby();
        Cluster.until(() -> move.migration().pending().stream().noneMatch(row -> row.startsWith("run:")));
    }

    @Test
    void bothEncodingsAndCustomTriggersAreReadFromOneTableAndAPauseOfAllHolds() throws Exception {
        try (Move move = new Move()) {
            Labelled custom = new Labelled();
            custom.label = "mine";
            custom.setKey(new TriggerKey("custom"));
            custom.setStartTime(Date.from(LATER));
            Scheduler old = move.quartz();
            old.scheduleJob(job("typed").usingJobData("n", 7L).build(), custom);
            move.quartz("jobStore.useProperties=true")
                    .scheduleJob(
                            job("text").usingJobData("to", "Zoë = 東京\n").build(),
                            trigger("text").usingJobData("a", "b").build());
            old.pauseAll();

            Scheduler moved = move.tockwork("tockwork.import=true");

            assertThat(moved.getJobDetail(new JobKey("typed", "jobs")).getJobDataMap())
                    .containsEntry("n", 7L);
            assertThat(moved.getJobDetail(new JobKey("text", "jobs")).getJobDataMap())
                    .containsEntry("to", "Zoë = 東京\n");
            assertThat(moved.getTrigger(new TriggerKey("text")).getJobDataMap()).containsEntry("a", "b");
            assertThat(moved.getTrigger(custom.getKey())).isInstanceOfSatisfying(Labelled.class, trigger -> {
                assertThat(trigger.label).isEqualTo("mine");
                assertThat(trigger.getNextFireTime()).isEqualTo(LATER);
            });
            assertThat(moved.getPausedTriggerGroups()).isEqualTo(old.getPausedTriggerGroups());
            moved.scheduleJob(
                    job("new").build(),
                    trigger("x").withIdentity("new", "unseen").build());
            assertThat(moved.getTriggerState(new TriggerKey("new", "unseen"))).isEqualTo(TriggerState.PAUSED);
        }
    }

    @Test
    void anInterruptedRunIsRepeatedOnlyIfItsJobRequestsRecovery() throws Exception {
        try (Move move = new Move()) {
            Scheduler old = move.quartz();
            old.scheduleJob(
                    job("safe").requestRecovery().build(),
                    trigger("safe").startNow().usingJobData("hang", 1).build());
            old.scheduleJob(
                    job("unsafe").build(),
                    trigger("unsafe").startNow().usingJobData("hang", 1).build());
            old.start();
            move.awaitRuns(2);
            old.shutdown(false);
            Date scheduled = move.runs.stream()
                    .filter(run -> run.getJobDetail().requestsRecovery())
                    .findFirst()
                    .orElseThrow()
                    .getScheduledFireTime();

            move.execute("UPDATE QRTZ_FIRED_TRIGGERS SET FIRED_TIME = FIRED_TIME - 7200000");
            assertThatThrownBy(move.migration()::run).hasMessageContaining("a run that has not ended");
            Scheduler moved = move.tockwork("tockwork.import=true", "tockwork.importOldNodesStopped=true");

            assertThat(moved.getJobKeys(GroupMatcher.anyJobGroup())).containsExactly(new JobKey("safe", "jobs"));
            assertThat(moved.getTriggerKeys(GroupMatcher.anyTriggerGroup())).hasSize(1);
            moved.start();
            move.awaitRuns(3);
            JobExecutionContext recovery = move.runs.get(2);
            assertThat(recovery.getRecoveringTriggerKey()).isEqualTo(new TriggerKey("safe"));
            assertThat(recovery.getScheduledFireTime()).isEqualTo(scheduled);
            assertThat(recovery.getMergedJobDataMap()).containsEntry("hang", 1);

            Scheduler restarted = move.quartz();
            restarted.start();
            restarted.shutdown();
            assertThat(move.migration().oldNodesAreStopped().run().rows())
                    .noneMatch(row -> row.status() == Status.MOVED)
                    .anyMatch(row -> row.detail().contains("recovered the same run"));
        }
    }

    @Test
    void aSwitchedOffTriggerStaysOffAndASkippedOneTakesItsNonDurableJobAlong() throws Exception {
        try (Move move = new Move()) {
            Scheduler old = move.quartz();
            old.scheduleJob(job("off").build(), trigger("off").build());
            old.scheduleJob(job("skipped").build(), trigger("skipped").build());
            move.execute("UPDATE QRTZ_TRIGGERS SET TRIGGER_STATE = 'COMPLETE' WHERE TRIGGER_NAME = 'off'");

            Scheduler moved = move.tockwork("tockwork.import=true", "tockwork.importSkip=trigger:DEFAULT.skipped");

            assertThat(moved.getTriggerState(new TriggerKey("off"))).isEqualTo(TriggerState.COMPLETE);
            assertThat(moved.getJobKeys(GroupMatcher.anyJobGroup())).containsExactly(new JobKey("off", "jobs"));
        }
    }

    @Test
    void whatCannotBeConvertedIsListedWithWhatDependsOnIt() throws Exception {
        try (Move move = new Move()) {
            Scheduler old = move.quartz();
            old.addCalendar("lost", new WeeklyCalendar(), false, false);
            for (String name : List.of("renamed", "gone", "damaged", "error", "headless")) {
                old.scheduleJob(job(name).build(), trigger(name).build());
            }
            old.scheduleJob(
                    job("file")
                            .usingJobData(new JobDataMap(Map.of("f", new java.io.File("a"))))
                            .build(),
                    trigger("file").build());
            old.scheduleJob(
                    job("calendar").build(),
                    trigger("calendar").modifiedByCalendar("lost").build());
            move.execute(
                    "UPDATE QRTZ_JOB_DETAILS SET JOB_CLASS_NAME = CONCAT('com.acme.', JOB_NAME) WHERE JOB_NAME IN ('renamed', 'gone')",
                    "UPDATE QRTZ_JOB_DETAILS SET JOB_DATA = 'rubbish' WHERE JOB_NAME = 'damaged'",
                    "UPDATE QRTZ_TRIGGERS SET TRIGGER_STATE = 'ERROR' WHERE TRIGGER_NAME = 'error'",
                    "DELETE FROM QRTZ_SIMPLE_TRIGGERS WHERE TRIGGER_NAME = 'headless'",
                    "DELETE FROM QRTZ_CALENDARS");
            String alias = "tockwork.alias.com.acme.renamed=" + Move.Noting.class.getName();

            ImportReport report = move.migration(alias).dryRun();

            assertThat(report.rows(Status.PROBLEM).stream().collect(Collectors.toMap(Row::name, Row::detail)))
                    .hasSize(8)
                    .containsEntry("job:jobs.gone", "A class is not on the class path: com.acme.gone")
                    .containsEntry("trigger:DEFAULT.gone", "It needs job:jobs.gone, which cannot be converted")
                    .containsKeys("job:jobs.damaged", "trigger:DEFAULT.headless", "trigger:DEFAULT.calendar")
                    .hasEntrySatisfying(
                            "job:jobs.file",
                            why -> assertThat(why).contains("java.io.File", "org.quartz.tockwork.allow"));
            assertThatThrownBy(() -> move.tockwork(alias, "tockwork.import=true"))
                    .hasMessageContainingAll("Nothing was imported", "job:jobs.gone");

            Scheduler moved = move.tockwork(
                    alias,
                    "tockwork.import=true",
                    "tockwork.allow=java.io.File",
                    "tockwork.importSkip=job:jobs.gone, job:jobs.damaged, job:jobs.headless, job:jobs.calendar");

            assertThat(moved.getTriggerKeys(GroupMatcher.anyTriggerGroup()))
                    .map(TriggerKey::getName)
                    .containsExactlyInAnyOrder("renamed", "error", "file");
            assertThat(moved.getJobDetail(new JobKey("renamed", "jobs")).getJobClass())
                    .isEqualTo(Move.Noting.class);
            assertThat(moved.getTriggerState(new TriggerKey("error"))).isEqualTo(TriggerState.ERROR);
            move.migration(alias, "tockwork.allow=java.io.File").goBack();
            assertThat(old.getJobKeys(GroupMatcher.anyJobGroup())).hasSize(7);
        }
    }
}
