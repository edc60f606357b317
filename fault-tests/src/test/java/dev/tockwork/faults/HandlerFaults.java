package dev.tockwork.faults;

import static dev.tockwork.faults.Cluster.awaiting;
import static dev.tockwork.faults.Gate.Command.HOLD_KINDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.checker.Fault;
import dev.tockwork.checker.Kind;
import dev.tockwork.checker.Trace;
import dev.tockwork.faults.NodeMain.Slot;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Faults that a job's own handler commits: see {@link Misbehaviour}. */
final class HandlerFaults {
    private HandlerFaults() {}

    /** For longer than a lease, which the node must keep while it goes on with the jobs that need no connection. */
    static void exhaustPool(Cluster cluster, Slot slot) throws InterruptedException {
        Hostages hostages = Hostages.take(cluster, slot);
        Node node = hostages.node();
        node.tell(HOLD_KINDS, List.of(Kind.GREEDY));
        long from = Clock.now();
        String name = cluster.producer.offer(Kind.GREEDY, slot);
        awaitRun(node, name);
        Thread.sleep(DatabaseFaults.LONG_MILLIS);
        NodeFaults.awaitWork(node, Clock.now());
        cluster.note(Fault.Type.POOL_EXHAUSTED, node, from);
        hostages.release();
        node.jvm().awaitLine(Misbehaviour.EXHAUSTED + name);
    }

    static void hang(Cluster cluster, Slot slot) {
        failOnce(cluster, slot, Kind.HANGING, Fault.Type.HANG, "is hung");
    }

    static void runOutOfMemory(Cluster cluster, Slot slot) {
        failOnce(cluster, slot, Kind.GLUTTON, Fault.Type.OUT_OF_MEMORY, "OutOfMemoryError");
    }

    /** The job goes from node to node, each of which is replaced, until it is parked. */
    static void halt(Cluster cluster) {
        cluster.awaitReady();
        cluster.nodes().forEach(node -> Hostages.hold(cluster, node, List.of(Kind.PLAIN)));
        String name = cluster.producer.offer(Kind.HALTING, null);
        awaiting("the halting job to be parked").atMost(Duration.ofMinutes(5)).until(() -> {
            boolean parked = cluster.database.rows().jobsOf(Kind.HALTING).stream()
                    .anyMatch(job -> job.name().equals(name) && job.failed());
            cluster.nodes().stream()
                    .filter(node -> !node.jvm().isAlive())
                    .forEach(node -> replaceHalted(cluster, node));
            return parked;
        });
        cluster.nodes().forEach(node -> node.tell(Gate.Command.RELEASE));
    }

    private static void replaceHalted(Cluster cluster, Node node) {
        assertThat(node.jvm().awaitExit()).isEqualTo(Misbehaviour.HALT_STATUS);
        Trace culprit = node.journal().read().stream()
                .filter(run -> run.kind() == Kind.HALTING)
                .findFirst()
                .orElseThrow();
        cluster.note(Fault.Type.HALT, node, culprit.startedAt());
        cluster.launch(node.slot());
    }

    private static void failOnce(Cluster cluster, Slot slot, Kind kind, Fault.Type type, String logged) {
        Hostages hostages = Hostages.take(cluster, slot);
        Node node = hostages.node();
        long from = Clock.now();
        String name = cluster.producer.offer(kind, slot);
        awaitRun(node, name);
        if (kind == Kind.HANGING) {
            // They would hold up the schedules for all the time that it takes to give the handler up.
            hostages.release();
        }
        Trace done = awaiting(name + " to be done")
                .until(
                        () -> node.journal().read().stream()
                                .filter(run -> run.name().equals(name) && run.end() == Trace.End.DONE)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        cluster.note(type, node, from);
        hostages.release();
        // If the node lost its lease instead, the job has not failed.
        if (done.attempt() > 1) {
            awaiting("the log to say " + logged)
                    .until(() -> node.log().stream()
                            .anyMatch(line -> line.at() >= from && line.text().contains(logged)));
        }
    }

    private static void awaitRun(Node node, String name) {
        awaiting("a run of " + name)
                .until(() -> node.journal().read().stream()
                        .anyMatch(run -> run.name().equals(name)));
    }
}
