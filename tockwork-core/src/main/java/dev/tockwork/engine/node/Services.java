package dev.tockwork.engine.node;

import dev.tockwork.Client;
import dev.tockwork.Transaction;
import dev.tockwork.Workflow;
import dev.tockwork.engine.rules.Graph;
import dev.tockwork.spi.Hint;
import java.lang.reflect.Type;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** What a node borrows from the instance that it runs in. */
public interface Services {
    /** A client in this transaction, or on the pool if it is null. */
    Client client(@Nullable Transaction transaction);

    /** Passes hints to this node and to the others. */
    void announce(Collection<Hint> hints);

    /** Throws if the JSON is not a value of that type. */
    @Nullable
    Object decode(String json, Type type) throws Exception;

    String encodeState(Object state);

    String encodeResult(Object result);

    /** Encodes and checks a workflow. */
    Graph graph(Workflow workflow);
}
