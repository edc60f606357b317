package dev.tockwork.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Signals and waits that the JDK lacks. */
final class Os {
    /** Generous, so that only a real hang fails a test on a loaded machine. */
    static final Duration PATIENCE = Duration.ofSeconds(90);

    private Os() {}

    static void signal(String name, long pid) {
        try {
            // The shell's built-in, because slim images have no kill program.
            Process kill = new ProcessBuilder("sh", "-c", "kill -s " + name + " " + pid).start();
            if (kill.onExit().join().exitValue() != 0) {
                throw new IllegalStateException("Could not send SIG" + name + " to process " + pid);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void await(String what, BooleanSupplier happened) {
        long start = System.nanoTime();
        while (!happened.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new IllegalStateException("Gave up waiting for " + what);
            }
            try {
                Thread.sleep(10);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException("Interrupted while waiting for " + what, e);
            }
        }
    }
}
