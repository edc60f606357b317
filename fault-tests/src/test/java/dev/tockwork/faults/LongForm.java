package dev.tockwork.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.checker.Evidence;
import dev.tockwork.checker.Kind;
import dev.tockwork.checker.Trace;
import dev.tockwork.faults.Database.Setup;
import dev.tockwork.faults.NodeMain.Slot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Runs one cluster after another, several side by side, until enough faults and jobs have passed the checker. Each
 * cluster meets every fault that its database allows, and is checked on its own, which bounds time and memory. Its name
 * keeps it out of the ordinary build.
 */
class LongForm {
    private static final int FAULTS = Integer.getInteger("faults.count", 300);
    private static final long JOBS = Long.getLong("faults.jobs", 5_000_000);
    private static final int SIDE_BY_SIDE = Integer.getInteger("faults.clusters", 3);
    private static final Duration TIME_LIMIT = Duration.ofMinutes(Long.getLong("faults.minutes", 180));
    private static final int BULK_PER_SECOND = Integer.getInteger("faults.rate", 1700);
    private static final int ROUNDS = 3;
    private static final int FEWEST_FAULTS = 3;
    private static final int MOST_FAILURES = 5;

    private static final List<Setup> SETUPS = Stream.of(
                    System.getProperty("faults.setups", "postgresql,pgbouncer,mariadb,sqlite,postgresql,postgresql")
                            .split(",", -1))
            .map(name -> Setup.valueOf(name.strip().toUpperCase(Locale.ROOT)))
            .filter(Setup::isAvailable)
            .toList();

    private final long startedNanos = System.nanoTime();
    private final List<String> failures = new CopyOnWriteArrayList<>();
    private final Map<String, Long> totals = new TreeMap<>();
    private final Map<Cluster, List<Trouble>> unjudged = new ConcurrentHashMap<>();
    private int started;
    private final AtomicInteger faults = new AtomicInteger();
    private final AtomicLong jobs = new AtomicLong();

    @Test
    void promisesHoldThroughHundredsOfFaultsAndMillionsOfJobs() {
        Stream.generate(() -> CompletableFuture.runAsync(this::runClusters, task -> new Thread(task).start()))
                .limit(SIDE_BY_SIDE)
                .toList()
                .forEach(CompletableFuture::join);

        totals.forEach((what, count) -> System.out.printf(Locale.ROOT, "%,12d %s%n", count, what));
        report();
        assertThat(failures).isEmpty();
        assertThat(faults.get()).as("faults within the time limit").isGreaterThanOrEqualTo(FAULTS);
        assertThat(jobs.get()).as("jobs within the time limit").isGreaterThanOrEqualTo(JOBS);
    }

    private void runClusters() {
        for (Cluster.Plan plan = next(); plan != null; plan = next()) {
            try (Cluster cluster = new Cluster(plan)) {
                List<Trouble> suffered = new CopyOnWriteArrayList<>();
                unjudged.put(cluster, suffered);
                try {
                    torment(cluster, suffered);
                    judge(cluster, cluster.settle(), suffered);
                } finally {
                    unjudged.remove(cluster);
                }
            } catch (Exception | AssertionError e) {
                failures.add(plan + ": " + e);
                System.out.println("FAILED " + plan + ": " + e);
            }
        }
    }

    /** Every fault once, and then more rounds of the cheap ones. */
    private void torment(Cluster cluster, List<Trouble> suffered) throws Exception {
        List<Slot> slots = cluster.database.setup.slots();
        List<Trouble> round = new ArrayList<>(Trouble.possibleOn(cluster.database.setup));
        for (int rounds = 0; rounds < ROUNDS; rounds++) {
            Collections.shuffle(round, cluster.random);
            for (Trouble trouble : round) {
                if (suffered.size() >= FEWEST_FAULTS && (hasHadEnough() || cluster.producer.isSpent())) {
                    return;
                }
                trouble.strike(cluster, slots.get(cluster.random.nextInt(slots.size())));
                suffered.add(trouble);
            }
            round.removeIf(trouble -> !trouble.isCheap());
        }
    }

    /** Counts on the running clusters to pass. */
    private boolean hasHadEnough() {
        if (elapsed().compareTo(TIME_LIMIT) >= 0) {
            return true;
        }
        return faults.get() + unjudged.values().stream().mapToInt(List::size).sum() >= FAULTS
                && jobs.get()
                                + unjudged.keySet().stream()
                                        .mapToLong(cluster -> cluster.producer.accepted())
                                        .sum()
                        >= JOBS;
    }

    /** Returns null if there has been enough. */
    private synchronized Cluster.Plan next() {
        if (hasHadEnough() || failures.size() >= MOST_FAILURES) {
            return null;
        }
        Setup setup = SETUPS.get(started % SETUPS.size());
        int bulkPerSecond = switch (setup) {
            case POSTGRESQL, PGBOUNCER -> BULK_PER_SECOND;
            case MARIADB, MYSQL -> BULK_PER_SECOND * 5 / 17;
            case SQLITE -> BULK_PER_SECOND * 2 / 17;
        };
        String name = "long-" + setup.name().toLowerCase(Locale.ROOT);
        return new Cluster.Plan(name, setup, Cluster.SEED + started++, bulkPerSecond, NodeMain.Engine.INTACT);
    }

    /** One at a time, so that only one cluster's evidence is in memory. */
    private synchronized void judge(Cluster cluster, long calmAt, List<Trouble> troubles) throws Exception {
        Evidence evidence = cluster.evidence(calmAt);
        Verdict.pass(evidence, cluster.directory);

        unjudged.remove(cluster);
        // A deploy, a series of lost replies and a halting job each count as one.
        faults.addAndGet(troubles.size());
        troubles.forEach(trouble -> add("faults: " + trouble, 1));
        long accepted = cluster.producer.accepted();
        jobs.addAndGet(accepted);
        long pieces = evidence.runs().stream().map(Trace::name).distinct().count();
        add("clusters: " + cluster.database.setup, 1);
        add("jobs accepted", accepted);
        add(
                "jobs accepted, bulk ones apart",
                evidence.offers().stream()
                        .filter(offer -> offer.answer() == Evidence.Answer.ACCEPTED && offer.kind() != Kind.BULK)
                        .count());
        add(
                "jobs parked: halting, or at-most-once and struck",
                evidence.leftovers().stream().filter(Evidence.Leftover::failed).count());
        add(
                "firings",
                evidence.runs().stream()
                        .filter(run -> run.kind().isSchedule())
                        .map(Trace::name)
                        .distinct()
                        .count());
        add("runs", evidence.runs().size());
        add("runs that were retries or repeats", evidence.runs().size() - pieces);
        add("transactional effects", evidence.effects().size());
        report();
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startedNanos);
    }

    private void add(String what, long count) {
        totals.merge(what, count, Long::sum);
    }

    private synchronized void report() {
        System.out.printf(
                Locale.ROOT,
                "%,d faults and %,d jobs have passed in %d minutes. Clusters that failed: %d%n",
                faults.get(),
                jobs.get(),
                elapsed().toMinutes(),
                failures.size());
    }
}
