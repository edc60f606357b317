package dev.tockwork.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.quartz.Job;
import org.quartz.JobDataMap;
import org.quartz.JobPersistenceException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.Trigger.TriggerState;
import org.quartz.listeners.SchedulerListenerSupport;

/** How job data is stored, and which classes it may hold. */
class JobDataTest {
    /** A library's class, as far as the jobs here are concerned. */
    private static final Serializable FOREIGN = new org.postgresql.geometric.PGpoint(1, 2);

    private final Cluster cluster = Backend.postgres();

    public record Wrapper(Object inner) implements Serializable {}

    @AfterEach
    void close() throws SchedulerException {
        cluster.close();
    }

    @Test
    void plainValuesAreReadableJson() throws Exception {
        JobDataMap data =
                new JobDataMap(Map.of("name", "Zoë", "count", 3, "id", 7L, "tags", new ArrayList<>(List.of("a"))));
        cluster.node()
                .addJob(
                        newJob(Jobs.Plain.class)
                                .withIdentity("j", "g")
                                .storeDurably()
                                .usingJobData(data)
                                .build(),
                        false);
        assertThat(cluster.query(
                        "SELECT value FROM tockwork_settings WHERE name = ?", "quartz/" + cluster.name + "/job/g/j"))
                .singleElement()
                .asString()
                .contains("\"name\":\"Zoë\"", "\"count\":3", "\"id\":{\"long\":\"7\"}", "\"tags\":{\"list\":[\"a\"]}");
    }

    @Test
    void theApplicationsClassesAreAllowedWhoeverWroteTheJobClass() throws Exception {
        Scheduler node = cluster.node();
        node.scheduleJob(Jobs.job("j", Job.class), carrying(new Wrapper("mine")));
        assertThat(node.getTrigger(triggerKey("t")).getJobDataMap().get("value"))
                .isEqualTo(new Wrapper("mine"));
    }

    @Test
    void theApplicationsPackagesEndWhereOtherOwnersBegin() {
        assertThat(Classes.around(Wrapper.class)).contains("dev.tockwork");
        assertThat(Classes.around(org.apache.commons.io.IOUtils.class)).contains("org.apache.commons");
        assertThat(Classes.around(Job.class)).isEmpty();
        assertThat(Classes.around(Thread.class)).isEmpty();
    }

    @Test
    void aFactoryMadeByReflectionDoesNotAllowItsMakersClasses() throws Exception {
        Scheduler node =
                cluster.node(TockworkSchedulerFactory.class.getConstructor().newInstance(), cluster.properties());
        assertThatThrownBy(() -> node.scheduleJob(Jobs.job("j", Job.class), carrying(new Wrapper("mine"))))
                .hasMessageContaining("allow-list");
    }

    @Test
    void dataThatCouldNotBeReadBackIsRefused() throws Exception {
        Scheduler node = cluster.node();
        Object deep = Stream.<Object>iterate("end", Wrapper::new)
                .skip(250)
                .findFirst()
                .orElseThrow();
        assertThatThrownBy(() -> node.scheduleJob(Jobs.job("j"), carrying(deep)))
                .isInstanceOf(JobPersistenceException.class)
                .hasMessageContaining("'value'");
    }

    @Test
    void aClassOffTheListIsRefusedByNameHoweverDeep() throws Exception {
        Scheduler node = cluster.node();
        for (Object value : List.of(FOREIGN, new Wrapper(List.of(FOREIGN)))) {
            assertThatThrownBy(() -> node.scheduleJob(Jobs.job("j"), carrying(value)))
                    .isInstanceOf(JobPersistenceException.class)
                    .hasMessageContainingAll(
                            "'value'", "org.postgresql.geometric.PGpoint", "org.quartz.tockwork.allow");
        }
        assertThat(node.checkExists(jobKey("j"))).isFalse();
    }

