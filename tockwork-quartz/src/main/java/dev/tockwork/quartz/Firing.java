package dev.tockwork.quartz;

import java.util.Date;
import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.JobDetail;
import org.quartz.Scheduler;
import org.quartz.Trigger.CompletedExecutionInstruction;
import org.quartz.spi.OperableTrigger;
import org.quartz.spi.TriggerFiredBundle;

/** A firing that has been admitted, on its way through a run. */
final class Firing {
    final Ticket ticket;
    /** The trigger as it was. Null if the firing was owed, and moved no trigger. */
    final @Nullable StoredTrigger before;
    /** The job and the trigger as they were fired. */
    final Ticket.Owed stored;

    final JobDetail job;
    final OperableTrigger trigger;
    final @Nullable Calendar calendar;
    final @Nullable Misfire misfire;

    /** The trigger's entry as the admission left it. */
    volatile Entries.@Nullable Written entry;

    /** Whether a worker has taken it up, after which only recovery may repeat it. */
    volatile boolean begun;

    volatile CompletedExecutionInstruction instruction;
    /** The job with the data that the run has left, if that is to be kept. */
    volatile @Nullable StoredJob changed;

    Firing(
            Ticket ticket,
            @Nullable StoredTrigger before,
            Ticket.Owed stored,
            JobDetail job,
            OperableTrigger trigger,
            @Nullable Calendar calendar,
            @Nullable Misfire misfire) {
        this.ticket = ticket;
        this.before = before;
        this.stored = stored;
        this.job = job;
        this.trigger = trigger;
        this.calendar = calendar;
        this.misfire = misfire;
        // This stands if a listener or the job factory throws, and Quartz's shell gives no instruction.
        instruction = stored.trigger().next() == null
                ? CompletedExecutionInstruction.DELETE_TRIGGER
                : CompletedExecutionInstruction.NOOP;
    }

    /** For a run that starts now. */
    @SuppressWarnings("JavaUtilDate")
    TriggerFiredBundle bundle() {
        return new TriggerFiredBundle(
                job,
                trigger,
                calendar,
                trigger.getKey().getGroup().equals(Scheduler.DEFAULT_RECOVERY_GROUP),
                new Date(),
                trigger.getPreviousFireTime(),
                Codec.date(stored.previous()),
                trigger.getNextFireTime());
    }
}
