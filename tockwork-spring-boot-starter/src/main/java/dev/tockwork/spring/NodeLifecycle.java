package dev.tockwork.spring;

import dev.tockwork.Tockwork;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;

/** Runs jobs from when the application is ready until it begins to shut down. The client works before and after. */
final class NodeLifecycle implements SmartLifecycle, ApplicationListener<ApplicationReadyEvent> {
    /** That of the web server's graceful shutdown, so that the two waits overlap instead of adding up. */
    private static final int PHASE = DEFAULT_PHASE - 1024;

    private final ApplicationContext context;
    private final Tockwork tockwork;
    private final boolean autoStart;
    private boolean ready;
    private volatile boolean running;

    NodeLifecycle(ApplicationContext context, Tockwork tockwork, boolean autoStart) {
        this.context = context;
        this.tockwork = tockwork;
        this.autoStart = autoStart;
    }

    @Override
    public synchronized void onApplicationEvent(ApplicationReadyEvent event) {
        if (event.getApplicationContext().equals(context)) {
            ready = true;
            startIfDue();
        }
    }

    @Override
    public synchronized void start() {
        running = true;
        startIfDue();
    }

    private void startIfDue() {
        if (autoStart && ready && running) {
            tockwork.start();
        }
    }

    @Override
    public synchronized void stop() {
        running = false;
        tockwork.stop();
    }

    @Override
    public void stop(Runnable stopped) {
        Runnable stopping = () -> {
            try {
                stop();
            } finally {
                stopped.run();
            }
        };
        new Thread(stopping, "tockwork-shutdown").start();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
