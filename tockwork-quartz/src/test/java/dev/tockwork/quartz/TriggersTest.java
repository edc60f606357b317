package dev.tockwork.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.CalendarIntervalScheduleBuilder.calendarIntervalSchedule;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.DailyTimeIntervalScheduleBuilder.dailyTimeIntervalSchedule;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import org.quartz.Calendar;
import org.quartz.JobExecutionContext;
import org.quartz.JobPersistenceException;
import org.quartz.ScheduleBuilder;
import org.quartz.Scheduler;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.TimeOfDay;
import org.quartz.Trigger;
import org.quartz.Trigger.TriggerState;
import org.quartz.impl.calendar.AnnualCalendar;
import org.quartz.impl.calendar.BaseCalendar;
import org.quartz.impl.calendar.CronCalendar;
import org.quartz.impl.calendar.DailyCalendar;
import org.quartz.impl.calendar.HolidayCalendar;
import org.quartz.impl.calendar.MonthlyCalendar;
import org.quartz.impl.calendar.WeeklyCalendar;
import org.quartz.impl.triggers.SimpleTriggerImpl;

/** When triggers fire: their kinds, calendars and priorities. */
class TriggersTest {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final TimeZone TOKYO = TimeZone.getTimeZone("Asia/Tokyo");

    /** Fires at its start, and then after gaps that double. */
    public static final class Doubling extends SimpleTriggerImpl {
        private static final long serialVersionUID = 1L;
        private long gap = 10;

        @Override
        public boolean hasAdditionalProperties() {
            return true;
        }

        @Override
        public void triggered(Calendar calendar) {
            setPreviousFireTime(getNextFireTime());
            setNextFireTime(gap > 40 ? null : Jobs.plus(getNextFireTime(), Duration.ofMillis(gap)));
            gap *= 2;
        }
    }

    @OnBoth
    void everyKindFiresEachSlotFromItsScheduledTime(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        Date start = Date.from(Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(5));
        Map<String, ScheduleBuilder<?>> kinds = Map.of(
                "simple", SimpleScheduleBuilder.repeatSecondlyForever(),
                "cron", cronSchedule("* * * * * ?"),
                "calendar", calendarIntervalSchedule().withIntervalInSeconds(1),
                "daily", dailyTimeIntervalSchedule().withIntervalInSeconds(1));
        Date end = Jobs.plus(start, Duration.ofMillis(2500));
        for (String kind : kinds.keySet()) {
            node.scheduleJob(
                    Jobs.job(kind, Jobs.Exclusive.class),
                    Jobs.trigger(kind)
                            .startAt(start)
                            .endAt(end)
                            .withSchedule(kinds.get(kind))
                            .build());
        }
        node.start();
        Cluster.until(() -> node.getJobGroupNames().isEmpty());

        Date second = Jobs.plus(start, SECOND);
        Date third = Jobs.plus(second, SECOND);
        for (String kind : kinds.keySet()) {
            assertThat(cluster.runs.stream()
                            .filter(run -> run.getJobDetail().getKey().getName().equals(kind)))
                    .as(kind)
                    .map(run ->
                            Arrays.asList(run.getPreviousFireTime(), run.getScheduledFireTime(), run.getNextFireTime()))
                    .containsExactly(
                            Arrays.asList(null, start, second),
                            Arrays.asList(start, second, third),
                            Arrays.asList(second, third, null));
        }
        assertThat(cluster.runs).map(JobExecutionContext::getFireInstanceId).doesNotHaveDuplicates();
    }

    @OnBoth
    void everyKindKeepsItsSettings(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.addJob(Jobs.durable("j", Jobs.Plain.class), false);
        for (ScheduleBuilder<?> schedule : List.of(
                cronSchedule("0 15 10 L-2 * ?").inTimeZone(TOKYO).withMisfireHandlingInstructionDoNothing(),
                calendarIntervalSchedule()
                        .withIntervalInWeeks(3)
                        .inTimeZone(TimeZone.getTimeZone("America/New_York"))
                        .preserveHourOfDayAcrossDaylightSavings(true)
                        .skipDayIfHourDoesNotExist(true),
                dailyTimeIntervalSchedule()
                        .withIntervalInMinutes(72)
                        .onDaysOfTheWeek(1, 4)
                        .startingDailyAt(new TimeOfDay(8, 0, 5))
                        .endingDailyAt(new TimeOfDay(17, 30))
                        .withRepeatCount(40))) {
            Trigger trigger = newTrigger()
                    .forJob("j")
                    .startAt(Jobs.date("2090-01-01T02:30:00Z"))
                    .withSchedule(schedule)
                    .build();
            node.scheduleJob(trigger);
            assertThat(node.getTrigger(trigger.getKey()))
                    .usingRecursiveComparison()
                    .ignoringCollectionOrder()
                    .ignoringFields("jobDataMap")
                    .isEqualTo(trigger);
        }
    }

