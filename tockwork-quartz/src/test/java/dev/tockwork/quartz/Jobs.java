package dev.tockwork.quartz;

import static org.quartz.JobBuilder.newJob;
import static org.quartz.TriggerBuilder.newTrigger;

import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.concurrent.CountDownLatch;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.InterruptableJob;
import org.quartz.Job;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.PersistJobDataAfterExecution;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.simpl.CascadingClassLoadHelper;

/** Jobs that report to their {@link Cluster}, and short ways to build them and their triggers. */
public final class Jobs {
    static final Duration HOUR = Duration.ofHours(1);

    private Jobs() {}

    public static class Plain implements Job {
        @Override
        public void execute(JobExecutionContext context) throws JobExecutionException {
            Cluster.of(context).run(context);
        }
    }

    @DisallowConcurrentExecution
    public interface OneAtATime {}

    /** Has its annotation from an interface of its superclass. */
    public static class Exclusive extends Base {}

    public static class Base extends Plain implements OneAtATime {}

    @PersistJobDataAfterExecution
    @DisallowConcurrentExecution
    public static class Stateful extends Plain {}

    /** A node with {@link Lacking} cannot load it. */
    public static class Elsewhere extends Plain {}

    /** Pretends that classes named Elsewhere are not deployed. */
    public static class Lacking extends CascadingClassLoadHelper {
        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (name.endsWith("Elsewhere")) {
                throw new ClassNotFoundException(name);
            }
            return super.loadClass(name);
        }
    }

    public static class Interruptible extends Plain implements InterruptableJob {
        final CountDownLatch interrupted = new CountDownLatch(1);

        @Override
        public void interrupt() {
            interrupted.countDown();
        }
    }

    static JobDetail job(String name) {
        return job(name, Plain.class);
    }

    static JobDetail job(String name, Class<? extends Job> type) {
        return newJob(type).withIdentity(name).build();
    }

    static JobDetail durable(String name, Class<? extends Job> type) {
        return newJob(type).withIdentity(name).storeDurably().build();
    }

    static TriggerBuilder<Trigger> trigger(String name) {
        return newTrigger().withIdentity(name);
    }

    static Trigger now(String name) {
        return trigger(name).build();
    }

    static Trigger later(String name) {
        return trigger(name).startAt(in(HOUR)).build();
    }

    /** Fires now, and next in an hour. */
    static Trigger hourly(String name) {
        return trigger(name)
                .withSchedule(SimpleScheduleBuilder.repeatHourlyForever())
                .build();
    }

    static Date in(Duration duration) {
        return Date.from(Instant.now().plus(duration));
    }

    static Date ago(Duration duration) {
        return in(duration.negated());
    }

    static Date date(String instant) {
        return Date.from(Instant.parse(instant));
    }

    static Date plus(Date date, Duration duration) {
        return Date.from(date.toInstant().plus(duration));
    }
}
