package dev.tockwork.springtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Calendar;
import dev.tockwork.Cron;
import dev.tockwork.JobType;
import dev.tockwork.Missed;
import dev.tockwork.Overlap;
import dev.tockwork.Run;
import dev.tockwork.RunInfo;
import dev.tockwork.Schedule;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.Schedules;
import dev.tockwork.Timing;
import dev.tockwork.spring.Recurring;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.ZoneId;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;

class RecurringTest {
    static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    static App app;
    static Schedules schedules;

    static class Jobs {
        @Recurring(
                name = "report",
                cron = "${report.cron}",
                dialect = Cron.Dialect.UNIX,
                zone = "Europe/Berlin",
                missed = Missed.Action.RUN_ALL,
                missedAfter = "2d",
                overlap = Overlap.QUEUE,
                jitter = "5m",
                excluding = "weekends",
                moveExcluded = true,
                group = "reports")
        void report() {}

        @Recurring(name = "nightly", cron = "0 0 3 * * *")
        void nightly() {}

        @Recurring(name = "slow", every = "1h", timeout = "50ms")
        void slow(Run run) throws InterruptedException {
            Thread.sleep(Long.MAX_VALUE);
        }

        @Recurring(name = "poll", fixedDelay = "1h30m")
        void poll() {}

        @Recurring(name = "by-placeholder", every = "1s", enabled = "${sync.enabled:true}")
        void byPlaceholder() {}

        @Recurring(name = "by-name", every = "1s")
        void byName() {}

        @Recurring(name = "by-dash", cron = "${absent.cron:-}")
        void byDash() {}

        @Bean
        Calendar weekends() {
            return Calendar.weekdays(BERLIN, DayOfWeek.SATURDAY, DayOfWeek.SUNDAY);
        }

        @Bean
        Schedule extraPoll() {
            return Schedule.of(
                    "extra-poll",
                    Timing.every(Duration.ofDays(1)),
                    JobType.of("poll").job());
        }
    }

    @BeforeAll
    static void start() {
        app = App.of(Jobs.class)
                .set(
                        "report.cron=30 9 * * * ",
                        "tockwork.zone=Asia/Tokyo",
                        "sync.enabled=FALSE",
                        "tockwork.disabled-schedules=by-name")
                .start();
        schedules = app.tockwork().schedules();
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @Test
    void everyAttributeReachesTheStoredSchedule() {
        schedules.create(Schedule.of(
                        "twin",
                        Cron.unix("30 9 * * *", BERLIN),
                        JobType.of("report").job())
                .missed(Missed.runAll(Duration.ofDays(2)))
                .overlap(Overlap.QUEUE)
                .jitter(Duration.ofMinutes(5))
                .excluding("weekends")
                .moveExcluded()
                .group("reports"));
        assertThat(app.column("SELECT count(*) FROM tockwork_schedules WHERE group_name = 'reports'"
                        + " GROUP BY definition, calendars"))
                .containsExactly("2");
    }

    @Test
    void aCronIsSpringsInTheConfiguredZoneUnlessItSaysOtherwise() {
        assertThat(schedules.find("nightly").orElseThrow().description()).contains("03:00", "Asia/Tokyo");
    }

    @Test
    void annotatedMethodsAndScheduleBeansFire() {
        assertThat(app.firstRunOf("poll").result()).isEqualTo(RunInfo.Result.DONE);
        assertThat(app.firstRunOf("extra-poll").result()).isEqualTo(RunInfo.Result.DONE);
    }

    @Test
    void theTimeoutAppliesToEachFiring() {
        assertThat(app.firstRunOf("slow").detail()).contains("Timed out");
    }

    @Test
    void configurationSwitchesSchedulesOff() {
        assertThat(schedules.find("by-placeholder").map(ScheduleInfo::state)).contains(ScheduleInfo.State.DISABLED);
        assertThat(schedules.find("by-name").map(ScheduleInfo::state)).contains(ScheduleInfo.State.DISABLED);
        assertThat(schedules.find("by-dash")).isEmpty();
    }
}
