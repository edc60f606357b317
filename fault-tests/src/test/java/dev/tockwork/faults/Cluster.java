package dev.tockwork.faults;

import static java.util.stream.Collectors.toSet;
import static org.awaitility.Awaitility.await;

import dev.tockwork.checker.Evidence;
import dev.tockwork.checker.Fault;
import dev.tockwork.checker.Kind;
import dev.tockwork.checker.LogLine;
import dev.tockwork.checker.Trace;
import dev.tockwork.faults.NodeMain.Slot;
import dev.tockwork.testing.ChildJvm;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;
import org.quartz.SchedulerException;

/** Some nodes and a producer on a database of their own. Journals and logs stay in target/fault-runs. */
final class Cluster implements AutoCloseable {
    static final long SEED = Long.getLong("faults.seed", 1);

    /** What to start. */
    record Plan(String name, Database.Setup setup, long seed, int bulkPerSecond, NodeMain.Engine engine) {
        Plan(String name, Database.Setup setup) {
            this(name, setup, SEED, 15, NodeMain.Engine.INTACT);
        }
    }

    final Path directory;
    final Database database;
    final Random random;
    final Producer producer;

    private final Plan plan;
    private final List<Node> everyNode = new ArrayList<>();
    private final Map<Slot, Node> nodes = new EnumMap<>(Slot.class);
    private final List<Fault> faults = new ArrayList<>();
    private final long readyAt;
    private List<Evidence.Leftover> stuck = List.of();

    /** The kind that only the release which new nodes run can handle. */
    Kind release = Kind.BLUE;

    Cluster(Plan plan) throws IOException, SQLException, SchedulerException {
        this.plan = plan;
        random = new Random(plan.seed);
        Path parent = Files.createDirectories(Path.of("target", "fault-runs").toAbsolutePath());
        directory = Files.createTempDirectory(parent, plan.name + "-seed" + plan.seed + "-");
        database = new Database(plan.setup, directory);
        try {
            database.rows().createEffectsTable();
            producer = new Producer(directory.getFileName().toString(), database.newRoute(false), plan);
            plan.setup.slots().forEach(this::launch);
            awaitReady();
            readyAt = Clock.now();
            producer.start();
        } catch (Throwable e) {
            dismantle();
            throw e;
        }
    }

    /** A wait that only a stuck cluster runs out of, however loaded the machine is. */
    static ConditionFactory awaiting(String what) {
        return await(what)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollInterval(Duration.ofMillis(100))
                .atMost(Duration.ofSeconds(90));
    }

    Node node(Slot slot) {
        return nodes.get(slot);
    }

    /** The nodes that have not been replaced. */
    List<Node> nodes() {
        return List.copyOf(nodes.values());
    }

    List<Node> nodesBut(Node one) {
        return nodes.values().stream().filter(node -> !node.equals(one)).toList();
    }

    void awaitReady() {
        nodes.values().forEach(node -> node.jvm().awaitLine(NodeMain.READY));
    }

    /** Waits for a node to get some work. If the others keep winning the race for it, they stand by meanwhile. */
    void steerWorkTo(Node node, String what, Callable<Boolean> done) {
        long impatientAt = Clock.now() + 1_500_000;
        List<Node> standingBy = new ArrayList<>();
        awaiting(node.name() + " to " + what).until(() -> {
            if (standingBy.isEmpty() && Clock.now() > impatientAt) {
                standingBy.addAll(nodesBut(node));
                standingBy.forEach(other -> other.tell(NodeMain.Order.STAND_BY));
            }
            return done.call();
        });
        standingBy.forEach(other -> other.tell(NodeMain.Order.RESUME));
    }

    /** Starts a node in a slot that is empty, or whose node has ended. Its clock is minutes off. */
    void launch(Slot slot) {
        String name = "node" + (everyNode.size() + 1);
        Database.Route route = database.newRoute(slot == Slot.R2DBC);
        WallClock clock = new WallClock(directory.resolve(name + ".clock"));
        clock.setOff((2 + random.nextInt(8)) * (everyNode.size() % 2 == 0 ? 1 : -1));
        List<String> options = new ArrayList<>(ChildJvm.LIGHT);
        options.addAll(List.of(
                "-Xmx96m",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                Clock.optionForChild(),
                "-Dorg.slf4j.simpleLogger.showDateTime=false",
                "-Dorg.slf4j.simpleLogger.showThreadName=false"));
        ChildJvm jvm = ChildJvm.start(
                // SQLite has no clock but that of the process which asks.
                plan.setup == Database.Setup.SQLITE ? Map.of() : clock.environment(),
                options,
                NodeMain.class,
                directory.toString(),
                name,
                slot.name(),
                route.url(),
                release.name(),
                plan.engine.name());
        Node node = new Node(name, slot, jvm, route, clock, Journal.of(directory, name));
        everyNode.add(node);
        nodes.put(slot, node);
    }

