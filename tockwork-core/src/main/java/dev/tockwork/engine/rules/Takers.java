package dev.tockwork.engine.rules;

import dev.tockwork.spi.Hint;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Tables;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Whether any node would claim a job: one that is alive, handles its type and has its tag, while the type is not paused. */
final class Takers {
    private record Queue(String type, String tag) {}

    private record Node(List<String> types, List<String> tags) {}

    private final Set<Queue> assumed = new HashSet<>();
    private final Set<String> paused = new HashSet<>();
    private final List<Node> nodes = new ArrayList<>();
    private boolean read;

    void assume(String type, String tag) {
        assumed.add(new Queue(type, tag));
    }

    /** Reads the pauses and the nodes, once, and only if it cannot answer for these jobs without them. */
    CompletableFuture<Void> learn(Tables tables, List<Hint> jobs) {
        if (read || jobs.stream().allMatch(this::take)) {
            return Stages.done();
        }
        read = true;
        return LimitEdits.read(tables)
                .thenAccept(limits -> paused.addAll(limits.pauses().keySet()))
                .thenCompose(_ -> tables.now())
                .thenCompose(now -> tables.inspection()
                        .nodes(Long.MIN_VALUE, Integer.MAX_VALUE)
                        .thenAccept(members -> members.stream()
                                .filter(member -> now - member.renewedAt() < Leases.ALIVE)
                                .forEach(member -> nodes.add(new Node(names(member.types()), names(member.tags()))))));
    }

    boolean take(Hint job) {
        return assumed.contains(new Queue(job.type(), job.tag()))
                // With no node at all, nothing tells one waiter from another.
                || (read && nodes.isEmpty())
                || (!paused.contains(job.type())
                        && nodes.stream()
                                .anyMatch(node -> node.types.contains(job.type())
                                        && (job.tag().isEmpty() || node.tags.contains(job.tag()))));
    }

    private static List<String> names(String json) {
        return List.of(Json.read(json, String[].class));
    }
}
