package dev.tockwork.quartz;

import static dev.tockwork.quartz.Move.job;
import static dev.tockwork.quartz.Move.trigger;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tockwork.importing.Import;
import dev.tockwork.testing.Dbms;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerConfigException;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.listeners.SchedulerListenerSupport;

/** The facade beside Quartz's tables, and old nodes beside the facade. */
class CutOverTest {
    private static final JobKey REPORT = new JobKey("report", "jobs");

    @Test
    void besideJobsThatAreNotImportedItStopsWithInstructions() throws Exception {
        try (Move move = new Move()) {
            assertThat(move.tockwork().getJobGroupNames()).isEmpty();
            Scheduler old = move.quartz();
            old.scheduleJob(job("report").build(), trigger("report").build());

            assertThatThrownBy(move::tockwork)
                    .isInstanceOf(SchedulerConfigException.class)
                    .hasMessageContainingAll(
                            "org.quartz.tockwork.import=true", "trigger:DEFAULT.report  next at " + Move.LATER);
            assertThatThrownBy(() -> move.tockwork("tockwork.import=yes")).hasMessageContaining("true, false or back");
            assertThatThrownBy(() -> move.tockwork("tockwork.importSkips=a")).hasMessageContaining("no setting");
            assertThatThrownBy(move.migration("scheduler.instanceName=typo")::run)
                    .hasMessageContaining("hold jobs of " + move.name);

            move.tockwork("tockwork.import=true", "tockwork.importFence=false").deleteJob(REPORT);
            assertThat(move.tockwork().checkExists(REPORT)).isFalse();
            assertThat(move.tockwork("tockwork.import=true").checkExists(REPORT))
                    .isFalse();

            old.addJob(job("late").storeDurably().build(), false);
            assertThatThrownBy(move::tockwork).hasMessageContaining("job:jobs.late");
            move.tockwork("tockwork.import=true");
            assertThatThrownBy(() -> move.tockwork("tockwork.import=back")).hasMessageContaining("without Tockwork");
            assertThat(old.getJobKeys(GroupMatcher.anyJobGroup())).containsExactly(new JobKey("late", "jobs"));
        }
    }

    @Test
    void aFiringDuringTheCopyUndoesTheImportAndItsFence() throws Exception {
        try (Move move = new Move()) {
            Scheduler old = move.quartz();
            old.scheduleJob(job("report").build(), trigger("report").startNow().build());
            Import migration = move.migration().onProgress(progress -> {
                if (progress.done() == 2) {
                    assertThatCode(old::start).doesNotThrowAnyException();
                    move.awaitRuns(1);
                }
            });

            assertThatThrownBy(migration::run).hasMessageContaining("an old node changed");

            old.scheduleJob(job("next").build(), trigger("next").startNow().build());
            move.awaitRuns(2);
        }
    }

    @Test
    void emptyTablesAreFencedTooAndGoingBackWaitsForTockworksNodes() throws Exception {
        try (Move move = new Move()) {
            Scheduler moved = move.tockwork("tockwork.import=true");
            moved.start();
            // Quartz 2.3 reports only the error of its last try, in a transaction that the first has aborted.
            Scheduler old = move.quartz(
                    "jobStore.lockHandler.class=org.quartz.impl.jdbcjobstore.StdRowLockSemaphore",
                    "jobStore.lockHandler.maxRetry=1");

            assertThatThrownBy(old::clear).hasMessageContaining("tockwork_fence");
            assertThatThrownBy(move.migration()::goBack).hasMessageContaining("Tockwork nodes run");
        }
    }

    @Test
    void aNodeThatChecksInStopsTheImport() throws Exception {
        try (Move move = new Move()) {
            Scheduler old = move.quartz(
                    "jobStore.isClustered=true", "scheduler.instanceId=pod-1", "jobStore.clusterCheckinInterval=200");
            old.scheduleJob(job("report").build(), trigger("report").build());
            old.start();

            assertThatThrownBy(() -> move.tockwork("tockwork.import=true"))
                    .hasMessageContainingAll("seem to run", "pod-1 checked in");

            old.shutdown();
            // Its last check-in now has a second left, in place of eight.
            move.execute("UPDATE QRTZ_SCHEDULER_STATE SET LAST_CHECKIN_TIME = LAST_CHECKIN_TIME - 6500");
            assertThat(move.tockwork("tockwork.import=true").checkExists(REPORT))
                    .isTrue();
        }
    }

    @Test
    void aNodeThatIsNotClusteredShowsWhenItFires() throws Exception {
        try (Move move = new Move()) {
            Scheduler old = move.quartz();
            old.scheduleJob(
                    job("report").build(),
                    trigger("report")
                            .startNow()
                            .withSchedule(SimpleScheduleBuilder.repeatSecondlyForever())
                            .build());
            old.start();
            move.awaitRuns(1);

            assertThatThrownBy(move.migration()::run).hasMessageContainingAll("seem to run", "A trigger fired");
        }
    }

    @ParameterizedTest
    @MethodSource("dev.tockwork.quartz.Move#databases")
    void theFenceStopsARestartedNodeAndNoOtherScheduler(Dbms dbms) throws Exception {
        try (Move move = new Move(dbms)) {
            Scheduler restarted = move.quartz();
            restarted.scheduleJob(
                    job("report").build(), trigger("report").startNow().build());
            Scheduler neighbour = move.quartz("scheduler.instanceName=other" + move.name, "jobStore.useDBLocks=true");
            neighbour.addJob(job("other").storeDurably().build(), false);
            move.migration().run();

            CompletableFuture<SchedulerException> refusal = new CompletableFuture<>();
            restarted.getListenerManager().addSchedulerListener(new SchedulerListenerSupport() {
                @Override
                public void schedulerError(String message, SchedulerException cause) {
                    refusal.complete(cause);
                }
            });
            restarted.start();
            neighbour.triggerJob(new JobKey("other", "jobs"));
            neighbour.start();

            assertThat(refusal.get(Cluster.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .message()
                    .containsIgnoringCase("tockwork_fence");
            move.awaitRuns(1);
            assertThat(move.runs)
                    .map(run -> run.getJobDetail().getKey().getName())
                    .containsExactly("other");
        }
    }
}
