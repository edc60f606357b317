package dev.tockwork.faults;

import static org.awaitility.Awaitility.await;

import dev.tockwork.checker.Evidence;
import dev.tockwork.checker.Fault;
import dev.tockwork.checker.Trace;
import dev.tockwork.testing.ChildJvm;
import dev.tockwork.testing.Postgres;
import dev.tockwork.testing.Proxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;

/** Three nodes and a producer on a PostgreSQL of their own. Journals and logs stay in target/fault-runs. */
final class Cluster implements AutoCloseable {
    static final long SEED = Long.getLong("faults.seed", 1);
    private static final int NODES = 3;

    final Postgres postgres = Postgres.start();
    final Producer producer;

    private final String url = postgres.newDatabase();
    private final Rows rows = new Rows(url);
    private final Path directory;
    private final NodeMain.Engine engine;
    private final List<Node> everyNode = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();
    private final List<Fault> faults = new ArrayList<>();
    private final long readyAt;

    Cluster(String scenario, NodeMain.Engine engine) throws IOException, SQLException {
        this.engine = engine;
        Path parent = Files.createDirectories(Path.of("target", "fault-runs"));
        directory = Files.createTempDirectory(parent, scenario + "-seed" + SEED + "-");
        rows.createEffectsTable();
        for (int i = 0; i < NODES; i++) {
            launch();
        }
        awaitReady();
        readyAt = Journal.now();
        producer = new Producer(url, Proxy.to(postgres), new Random(SEED));
    }

    /** A wait that only a stuck cluster runs out of, however loaded the machine is. */
    static ConditionFactory awaiting(String what) {
        return await(what)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollInterval(Duration.ofMillis(100))
                .atMost(Duration.ofSeconds(90));
    }

    /** The nodes that have not been replaced. */
    List<Node> nodes() {
        return List.copyOf(nodes);
    }

    List<Node> nodesBut(Node one) {
        return nodes.stream().filter(node -> !node.equals(one)).toList();
    }

    void awaitReady() {
        nodes.forEach(node -> node.jvm().awaitLine(NodeMain.READY));
    }

    /** Starts a node in place of one that has ended. */
    void replace(Node ended) {
        nodes.remove(ended);
        launch();
    }

    /** Notes a fault that ends now. Its node is null if it struck them all. */
    void note(Fault.Type type, String node, long from) {
        faults.add(new Fault(type, node, from, Journal.now()));
    }

    List<Trace> runs() {
        return everyNode.stream()
                .flatMap(node -> node.journal().read().stream())
                .toList();
    }

    List<Evidence.Leftover> storedJobs() throws SQLException {
        return rows.jobs();
    }

    /** Stops the producer, lets the nodes catch up, shuts them down and gathers the evidence. */
    Evidence finish() throws IOException, SQLException {
        List<Evidence.Offer> offers = producer.stop();
        long calmAt = Journal.now();
        awaitReady();
        try {
            awaiting("the backlog to drain").until(() -> rows.jobs().stream().noneMatch(job -> job.isOverdue(calmAt)));
        } catch (ConditionTimeoutException stuck) {
            // The checker says which jobs are left.
        }
        nodes.forEach(node -> node.jvm().terminate());
        nodes.forEach(node -> node.jvm().awaitExit());
        Evidence evidence =
                new Evidence(offers, runs(), faults, rows.effects(), rows.history(), rows.jobs(), readyAt, calmAt);
        Journal.JSON.writeValue(directory.resolve("evidence.json").toFile(), evidence);
        System.out.printf(
                "%s: %d jobs offered, %d runs, %d faults%n",
                directory, offers.size(), evidence.runs().size(), faults.size());
        return evidence;
    }

    @Override
    public void close() throws IOException {
        try (postgres;
                producer) {
            for (Node node : everyNode) {
                node.jvm().close();
                node.network().close();
                Files.write(directory.resolve(node.name() + ".log"), node.jvm().output());
            }
            Files.copy(postgres.log(), directory.resolve("postgres.log"));
        }
    }

    private void launch() {
        String name = "node" + (everyNode.size() + 1);
        Proxy network = Proxy.to(postgres);
        ChildJvm jvm = ChildJvm.start(NodeMain.class, name, directory.toString(), network.url(url), engine.name());
        Node node = new Node(name, jvm, network, new Journal(directory, name));
        everyNode.add(node);
        nodes.add(node);
    }
}
