package dev.tockwork.quartz;

import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.core.QuartzScheduler;
import org.quartz.impl.StdScheduler;
import org.quartz.spi.ClassLoadHelper;
import org.quartz.spi.JobStore;
import org.quartz.spi.SchedulerPlugin;

/** The last plugin. It starts the engine where Quartz would start its scheduler thread: after all other plugins. */
record Starter(JobStore store) implements SchedulerPlugin {
    /** Carries a failure to start through methods that declare none. */
    static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Failure(RuntimeException cause) {
            super("Tockwork could not start: " + cause.getMessage(), cause);
        }
    }

    /** Quartz's own scheduler, which reports such a failure as callers expect. */
    static Scheduler facade(QuartzScheduler scheduler) {
        return new StdScheduler(scheduler) {
            @Override
            public void start() throws SchedulerException {
                try {
                    super.start();
                } catch (Failure e) {
                    throw new SchedulerException(e.getMessage(), e.getCause());
                }
            }
        };
    }

    @Override
    public void initialize(String name, Scheduler scheduler, ClassLoadHelper helper) {}

    @Override
    public void start() {
        store.schedulerResumed();
    }

    @Override
    public void shutdown() {}
}
