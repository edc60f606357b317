package dev.tockwork.quartz;

import dev.tockwork.Outcome;
import dev.tockwork.spi.Stages;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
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
import org.quartz.spi.SchedulerSignaler;
import org.quartz.spi.ThreadPool;
import org.quartz.spi.TriggerFiredBundle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs firings in Quartz's own shell, on the threads of the application's Quartz thread pool. */
final class Workers {
    private static final Logger LOG = LoggerFactory.getLogger(Workers.class);
    private static final Outcome HAND_BACK = Outcome.snooze(Duration.ZERO);
    private static final long FULL_POOL_MILLIS = 100;
    private static final ThreadLocal<Task> CURRENT = new ThreadLocal<>();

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

    CompletionStage<Outcome> run(Firing firing) {
        Task task = new Task(firing);
        try {
            // Only an executor that others share refuses.
            while (accepting()) {
                if (pool.runInThread(task)) {
                    return task;
                }
                Thread.sleep(FULL_POOL_MILLIS);
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
        return Stages.of(HAND_BACK);
    }

    /** Takes what the shell on this thread asks of the store. */
    void completed(CompletedExecutionInstruction instruction) {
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

    /** Completes only when the job has returned, so that its exclusion is held until then. */
    private final class Task extends CompletableFuture<Outcome> implements Runnable {
        private final Firing firing;
        private @Nullable Thread thread;
        private volatile @Nullable Shell shell;
        private @Nullable Throwable failure;
        private boolean executed;

        Task(Firing firing) {
            this.firing = firing;
        }

        @Override
        public void run() {
            synchronized (this) {
                if (isDone() || !enter()) {
                    complete(HAND_BACK);
                    return;
                }
                thread = Thread.currentThread();
                firing.begun = true;
            }
            CURRENT.set(this);
            try {
                execute();
            } catch (Throwable e) {
                LOG.error("Job {} could not be run", firing.job.getKey(), e);
                failure = e;
            } finally {
                CURRENT.remove();
                synchronized (this) {
                    thread = null;
                }
                Thread.interrupted();
                leave();
            }
            if (failure == null) {
                complete(Outcome.done());
            } else {
                completeExceptionally(failure);
            }
        }

        private void execute() throws SchedulerException {
            if (firing.misfire != null) {
                firing.misfire.announce(scheduler.getSchedulerSignaler());
            }
            Shell made = new Shell(facade, firing.bundle());
            made.initialize(scheduler);
            shell = made;
            try {
                made.run();
            } finally {
                if (!executed) {
                    // A listener that throws keeps Quartz's own from taking the job off the list of running ones.
                    scheduler.getInternalJobListeners().forEach(own -> own.jobWasExecuted(made.context(), null));
                }
            }
            if (Classes.traits(firing.job.getJobClass()).persistsData()
                    && firing.job.getJobDataMap().isDirty()) {
                try {
                    StoredJob changed = codec.write(firing.job);
                    // One that is too large must fail here, and not in the transaction.
                    Json.write(changed);
                    firing.changed = changed;
                } catch (JobPersistenceException e) {
                    scheduler.notifySchedulerListenersError("The job's data was not saved", e);
                    failure = e;
                }
            }
        }

        /** The engine wants the run to stop: an operator has cancelled it, or this node is losing it. */
        @Override
        public synchronized boolean cancel(boolean mayInterrupt) {
            if (!firing.begun) {
                complete(HAND_BACK);
            } else if (thread != null) {
                thread.interrupt();
                Shell made = shell;
                if (made != null && made.context().getJobInstance() instanceof InterruptableJob job) {
                    new Thread(() -> interrupt(job), "tockwork-quartz-interrupt").start();
                }
            }
            return false;
        }

        private void interrupt(InterruptableJob job) {
            try {
                job.interrupt();
            } catch (UnableToInterruptJobException e) {
                LOG.warn("Job {} could not be interrupted", firing.job.getKey(), e);
            }
        }
    }

    private static final class Shell extends JobRunShell {
        Shell(Scheduler scheduler, TriggerFiredBundle bundle) {
            super(scheduler, bundle);
        }

        JobExecutionContext context() {
            return jec;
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
            CURRENT.get().executed = false;
        }

        @Override
        public void jobWasExecuted(JobExecutionContext context, @Nullable JobExecutionException failure) {
            Task task = CURRENT.get();
            task.executed = true;
            task.failure = failure;
        }
    }
}
