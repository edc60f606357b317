package dev.tockwork.engine;

import dev.tockwork.Client;
import dev.tockwork.Transaction;
import dev.tockwork.Workflow;
import dev.tockwork.engine.node.Node;
import dev.tockwork.engine.node.Observers;
import dev.tockwork.engine.node.Services;
import dev.tockwork.engine.rules.Graph;
import dev.tockwork.spi.Database;
import dev.tockwork.spi.Hint;
import java.lang.reflect.Type;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Connects an instance's clients with its node, if it has one. */
final class Hub implements Services {
    private final Database<?> database;
    private final Payloads payloads;
    private final Observers observers;
    volatile @Nullable Node node;

    Hub(Database<?> database, Payloads payloads, Observers observers) {
        this.observers = observers;
        this.database = database;
        this.payloads = payloads;
    }

    JobClient asyncClient(@Nullable Transaction transaction) {
        return new JobClient(scope(transaction), payloads, observers);
    }

    Scope scope(@Nullable Transaction transaction) {
        return new Scope(database, transaction, this);
    }

    void tellNode(Collection<Hint> hints) {
        Node running = node;
        if (running != null) {
            running.hint(hints);
        }
    }

    @Override
    public Client client(@Nullable Transaction transaction) {
        return new BlockingClient(asyncClient(transaction));
    }

    @Override
    public void announce(Collection<Hint> hints) {
        if (!hints.isEmpty()) {
            tellNode(hints);
            database.announce(hints);
        }
    }

    @Override
    public @Nullable Object decode(String json, Type type) throws Exception {
        return payloads.decode(json, type);
    }

    @Override
    public String encodeState(Object state) {
        return payloads.encodeState(state);
    }

    @Override
    public String encodeResult(Object result) {
        return payloads.encodeResult(result);
    }

    @Override
    public Graph graph(Workflow workflow) {
        return asyncClient(null).graph(workflow);
    }
}