    @OnBoth
    void cronStartsOnTheSecondAndCountsDaysFromSunday(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.scheduleJob(
                Jobs.job("j"),
                Jobs.trigger("t")
                        .startAt(Jobs.date("2020-01-01T00:00:00.750Z"))
                        .withSchedule(cronSchedule("0 0 9 ? * 1").inTimeZone(TOKYO))
                        .build());
        assertThat(node.getTrigger(triggerKey("t")))
                .returns(Jobs.date("2020-01-01T00:00:00Z"), Trigger::getStartTime)
                .returns(Jobs.date("2020-01-05T00:00:00Z"), Trigger::getNextFireTime);
    }

    @OnBoth
    void aCustomTriggerKeepsItsStateBetweenFirings(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        Doubling trigger = new Doubling();
        trigger.setKey(triggerKey("t"));
        trigger.setStartTime(Jobs.in(Duration.ZERO));
        trigger.getJobDataMap().put("n", 5L);
        node.scheduleJob(Jobs.job("j", Jobs.Exclusive.class), trigger);
        Cluster.awaitState(node, "t", TriggerState.NONE);

        assertThat(cluster.runs)
                .allMatch(run -> run.getTrigger() instanceof Doubling
                        && run.getMergedJobDataMap().get("n").equals(5L))
                .map(run -> Duration.between(
                                trigger.getStartTime().toInstant(),
                                run.getScheduledFireTime().toInstant())
                        .toMillis())
                .containsExactly(0L, 10L, 30L, 70L);
    }

    @OnBoth
    void nothingFiresBeforeItsTime(Cluster cluster) throws Exception {
        Date at = Jobs.in(Duration.ofMillis(400));
        cluster.started()
                .scheduleJob(
                        Jobs.job("j"),
                        Jobs.trigger("t")
                                .startAt(at)
                                .withPriority(Integer.MAX_VALUE)
                                .build());
        // Quartz allows itself 2 ms.
        assertThat(cluster.awaitRun(1).getFireTime()).isAfterOrEqualTo(Jobs.plus(at, Duration.ofMillis(-2)));
    }

    @OnBoth
    void priorityOnlyBreaksTies(Cluster cluster) throws Exception {
        Scheduler node = cluster.node("threadPool.threadCount=1");
        Date at = Jobs.ago(SECOND);
        for (int priority : List.of(5, -3, 100_000, 1, 1000, 6)) {
            node.scheduleJob(
                    Jobs.job("j" + priority),
                    Jobs.trigger("" + priority)
                            .startAt(at)
                            .withPriority(priority)
                            .build());
        }
        node.scheduleJob(
                Jobs.job("early"),
                Jobs.trigger("early")
                        .startAt(Jobs.plus(at, Duration.ofMillis(-1)))
                        .withPriority(-9999)
                        .build());
        node.start();
        cluster.awaitRun(7);
        assertThat(cluster.fired()).containsExactly("early", "100000", "1000", "6", "5", "1", "-3");
    }

    @OnBoth
    void priorityHoldsForABusyNodeThatLooksAhead(Cluster cluster) throws Exception {
        Scheduler node = cluster.node("threadPool.threadCount=1");
        Date at = Jobs.in(SECOND);
        Set<Trigger> triggers = new HashSet<>();
        for (int i = 1; i <= 12; i++) {
            triggers.add(Jobs.trigger("before" + i)
                    .startAt(Jobs.plus(at, Duration.ofMillis(-20L * i)))
                    .build());
            triggers.add(Jobs.trigger("tied" + i).startAt(at).withPriority(i).build());
        }
        cluster.jobs(context -> Thread.sleep(context.getTrigger().getPriority() == 10 ? 300 : 0));
        node.scheduleJob(Jobs.job("j"), triggers, false);
        node.start();
        cluster.awaitRun(24);
        assertThat(cluster.runs.subList(12, 24))
                .map(run -> run.getTrigger().getPriority())
                .containsExactly(12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1);
    }