    /** Notes a fault that ends now. Its node is null if it struck them all. */
    void note(Fault.Type type, Node node, long from) {
        Fault fault = new Fault(type, node == null ? null : node.name(), from, Clock.now());
        faults.add(fault);
        try {
            Files.writeString(
                    directory.resolve("faults.log"),
                    fault + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Stops the producer, lets the nodes catch up, and shuts them down. Returns when the last job had been offered. */
    long settle() throws SQLException {
        producer.awaitEveryKindTwice();
        producer.stop();
        long calmAt = Clock.now();
        awaitReady();
        try {
            drain(calmAt);
            awaiting("every outage's end to be logged")
                    .until(() -> nodes().stream().noneMatch(Cluster::inOutage));
        } catch (ConditionTimeoutException timedOut) {
            // Read now, since shutting down could free a stuck job.
            stuck = overdue(calmAt);
        }
        // A Quartz scheduler that outlived every node with schedules would orphan them.
        Node last = node(Slot.R2DBC);
        for (List<Node> some : List.of(nodesBut(last), List.of(last))) {
            some.forEach(node -> node.jvm().terminate());
            some.forEach(node -> node.jvm().awaitExit());
        }
        return calmAt;
    }

    /** Gathers the evidence of a cluster that has settled, and saves what is not in its journals and logs. */
    Evidence evidence(long calmAt) throws IOException, SQLException {
        List<Trace> runs = new ArrayList<>();
        for (Node node : everyNode) {
            runs.addAll(node.journal().read());
            runs.addAll(Journal.ofBulk(directory, node.name()).read());
        }
        List<LogLine> log =
                everyNode.stream().flatMap(node -> node.log().stream()).toList();
        Rows rows = database.rows();
        Evidence evidence = new Evidence(
                producer.offers(),
                runs,
                faults,
                rows.effects(),
                rows.history(),
                Stream.concat(rows.jobs().stream(), stuck.stream()).distinct().toList(),
                rows.edges(),
                log,
                readyAt,
                calmAt);
        save("offers", evidence.offers());
        save("effects", evidence.effects());
        save("history", evidence.history());
        save("leftovers", evidence.leftovers());
        System.out.printf(
                "%s: %d jobs offered, %d runs, %d faults%n",
                directory, evidence.offers().size(), runs.size(), faults.size());
        return evidence;
    }

    @Override
    public void close() throws IOException, SchedulerException {
        try {
            producer.close();
        } finally {
            dismantle();
        }
    }

    /** Patience starts anew whenever a job ends, so that a long backlog is not taken for a stuck one. */
    private void drain(long calmAt) throws SQLException {
        for (List<Evidence.Leftover> left = overdue(calmAt); !left.isEmpty(); left = overdue(calmAt)) {
            Set<Long> ids = left.stream().map(Evidence.Leftover::jobId).collect(toSet());
            awaiting("the backlog to drain")
                    .pollInterval(Duration.ofMillis(300))
                    .until(() -> overdue(calmAt).stream()
                                    .filter(job -> ids.contains(job.jobId()))
                                    .count()
                            < ids.size());
        }
    }

    private List<Evidence.Leftover> overdue(long calmAt) throws SQLException {
        return database.rows().jobs().stream()
                .filter(job -> job.isOverdue(calmAt))
                .toList();
    }

    private void save(String name, List<?> rows) throws IOException {
        try (OutputStream out =
                new GZIPOutputStream(Files.newOutputStream(directory.resolve(name + ".json.gz")), 1 << 16) {
                    {
                        def.setLevel(Deflater.BEST_SPEED);
                    }
                }) {
            Rows.JSON.writeValue(out, rows);
        }
    }

    private static boolean inOutage(Node node) {
        return LogLine.leaveAnOutageOpen(node.log());
    }

    private void dismantle() throws IOException {
        try (database) {
            for (Node node : everyNode) {
                node.jvm().close();
                Files.write(directory.resolve(node.name() + ".log"), node.jvm().output());
            }
        }
    }
}
