package dev.tockwork.engine;

import dev.tockwork.Limit;
import dev.tockwork.LimitInfo;
import dev.tockwork.Limits;
import dev.tockwork.engine.rules.LimitEdits;
import java.util.Objects;
import java.util.concurrent.CompletionStage;

/** The operations on limits. */
record LimitClient(Scope scope) implements Limits.Async {
    @Override
    public CompletionStage<Void> pause(String type, String by) {
        return scope.edit(edit -> LimitEdits.pause(edit, checked(type), Checks.name("by", by)));
    }

    @Override
    public CompletionStage<Void> resume(String type) {
        return scope.edit(edit -> LimitEdits.resume(edit, checked(type)));
    }

    @Override
    public CompletionStage<Void> set(String type, Limit limit) {
        return scope.edit(edit -> LimitEdits.limit(edit, checked(type), Objects.requireNonNull(limit, "limit")));
    }

    @Override
    public CompletionStage<Void> clear(String type) {
        return scope.edit(edit -> LimitEdits.limit(edit, checked(type), null));
    }

    @Override
    public CompletionStage<Void> setNode(String nodeName, int concurrency) {
        return scope.edit(edit -> LimitEdits.node(
                edit, Checks.name("nodeName", nodeName), Checks.concurrency("concurrency", concurrency)));
    }

    @Override
    public CompletionStage<Void> clearNode(String nodeName) {
        return scope.edit(edit -> LimitEdits.node(edit, Checks.name("nodeName", nodeName), null));
    }

    @Override
    public CompletionStage<LimitInfo> list() {
        return scope.read(LimitEdits::read);
    }

    private static String checked(String type) {
        return Checks.name("job type name", type);
    }
}
