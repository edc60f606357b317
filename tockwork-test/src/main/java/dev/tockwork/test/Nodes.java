package dev.tockwork.test;

import dev.tockwork.spi.Platform;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A kit's started nodes, each with a platform on the one loop. */
final class Nodes {
    final Loop loop;
    private final VirtualTime time;
    private final List<VirtualPlatform> started = new CopyOnWriteArrayList<>();
    private @Nullable Runnable cleanUp;

    Nodes(VirtualTime time) {
        this.time = time;
        // Whoever is in a node's close() cannot advance time, and the shutdown grace has to pass.
        loop = new Loop(time, () -> started.stream().anyMatch(platform -> platform.stopping));
        loop.start();
    }

    Platform newPlatform() {
        return new VirtualPlatform();
    }

    /** Runs the action for each node, on the loop. */
    void tell(Consumer<Platform.Controls> action) {
        started.forEach(platform -> platform.tell(action));
    }

    /** A node that someone else closes later still needs the loop and the database for that. */
    synchronized void closeAfterTheLast(Runnable last) {
        cleanUp = last;
        closeIfUnused();
    }

    private synchronized void closeIfUnused() {
        if (cleanUp != null && started.isEmpty()) {
            loop.stop();
            cleanUp.run();
            cleanUp = null;
        }
    }

    private final class VirtualPlatform implements Platform {
        private volatile @Nullable Controls controls;
        private volatile boolean closed;
        private boolean stopping;

        @Override
        public void drive(Controls node) {
            controls = node;
            started.add(this);
            tell(Controls::hold);
        }

        void tell(Consumer<Controls> action) {
            Controls node = controls;
            if (node != null) {
                loop().execute(() -> action.accept(node));
            }
        }

        @Override
        public long nanoTime() {
            return time.nanos();
        }

        @Override
        public double jitter() {
            return 0;
        }

        @Override
        public Executor loop() {
            return task -> loop.execute(() -> runIfOpen(task));
        }

        @Override
        public Runnable schedule(long delayNanos, Runnable task) {
            return loop.schedule(delayNanos, () -> runIfOpen(task));
        }

        private void runIfOpen(Runnable task) {
            if (closed) {
                return;
            }
            task.run();
            Controls node = controls;
            if (!stopping && node != null && node.stopping()) {
                stopping = true;
                loop.recallAll();
            }
        }

        @Override
        public Executor workers() {
            return loop::executeOnWorker;
        }

        @Override
        public void close() {
            closed = true;
            started.remove(this);
            closeIfUnused();
        }
    }
}
