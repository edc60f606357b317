package dev.tockwork.micrometer;

import dev.tockwork.NodeStatus;
import dev.tockwork.Tockwork;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/** A node's view of itself, which needs no database. */
final class NodeGauges {
    private final MeterRegistry registry;
    private final Tockwork tockwork;
    private final List<Gauge> gauges = new ArrayList<>();

    NodeGauges(MeterRegistry registry, Tockwork tockwork) {
        this.registry = registry;
        this.tockwork = tockwork;
        add("tockwork.node.running", "Handlers that are running on this node", NodeStatus::running);
        add("tockwork.node.hung", "Handlers that ignored their cancellation and have not returned", NodeStatus::hung);
        add(
                "tockwork.node.stalled",
                "1 if the node is started but cannot renew its lease, and so starts no jobs",
                status -> status.started() && !status.renewing() ? 1 : 0);
    }

    private void add(String name, String description, ToIntFunction<NodeStatus> value) {
        gauges.add(Gauge.builder(name, () -> value.applyAsInt(tockwork.status()))
                .description(description)
                .register(registry));
    }

    void remove() {
        gauges.forEach(registry::remove);
    }
}