    @Test
    void theListIsCheckedAgainOnReadingAndHoldsUpNoOtherJob() throws Exception {
        Scheduler allowing = cluster.node("tockwork.allow=com.acme.**, org.postgresql");
        allowing.scheduleJob(Jobs.job("j"), carrying(FOREIGN));
        Scheduler strict = cluster.started();
        Cluster.awaitState(strict, "t", TriggerState.ERROR);
        cluster.settle(strict);
        assertThat(cluster.runs).isEmpty();

        strict.shutdown(true);
        allowing.resetTriggerFromErrorState(triggerKey("t"));
        allowing.start();
        assertThat(cluster.awaitRun(1).getMergedJobDataMap().get("value")).isEqualTo(FOREIGN);
    }

    @Test
    void namingALibraryAsTheJobsClassDoesNotAllowIt() throws Exception {
        cluster.node("tockwork.allow=org.postgresql").scheduleJob(Jobs.job("j"), carrying(FOREIGN));
        cluster.query(
                "UPDATE tockwork_settings SET value = replace(value, ?, ?) WHERE name LIKE ?",
                Jobs.Plain.class.getName(),
                FOREIGN.getClass().getName(),
                "quartz/" + cluster.name + "/%");
        assertThatThrownBy(() -> cluster.node().getTrigger(triggerKey("t"))).hasMessageContaining("allow-list");
    }

    @Test
    void dataThatCannotBeWrittenBackIsReportedAndTheOldDataKept() throws Exception {
        Scheduler node = cluster.started();
        List<String> errors = new CopyOnWriteArrayList<>();
        node.getListenerManager().addSchedulerListener(new SchedulerListenerSupport() {
            @Override
            public void schedulerError(String message, SchedulerException cause) {
                errors.add(cause.getMessage());
            }
        });
        cluster.jobs(context -> context.getJobDetail().getJobDataMap().put("value", FOREIGN));
        node.scheduleJob(
                newJob(Jobs.Stateful.class)
                        .withIdentity("j")
                        .storeDurably()
                        .usingJobData("value", 1)
                        .build(),
                Jobs.now("t"));
        Cluster.awaitState(node, "t", TriggerState.NONE);
        assertThat(errors).singleElement().asString().contains("PGpoint");
        assertThat(node.getJobDetail(jobKey("j")).getJobDataMap().get("value")).isEqualTo(1);
    }

    @Test
    void aListThatContainsItselfSurvives() throws Exception {
        List<Object> list = new ArrayList<>();
        list.add(list);
        Scheduler node = cluster.node();
        node.scheduleJob(Jobs.job("j"), carrying(list));
        List<?> read =
                (List<?>) node.getTrigger(triggerKey("t")).getJobDataMap().get("value");
        assertThat(read.get(0)).isSameAs(read);
    }

    /** Stands for the many values of a very large batch. */
    public static final class Slow implements Serializable {
        private static final long serialVersionUID = 1L;

        private void writeObject(ObjectOutputStream out) throws IOException {
            try {
                Thread.sleep(300);
            } catch (InterruptedException e) {
                throw new IOException(e);
            }
            out.defaultWriteObject();
        }
    }

    @Test
    void aBatchMayTakeLongerToConvertThanATransactionMayBeIdle() throws Exception {
        Scheduler node = cluster.node();
        node.scheduleJob(
                Jobs.job("j"),
                IntStream.range(0, 15)
                        .mapToObj(i -> newTrigger()
                                .usingJobData(new JobDataMap(Map.of("value", new Slow())))
                                .build())
                        .collect(Collectors.toSet()),
                false);
        assertThat(node.getTriggersOfJob(jobKey("j"))).hasSize(15);
    }

    @Test
    void dataPastTheLimitIsRefused() throws Exception {
        Scheduler node = cluster.node();
        assertThatThrownBy(() -> node.scheduleJob(Jobs.job("j"), carrying("x".repeat(16_000_001))))
                .isInstanceOf(JobPersistenceException.class)
                .hasMessageContaining("up to 16000000");
        assertThat(node.checkExists(jobKey("j"))).isFalse();
    }

    private static Trigger carrying(Object value) {
        Trigger trigger = Jobs.now("t");
        trigger.getJobDataMap().put("value", value);
        return trigger;
    }
}
