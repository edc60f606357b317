package dev.tockwork.engine;

import dev.tockwork.Client;
import dev.tockwork.Limits;
import dev.tockwork.NodeStatus;
import dev.tockwork.Operations;
import dev.tockwork.Tockwork;
import dev.tockwork.Transaction;
import dev.tockwork.engine.node.Binding;
import dev.tockwork.engine.node.Node;
import dev.tockwork.engine.node.Settings;
import dev.tockwork.engine.rules.Declarations;
import dev.tockwork.spi.Adapter;
import dev.tockwork.spi.Database;
import dev.tockwork.spi.NodeStore;
import dev.tockwork.spi.Platform;
import dev.tockwork.spi.Stages;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An instance: a client from the start, and a node once started. */
final class Engine<C> extends BlockingClient implements Tockwork {
    /** What the builder has gathered for the node. */
    record Blueprint<C>(
            Settings settings,
            Map<String, Binding<?, C>> bindings,
            Declarations declarations,
            Supplier<Platform> platform) {}

    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

    private final Hub hub;
    private final Database<C> database;
    private final Blueprint<C> blueprint;
    private boolean closed;

    Engine(Database<C> database, Payloads payloads, Blueprint<C> blueprint) {
        this(new Hub(database, payloads, blueprint.settings.observers()), database, blueprint);
    }

    private Engine(Hub hub, Database<C> database, Blueprint<C> blueprint) {
        super(hub.asyncClient(null));
        this.hub = hub;
        this.database = database;
        this.blueprint = blueprint;
        Adapter<?> adapter = blueprint.settings.adapter();
        if (adapter != null) {
            adapter.attach(new LedgerAccess(hub, adapter.type()));
        }
    }

    @Override
    public synchronized void start() {
        if (closed) {
            throw new IllegalStateException("This Tockwork instance is closed");
        }
        Node running = hub.node;
        if (running != null) {
            Stages.await(running.standby(false));
            return;
        }
        NodeStore store = Stages.await(database.attach(hint -> hub.tellNode(List.of(hint))));
        Node node = new Node(
                blueprint.settings,
                database,
                store,
                blueprint.platform.get(),
                hub,
                blueprint.bindings,
                blueprint.declarations);
        hub.node = node;
        try {
            Stages.await(node.start());
        } catch (RuntimeException e) {
            stop();
            throw e;
        }
    }

    @Override
    public Client within(Transaction transaction) {
        return hub.client(Objects.requireNonNull(transaction, "transaction"));
    }

    @Override
    public Operations operations() {
        return new OperationsClient(hub.scope(null), "application");
    }

    @Override
    public Limits limits() {
        return new BlockingLimits(new LimitClient(hub.scope(null)));
    }

    @Override
    public void standby() {
        Node node = hub.node;
        if (node != null) {
            Stages.await(node.standby(true));
        }
    }

    @Override
    public NodeStatus status() {
        Node node = hub.node;
        return node == null ? new NodeStatus(blueprint.settings.name(), false, false, 0, 0) : node.status();
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            stop();
            Stages.await(database.close());
        }
    }

    @Override
    public synchronized void stop() {
        Node node = hub.node;
        if (node != null) {
            Stages.await(node.stop());
            hub.node = null;
            LOG.info("Node {} stopped", blueprint.settings.name());
        }
    }
}
