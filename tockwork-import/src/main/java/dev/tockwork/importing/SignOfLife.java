package dev.tockwork.importing;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * A recent trace of an old node.
 *
 * @param what says what the node did, to be followed by a time
 * @param patience how long a live node may take to leave the next
 */
record SignOfLife(String what, Instant at, Duration patience) {
    private static final Duration LONGEST_WATCH = Duration.ofMinutes(1);
    private static final long PAUSE_MILLIS = 250;

    /** The signs that have not run out. */
    static List<SignOfLife> read(Source source, Connection old) throws SQLException {
        Instant now = Instant.now();
        return source.signsOfLife(old).stream()
                .filter(sign -> sign.left(now).compareTo(Duration.ZERO) > 0)
                .toList();
    }

    /**
     * A node that has just stopped looks like a live one, so this waits for its traces to run out. Returns those that were
     * renewed meanwhile, or would take too long.
     */
    static List<SignOfLife> watch(Source source, Connection old, Consumer<Import.Progress> progress)
            throws SQLException, InterruptedException {
        List<SignOfLife> first = read(source, old);
        Instant start = Instant.now();
        Duration wait = first.stream()
                .map(sign -> sign.left(start))
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
        if (wait.compareTo(LONGEST_WATCH) > 0) {
            return first;
        }
        List<SignOfLife> signs = first;
        while (!signs.isEmpty() && first.containsAll(signs)) {
            long waited = Math.min(Duration.between(start, Instant.now()).toSeconds(), wait.toSeconds());
            progress.accept(new Import.Progress("Watching for old nodes", waited, wait.toSeconds()));
            Thread.sleep(PAUSE_MILLIS);
            signs = read(source, old);
        }
        return signs;
    }

    private Duration left(Instant now) {
        return Duration.between(now, at.plus(patience));
    }

    @Override
    public String toString() {
        return what + " at " + at;
    }
}