    @OnBoth
    void aCalendarExcludesFirings(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.addCalendar("odd", new CronCalendar("1/2 * * * * ?"), false, false);
        Date start = Date.from(Instant.ofEpochSecond(Instant.now().getEpochSecond() / 2 * 2 - 6));
        node.scheduleJob(
                Jobs.job("j"),
                Jobs.trigger("t")
                        .startAt(start)
                        .modifiedByCalendar("odd")
                        .withSchedule(SimpleScheduleBuilder.repeatSecondlyForTotalCount(5))
                        .build());
        assertThatThrownBy(() -> node.deleteCalendar("odd")).isInstanceOf(JobPersistenceException.class);
        node.start();
        cluster.awaitRun(3);
        Cluster.awaitState(node, "t", TriggerState.NONE);

        assertThat(cluster.runs)
                .allMatch(run -> run.getCalendar() instanceof CronCalendar)
                .map(JobExecutionContext::getScheduledFireTime)
                .containsExactlyInAnyOrder(
                        start, Jobs.plus(start, SECOND.multipliedBy(2)), Jobs.plus(start, SECOND.multipliedBy(4)));
        assertThat(node.deleteCalendar("odd")).isTrue();
        assertThat(node.deleteCalendar("odd")).isFalse();
    }

    @OnBoth
    void aChainOfAllCalendarKindsComesBack(Cluster cluster) throws Exception {
        AnnualCalendar annual = new AnnualCalendar(TOKYO);
        annual.setDayExcluded(new java.util.GregorianCalendar(2000, 0, 3), true);
        HolidayCalendar holiday = new HolidayCalendar(annual, TOKYO);
        holiday.addExcludedDate(Jobs.date("2090-01-05T00:00:00Z"));
        MonthlyCalendar monthly = new MonthlyCalendar(holiday);
        monthly.setDayExcluded(10, true);
        Calendar chain = new CronCalendar(
                new DailyCalendar(new WeeklyCalendar(monthly), "01:30", "04:00"), "* * 12 * * ?", TOKYO);
        chain.setDescription("Closed");
        cluster.node().addCalendar("closed", chain, false, false);

        Calendar read = cluster.node().getCalendar("closed");
        assertThat(read.getDescription()).isEqualTo("Closed");
        for (int hour = 0; hour < 24 * 14; hour++) {
            long time = Instant.parse("2090-01-01T00:00:00Z")
                    .plus(Duration.ofHours(hour))
                    .toEpochMilli();
            assertThat(read.isTimeIncluded(time)).isEqualTo(chain.isTimeIncluded(time));
        }
    }

    @OnBoth
    void aReplacedCalendarMovesTriggersOnlyIfAsked(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        node.addCalendar("c", new BaseCalendar(), false, false);
        Date start = Jobs.date("2090-01-01T00:00:00Z");
        node.scheduleJob(
                Jobs.job("j"),
                Jobs.trigger("t")
                        .startAt(start)
                        .modifiedByCalendar("c")
                        .usingJobData("k", "v")
                        .withSchedule(SimpleScheduleBuilder.repeatHourlyForever())
                        .build());
        Calendar night = new CronCalendar(null, "* * 9-10 * * ?", TOKYO);

        node.addCalendar("c", night, true, false);
        assertThat(node.getTrigger(triggerKey("t")).getNextFireTime()).isEqualTo(start);
        node.addCalendar("c", night, true, true);
        assertThat(node.getTrigger(triggerKey("t")))
                .returns(Jobs.plus(start, Duration.ofHours(2)), Trigger::getNextFireTime)
                .returns("v", trigger -> trigger.getJobDataMap().get("k"));
    }

    @OnBoth
    void aTriggerWaitsForItsMissingCalendar(Cluster cluster) throws Exception {
        Scheduler node = cluster.started();
        node.scheduleJob(
                Jobs.job("j"), Jobs.trigger("t").modifiedByCalendar("late").build());
        // Quartz fires nothing else meanwhile, so no later firing can mark the time.
        Thread.sleep(300);
        assertThat(cluster.runs).isEmpty();
        node.addCalendar("late", new BaseCalendar(), false, false);
        cluster.awaitRun(1);
    }

    @OnBoth
    void aRescheduledOrRemovedTriggerDoesNotFireAtItsOldTime(Cluster cluster) throws Exception {
        Scheduler node = cluster.node();
        for (String name : List.of("moved", "removed", "deleted")) {
            node.scheduleJob(Jobs.job(name), Jobs.now(name));
        }
        node.scheduleJob(Jobs.job("hurried"), Jobs.later("hurried"));
        node.rescheduleJob(triggerKey("moved"), Jobs.later("moved"));
        node.unscheduleJob(triggerKey("removed"));
        node.deleteJob(jobKey("deleted"));
        node.start();
        node.rescheduleJob(triggerKey("hurried"), Jobs.now("hurried"));
        cluster.awaitRun(1);
        cluster.settle(node);
        assertThat(cluster.fired()).containsExactly("hurried");
    }
}
