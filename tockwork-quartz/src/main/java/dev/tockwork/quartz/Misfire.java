package dev.tockwork.quartz;

import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.Trigger;
import org.quartz.spi.OperableTrigger;
import org.quartz.spi.SchedulerSignaler;

/**
 * A misfire that listeners are yet to hear of.
 *
 * @param missed the trigger as it was
 * @param finalized the trigger as it is, if it will fire no more
 */
record Misfire(Trigger missed, @Nullable Trigger finalized) {
    /** Applies the trigger's misfire instruction to it. */
    static Misfire handle(OperableTrigger trigger, @Nullable Calendar calendar) {
        Trigger missed = (Trigger) trigger.clone();
        trigger.updateAfterMisfire(calendar);
        return new Misfire(missed, trigger.getNextFireTime() == null ? trigger : null);
    }

    void announce(SchedulerSignaler signaler) {
        signaler.notifyTriggerListenersMisfired(missed);
        if (finalized != null) {
            signaler.notifySchedulerListenersFinalized(finalized);
        }
    }
}
