package dev.tockwork.bench.harness;

import dev.tockwork.bench.contestants.Contestant;
import dev.tockwork.bench.contestants.Contestants;
import dev.tockwork.bench.contestants.Payload;
import dev.tockwork.bench.contestants.Setup;
import dev.tockwork.bench.contestants.Tuning;
import java.util.function.Consumer;

/**
 * One scheduler's turn in one round of a scenario, on a database of its own.
 *
 * @param size how many jobs or schedules
 * @param seconds how long a timed observation lasts
 */
public record Trial(String scenario, String scheduler, int round, int size, int seconds, String url) {
    public Trial on(String otherUrl) {
        return new Trial(scenario, scheduler, round, size, seconds, otherUrl);
    }

    public Trial sized(int otherSize) {
        return new Trial(scenario, scheduler, round, otherSize, seconds, url);
    }

    public Contestant open(Tuning tuning, int types, Consumer<Payload> handler) throws Exception {
        return Contestants.open(scheduler, new Setup(url, tuning, types, handler));
    }

    /** Opens the scheduler only to enqueue. */
    public Contestant openClient(int types) throws Exception {
        return open(Tuning.THROUGHPUT, types, Trial::unexpected);
    }

    /** The handler where no job should run. It ends the process, since a scheduler would swallow an exception. */
    public static void unexpected(Payload payload) {
        System.err.println("Job " + payload.id() + " ran where none should");
        System.exit(1);
    }
}
