package dev.tockwork.quartz;

import dev.tockwork.Outcome;
import dev.tockwork.Run;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.quartz.InterruptableJob;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.JobPersistenceException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger.CompletedExecutionInstruction;
import org.quartz.UnableToInterruptJobException;
import org.quartz.core.JobRunShell;
import org.quartz.core.QuartzScheduler;
import org.quartz.listeners.JobListenerSupport;
import org.quartz.simpl.SimpleThreadPool;
import org.quartz.spi.SchedulerSignaler;
import org.quartz.spi.ThreadPool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs firings in Quartz's own shell, on the threads of the application's Quartz thread pool. */
final class Workers {
    private static final Logger LOG = LoggerFactory.getLogger(Workers.class);
    private static final Logger SHELL_LOG = LoggerFactory.getLogger(JobRunShell.class);
    private static final Outcome HAND_BACK = Outcome.snooze(Duration.ZERO);
    private static final long FULL_POOL_MILLIS = 100;
    private static final ScopedValue<Shell> CURRENT = ScopedValue.newInstance();

    private final QuartzScheduler scheduler;
    private final Scheduler facade;
    private final ThreadPool pool;
    private final Codec codec;

    private final ExecutorService announcer = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> new Thread(task, "tockwork-quartz-notices"));

    private boolean accepting;
    private int running;

    Workers(QuartzScheduler scheduler, Scheduler facade, ThreadPool pool, Codec codec) {
        this.scheduler = scheduler;
        this.facade = facade;
        this.pool = pool;
        this.codec = codec;
        scheduler.addInternalJobListener(new FailureListener());
    }

    String instance() {
        return scheduler.getSchedulerInstanceId();
    }

    /** Once this is off no run begins, so the pool's shutdown waits for all that there are. */
    synchronized void accept(boolean accept) {
        accepting = accept;
    }

    synchronized boolean accepting() {
        return accepting;
    }

    synchronized boolean idle() {
        return running == 0;
    }

    synchronized void awaitIdle() throws InterruptedException {
        while (running > 0) {
            wait();
        }
    }

    /** Calls listeners away from the engine's threads and transactions. */
    void announce(Consumer<SchedulerSignaler> notice) {
        announcer.execute(() -> notice.accept(scheduler.getSchedulerSignaler()));
    }

    /** Any pool but Quartz's own may do something around each task, such as clearing the thread's context. */
    boolean separatesJobs() {
        return pool.getClass() != SimpleThreadPool.class;
    }

    /** Moves one of the engine's workers to the pool. */
    void host(Runnable worker) {
        try {
            // Only an executor that others share refuses.
            while (accepting()) {
                if (pool.runInThread(worker)) {
                    return;
                }
                Thread.sleep(FULL_POOL_MILLIS);
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
        worker.run();
    }

    /** Throws what the job or its factory threw, for the history. */
    Outcome run(Firing firing, Run run) throws SchedulerException {
        if (!enter()) {
            return HAND_BACK;
        }
        try {
            firing.begun = true;
            if (firing.misfire != null) {
                firing.misfire.announce(scheduler.getSchedulerSignaler());
            }
            Shell shell = new Shell(facade, firing);
            shell.initialize(scheduler);
            if (shell.context().getJobInstance() instanceof InterruptableJob job) {
                // An operator has cancelled the run, or this node is losing it. The engine interrupts the thread too.
                run.onCancel(() -> new Thread(() -> interrupt(job), "tockwork-quartz-interrupt").start());
            }
            execute(shell);
            if (run.isCancelled() && firing.ticket.recover()) {
                // A job that is told to stop usually just returns, with its work unfinished.
                return Outcome.giveUp("It was told to stop");
            }
            keepData(firing);
            if (shell.failure != null) {
                throw shell.failure;
            }
            return Outcome.done();
        } finally {
            leave();
        }
    }

    private void execute(Shell shell) {
        ScopedValue.where(CURRENT, shell).run(() -> {
            try {
                shell.run();
            } finally {
                if (shell.listed) {
                    // A listener that throws keeps Quartz's own from taking the job off the list of running ones.
                    scheduler.getInternalJobListeners().forEach(own -> own.jobWasExecuted(shell.context(), null));
                }
            }
        });
    }

    private void keepData(Firing firing) throws JobPersistenceException {
        if (Classes.traits(firing.job.getJobClass()).persistsData()
                && firing.job.getJobDataMap().isDirty()) {
            try {
                StoredJob changed = codec.write(firing.job);
                // One that is too large must fail here, and not in the transaction.
                Json.write(changed);
                firing.changed = changed;
            } catch (JobPersistenceException e) {
                scheduler.notifySchedulerListenersError("The job's data was not saved", e);
                throw e;
            }
        }
    }

    private static void interrupt(InterruptableJob job) {
        try {
            job.interrupt();
        } catch (UnableToInterruptJobException e) {
            LOG.warn("Job {} could not be interrupted", job.getClass().getName(), e);
        }
    }

    /** Takes what the shell on this thread asks of the store. */
    static void completed(CompletedExecutionInstruction instruction) {
        CURRENT.get().firing.instruction = instruction;
    }

    private synchronized boolean enter() {
        if (accepting) {
            running++;
        }
        return accepting;
    }

    private synchronized void leave() {
        if (--running == 0) {
            notifyAll();
        }
    }

    private static final class Shell extends JobRunShell {
        final Firing firing;
        /** Whether Quartz lists the job as running. */
        boolean listed;

        @Nullable
        JobExecutionException failure;

        Shell(Scheduler scheduler, Firing firing) {
            super(scheduler, firing.bundle());
            this.firing = firing;
        }

        JobExecutionContext context() {
            return jec;
        }

        /** Users have configured their logging under Quartz's name. */
        @Override
        protected Logger getLog() {
            return SHELL_LOG;
        }
    }

    /** Gets a job's exception into the history. Quartz calls it after all of the application's listeners. */
    private static final class FailureListener extends JobListenerSupport {
        @Override
        public String getName() {
            return FailureListener.class.getName();
        }

        @Override
        public void jobToBeExecuted(JobExecutionContext context) {
            CURRENT.get().listed = true;
        }

        @Override
        public void jobWasExecuted(JobExecutionContext context, @Nullable JobExecutionException failure) {
            Shell shell = CURRENT.get();
            shell.listed = false;
            shell.failure = failure;
        }
    }
}
