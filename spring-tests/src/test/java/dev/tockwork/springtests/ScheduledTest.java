package dev.tockwork.springtests;

import static dev.tockwork.springtests.App.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.ScheduleInfo;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.config.ScheduledTaskHolder;
import org.springframework.stereotype.Component;

class ScheduledTest {
    static final String ON = "tockwork.scheduled.once-per-cluster=true";

    @EnableScheduling
    static class Enabled {}

    @Component("tasks")
    static class Tasks {
        final AtomicInteger reports = new AtomicInteger();
        final AtomicInteger refreshes = new AtomicInteger();
        final AtomicInteger warmUps = new AtomicInteger();

        @Scheduled(fixedRateString = "${report.hours:2}", timeUnit = TimeUnit.HOURS)
        int report() {
            return reports.incrementAndGet();
        }

        @Scheduled(fixedDelay = 3_600_000)
        void refresh() {
            refreshes.incrementAndGet();
        }

        @Scheduled(initialDelay = 1)
        void warmUp() {
            warmUps.incrementAndGet();
        }

        @Scheduled(cron = "0 0 9 * * MON", zone = "Europe/Berlin")
        @Scheduled(cron = "${absent:-}")
        @Scheduled(cron = "@monthly")
        void twice() {}
    }

    @Test
    void oneNodeRunsEachFiringAndEveryNodeRunsWhatIsExcluded() {
        String exclude = "tockwork.scheduled.exclude=tasks.refresh";
        try (App one = App.of(Enabled.class, Tasks.class).set(ON, exclude).start();
                App two = App.of(Enabled.class, Tasks.class)
                        .on(one.url())
                        .set(ON, exclude)
                        .start()) {
            one.firstRunOf("tasks.report");
            Tasks first = one.bean(Tasks.class);
            Tasks second = two.bean(Tasks.class);
            eventually().until(() -> first.refreshes.get() + second.refreshes.get() == 2);
            eventually().until(() -> first.warmUps.get() + second.warmUps.get() == 2);

            assertThat(first.reports.get() + second.reports.get()).isOne();
            assertThat(two.bean(ScheduledTaskHolder.class).getScheduledTasks()).hasSize(2);
            var schedules = one.tockwork().schedules().list("", 10);
            assertThat(schedules)
                    .map(ScheduleInfo::name)
                    .containsExactly("tasks.report", "tasks.twice", "tasks.twice#3");
            assertThat(schedules.get(0).description()).contains("2 hours");
            assertThat(schedules.get(1).description()).contains("09:00", "Monday", "Europe/Berlin");
        }
    }

    @Test
    void withoutThePropertyTheyStaySprings() {
        try (App app = App.of(Enabled.class, Tasks.class).start()) {
            eventually().until(() -> app.bean(Tasks.class).reports.get() == 1);
            assertThat(app.tockwork().schedules().list("", 10)).isEmpty();
        }
    }

    @Test
    void methodsThatSpringWouldNotRunAreNotStarted() {
        try (App app = App.of(Tasks.class).set(ON).start()) {
            assertThat(app.tockwork().schedules().list("", 10)).isEmpty();
        }
    }

    static class Lazily {
        @Scheduled(fixedRate = 1000)
        Flow.Publisher<Object> publish() {
            return subscriber -> {};
        }
    }

    @Test
    void aReactiveTypeThatNothingWouldSubscribeToStopsStartUp() {
        assertThatThrownBy(App.of(Enabled.class, Lazily.class).set(ON)::start)
                .hasMessageContainingAll("Lazily.publish()", "Flow$Publisher", "Mono");
    }

    @Test
    void aMistypedExclusionStopsStartUp() {
        assertThatThrownBy(
                        App.of(Enabled.class, Tasks.class).set(ON, "tockwork.scheduled.exclude=tasks.refersh")::start)
                .hasMessageContainingAll("tasks.refersh", "tasks.refresh");
    }
}
