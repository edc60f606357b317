package dev.tockwork.faults;

import static dev.tockwork.faults.Cluster.awaiting;
import static dev.tockwork.faults.Gate.Command.DEAFEN;
import static dev.tockwork.faults.Gate.Command.HOLD_KINDS;
import static dev.tockwork.faults.Gate.Command.HOLD_NAMES;
import static dev.tockwork.faults.Gate.Command.RELEASE;

import dev.tockwork.checker.Fault;
import dev.tockwork.checker.Kind;
import dev.tockwork.checker.Trace;
import dev.tockwork.testing.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Injects faults into a cluster, each at a moment when work is known to be in progress. */
final class Driver {
    /** Each fault on a process finds a run of every one of these in progress, and a firing too. */
    static final List<Kind> HOSTAGES = List.of(Kind.PLAIN, Kind.TRANSACTIONAL, Kind.AT_MOST_ONCE, Kind.EXCLUSIVE);

    private static final List<Kind> SCHEDULES =
            Stream.of(Kind.values()).filter(Kind::isSchedule).toList();

    private final Cluster cluster;
    private final Random random = new Random(Cluster.SEED);
    private int crashes;

    private record Victim(Node node, List<Trace> hostages) {}

    private interface Step {
        void run() throws InterruptedException;
    }

    Driver(Cluster cluster) {
        this.cluster = cluster;
    }

    /** One fault of each kind in a seeded order. The next may come while the cluster still recovers from the last. */
    void round() throws InterruptedException {
        List<Step> steps = new ArrayList<>(
                List.of(this::kill, this::freeze, this::partition, this::crashDatabase, this::loseReplies));
        Collections.shuffle(steps, random);
        for (Step step : steps) {
            Thread.sleep(random.nextInt(1500));
            step.run();
        }
    }

    void kill() {
        Node node = takeHostages().node();
        long from = Journal.now();
        node.jvm().kill();
        cluster.note(Fault.Type.KILL, node.name(), from);
        cluster.replace(node);
    }

    /** Thaws the node while others are running its jobs, so that its outcomes arrive from a former owner. */
    void freeze() {
        Victim victim = takeHostages();
        Node node = victim.node();
        List<Node> others = cluster.nodesBut(node);
        List<String> contested = victim.hostages().stream()
                .filter(run -> run.kind() == Kind.PLAIN || run.kind() == Kind.TRANSACTIONAL)
                .map(Trace::name)
                .toList();
        others.forEach(other -> other.tell(HOLD_NAMES, contested));
        node.tell(DEAFEN);
        long from = Journal.now();
        node.jvm().freeze();
        awaiting("other nodes to take over " + contested)
                .until(() -> others.stream()
                        .flatMap(other -> other.heldSince(from).stream())
                        .anyMatch(run -> contested.contains(run.name())));
        node.tell(RELEASE);
        node.jvm().thaw();
        cluster.note(Fault.Type.FREEZE, node.name(), from);
        long thawedAt = Journal.now();
        awaiting("the thawed node to work again")
                .until(() -> node.runsSince(thawedAt).size() >= 10);
        others.forEach(other -> other.tell(RELEASE));
    }

    /** The node must stop its handlers by its own clock, before the others run their jobs. */
    void partition() {
        Victim victim = takeHostages();
        Node node = victim.node();
        List<String> names = victim.hostages().stream().map(Trace::name).toList();
        long from = Journal.now();
        node.network().blackhole();
        awaiting("other nodes to take over " + names)
                .until(() -> cluster.nodesBut(node).stream()
                        .flatMap(other -> other.runsSince(from).stream())
                        .anyMatch(run -> names.contains(run.name())));
        node.network().heal();
        cluster.note(Fault.Type.PARTITION, node.name(), from);
        node.tell(RELEASE);
    }

    /** Outages take turns to be longer than the lease, and a blip. */
    void crashDatabase() throws InterruptedException {
        cluster.awaitReady(); // A node that has no database as it starts gives up, by design.
        Node node = takeHostages().node();
        long from = Journal.now();
        cluster.postgres.crash();
        Thread.sleep(random.nextInt(500) + (crashes++ % 2 == 0 ? 6000 : 0));
        cluster.postgres.restart();
        cluster.note(Fault.Type.DATABASE_CRASH, null, from);
        node.tell(RELEASE);
    }

    /** Loses the reply to one commit of each kind, on whichever node makes it first. */
    void loseReplies() {
        cluster.awaitReady();
        for (Commit commit : Commit.values()) {
            long from = Journal.now();
            Stream<Proxy> networks = commit == Commit.ENQUEUE
                    ? Stream.of(cluster.producer.network)
                    : cluster.nodes().stream().map(Node::network);
            List<CompletableFuture<List<String>>> traps = networks.map(
                            network -> network.loseCommitReply(commit::matches))
                    .toList();
            awaiting("a commit of kind " + commit).until(() -> traps.stream().anyMatch(CompletableFuture::isDone));
            traps.forEach(trap -> trap.cancel(false));
            cluster.note(Fault.Type.LOST_REPLY, null, from);
        }
    }

    /** Sends SIGTERM, and lets the runs in progress either finish or outlast the grace period. */
    void terminate(boolean runsFinish) {
        Node node = takeHostages().node();
        long from = Journal.now();
        node.jvm().terminate();
        if (runsFinish) {
            node.jvm().awaitLine(NodeMain.CLOSING);
            node.tell(RELEASE);
        }
        node.jvm().awaitExit();
        cluster.note(Fault.Type.TERMINATE, node.name(), from);
        cluster.replace(node);
    }

    /** Picks the node that runs a schedule's next firing, and waits until it holds the other hostages as well. */
    private Victim takeHostages() {
        List<Kind> schedule = List.of(SCHEDULES.get(random.nextInt(SCHEDULES.size())));
        long since = Journal.now();
        cluster.nodes().forEach(node -> node.tell(HOLD_KINDS, schedule));
        Node node = awaiting("a firing of " + schedule)
                .until(
                        () -> cluster.nodes().stream()
                                .filter(candidate -> !candidate.heldSince(since).isEmpty())
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        cluster.nodesBut(node).forEach(other -> other.tell(RELEASE));
        node.tell(HOLD_KINDS, HOSTAGES);
        List<Trace> hostages = awaiting(node.name() + " to run each of " + HOSTAGES)
                .until(() -> node.heldSince(since), held -> held.size() > HOSTAGES.size());
        return new Victim(node, hostages);
    }
}
