package dev.tockwork.importing;

import java.sql.Connection;
import java.util.Map;
import org.quartz.SchedulerException;
import org.quartz.Trigger.TriggerState;
import org.quartz.spi.JobStore;
import org.quartz.spi.OperableTrigger;

/** Where Quartz's objects are written. tockwork-quartz provides it. */
public interface QuartzTarget {
    JobStore store();

    /** Stores new triggers in these states, with the fire times that they have. */
    void restore(Map<OperableTrigger, TriggerState> triggers) throws SchedulerException;

    /** Makes one that works in the transaction of a connection. Its store is shut down afterwards. */
    interface Opener {
        QuartzTarget open(Connection connection) throws SchedulerException;
    }
}
