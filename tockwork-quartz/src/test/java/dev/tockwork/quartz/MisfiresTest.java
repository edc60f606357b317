package dev.tockwork.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.CalendarIntervalScheduleBuilder.calendarIntervalSchedule;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.DailyTimeIntervalScheduleBuilder.dailyTimeIntervalSchedule;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerKey.triggerKey;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.quartz.ScheduleBuilder;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.SimpleTrigger;
import org.quartz.TimeOfDay;
import org.quartz.Trigger;
import org.quartz.Trigger.TriggerState;
import org.quartz.listeners.SchedulerListenerSupport;
import org.quartz.listeners.TriggerListenerSupport;
import org.quartz.spi.OperableTrigger;

/** Each trigger here is hourly and started three and a half hours ago, so it has missed four firings. */
class MisfiresTest {
    /**
     * What an instruction comes to.
     *
     * @param runs the hours after the start that fire, where {@code now} is a firing moved to the present
     * @param next the hour that is next, or {@code in an hour}
     * @param counts a simple trigger's times triggered and repeat count
     */
    private record Case(String kind, int instruction, String runs, String next, String counts) {
        String name() {
            return kind + instruction;
        }
    }

    private static final List<Case> CASES = Stream.concat(
                    Stream.of(
                            new Case("simple", -1, "0 1 2 3", "4", "4/9"),
                            new Case("simple", 0, "now", "in an hour", "1/9"),
                            new Case("simple", 1, "now", "in an hour", "1/6"),
                            new Case("simple", 2, "now", "in an hour", "1/9"),
                            new Case("simple", 3, "now", "in an hour", "1/6"),
                            new Case("simple", 4, "", "4", "4/9"),
                            new Case("simple", 5, "", "4", "0/9")),
                    Stream.of("cron", "calendar", "daily")
                            .flatMap(kind -> Stream.of(
                                    new Case(kind, -1, "0 1 2 3", "4", ""),
                                    new Case(kind, 0, "now", "4", ""),
                                    new Case(kind, 1, "now", "4", ""),
                                    new Case(kind, 2, "", "4", ""))))
            .toList();

    private final Instant began = Instant.now();
    private final Date start = Date.from(began.truncatedTo(ChronoUnit.SECONDS).minus(Duration.ofMinutes(210)));
    private final List<String> heard = new CopyOnWriteArrayList<>();

    @OnBoth
    void everyInstructionOfEveryKindIsFollowed(Cluster cluster) throws Exception {
        Scheduler node = listening(cluster.node());
        for (Case each : CASES) {
            OperableTrigger trigger = (OperableTrigger) Jobs.trigger(each.name())
                    .startAt(start)
                    .withSchedule(hourly(each.kind))
                    .build();
            trigger.setMisfireInstruction(each.instruction);
            node.scheduleJob(Jobs.job(each.name()), trigger);
        }
        node.start();
        cluster.awaitRun(26);
        Cluster.until(() -> heard.size() >= 15);
        cluster.settle(node);

        for (Case each : CASES) {
            Trigger trigger = node.getTrigger(triggerKey(each.name()));
            String runs = cluster.runs.stream()
                    .filter(run -> run.getTrigger().equals(trigger))
                    .map(run -> describe(run.getScheduledFireTime()))
                    .sorted()
                    .collect(Collectors.joining(" "));
            String counts = trigger instanceof SimpleTrigger simple
                    ? simple.getTimesTriggered() + "/" + simple.getRepeatCount()
                    : "";
            assertThat(new Case(each.kind, each.instruction, runs, describe(trigger.getNextFireTime()), counts))
                    .isEqualTo(each);
        }
        assertThat(heard)
                .containsExactlyInAnyOrderElementsOf(CASES.stream()
                        .filter(each -> each.instruction != -1)
                        .map(each -> each.name() + " missed 0")
                        .toList());
    }

    @OnBoth
    void latenessWithinTheThresholdReplaysEverySlot(Cluster cluster) throws Exception {
        Scheduler node = listening(cluster.node("jobStore.misfireThreshold=36000000"));
        node.scheduleJob(Jobs.job("j", Jobs.Exclusive.class), skipping("t"));
        node.start();
        cluster.awaitRun(4);
        assertThat(cluster.runs)
                .map(run -> describe(run.getScheduledFireTime()))
                .containsExactly("0", "1", "2", "3");
        assertThat(heard).isEmpty();
    }

    @OnBoth
    void aTriggerThatMissesItsLastFiringIsComplete(Cluster cluster) throws Exception {
        Scheduler node = listening(cluster.node());
        node.scheduleJob(
                Jobs.job("j"),
                Jobs.trigger("t")
                        .startAt(start)
                        .withSchedule(simpleSchedule().withMisfireHandlingInstructionNextWithExistingCount())
                        .build());
        node.start();
        Cluster.awaitState(node, "t", TriggerState.COMPLETE);
        Cluster.until(() -> heard.size() == 2);
        assertThat(heard).containsExactly("t missed 0", "t finalized");
        assertThat(cluster.runs).isEmpty();
    }

    @OnBoth
    void resumingHandlesTheMisfireAtOnce(Cluster cluster) throws Exception {
        Scheduler node = listening(cluster.node());
        node.scheduleJob(Jobs.job("j"), skipping("t"));
        node.pauseJob(jobKey("j"));
        node.start();
        node.resumeJob(jobKey("j"));
        assertThat(describe(node.getTrigger(triggerKey("t")).getNextFireTime())).isEqualTo("4");
        assertThat(heard).containsExactly("t missed 0");
    }

    @OnBoth
    void aBlockedFiringWaitsAndThenMisfires(Cluster cluster) throws Exception {
        Scheduler node = listening(cluster.started("jobStore.misfireThreshold=200"));
        cluster.hold("first");
        node.scheduleJob(
                Jobs.durable("j", Jobs.Exclusive.class),
                Jobs.trigger("first")
                        .withSchedule(simpleSchedule().withMisfireHandlingInstructionIgnoreMisfires())
                        .build());
        cluster.awaitRun(1);
        node.scheduleJob(skipping("t").getTriggerBuilder().forJob("j").build());
        Thread.sleep(400);
        assertThat(heard).isEmpty();
        cluster.release();
        Cluster.until(() ->
                describe(node.getTrigger(triggerKey("t")).getNextFireTime()).equals("4"));
        assertThat(cluster.fired()).containsExactly("first");
    }

    private Trigger skipping(String name) {
        return Jobs.trigger(name)
                .startAt(start)
                .withSchedule(
                        calendarIntervalSchedule().withIntervalInHours(1).withMisfireHandlingInstructionDoNothing())
                .build();
    }

    private ScheduleBuilder<?> hourly(String kind) {
        ZonedDateTime local = start.toInstant().atZone(ZoneId.systemDefault());
        return switch (kind) {
            case "simple" -> SimpleScheduleBuilder.repeatHourlyForTotalCount(10);
            case "cron" -> cronSchedule(local.getSecond() + " " + local.getMinute() + " * * * ?");
            case "calendar" -> calendarIntervalSchedule().withIntervalInHours(1);
            default ->
                dailyTimeIntervalSchedule()
                        .withIntervalInHours(1)
                        .startingDailyAt(new TimeOfDay(0, local.getMinute(), local.getSecond()));
        };
    }

    private String describe(Date time) {
        Duration sinceStart = Duration.between(start.toInstant(), time.toInstant());
        if (sinceStart.toMillis() % Jobs.HOUR.toMillis() == 0) {
            return Long.toString(sinceStart.toHours());
        }
        long minutes = Duration.between(began, time.toInstant()).toMinutes();
        return minutes >= 0 && minutes < 5
                ? "now"
                : minutes >= 60 && minutes < 65
                        ? "in an hour"
                        : time.toInstant().toString();
    }

    private Scheduler listening(Scheduler node) throws SchedulerException {
        node.getListenerManager().addTriggerListener(new TriggerListenerSupport() {
            @Override
            public String getName() {
                return "misfires";
            }

            @Override
            public void triggerMisfired(Trigger trigger) {
                heard.add(trigger.getKey().getName() + " missed " + describe(trigger.getNextFireTime()));
            }
        });
        node.getListenerManager().addSchedulerListener(new SchedulerListenerSupport() {
            @Override
            public void triggerFinalized(Trigger trigger) {
                if (trigger.getKey().getName().equals("t")) {
                    heard.add("t finalized");
                }
            }
        });
        return node;
    }
}
