package dev.tockwork.sql;

import dev.tockwork.spi.NodeStore.Head;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Finds the first unclaimed job of each tag and priority by hopping from one to the next, for all types at once. */
final class Heads {
    static final Columns<Head> HEAD = new Columns<Head>()
            .text("type", Head::type)
            .text("tag", Head::tag)
            .number("priority", Head::priority)
            .text("next_tag", head -> after(head.tag()))
            .number("next_priority", head -> head.priority() + 1);

    private final SqlTables sql;
    private final Set<List<?>> queues = new HashSet<>();
    private final List<Head> found = new ArrayList<>();

    private Heads(SqlTables sql) {
        this.sql = sql;
    }

    static CompletableFuture<List<Head>> of(SqlTables sql, Collection<String> types) {
        return new Heads(sql)
                .hop(types.stream()
                        .map(type -> new Head(type, "", Short.MIN_VALUE - 1, 0, 0))
                        .toList());
    }

    /** The least name that is greater. H2 would serve {@code >} by reading past all the rows that are equal. */
    static String after(String name) {
        return name + '\u0001';
    }

    static Head read(Row row) {
        return new Head(
                row.text("type"), row.text("tag"), row.integer("priority"), row.number("due_at"), row.number("id"));
    }

    private CompletableFuture<List<Head>> hop(List<Head> from) {
        if (from.isEmpty()) {
            return Stages.of(found);
        }
        return sql.query("queue.next_heads").each(HEAD, from, Heads::read).thenCompose(next -> {
            next.removeIf(head -> !queues.add(List.of(head.type(), head.tag(), head.priority())));
            found.addAll(next);
            return hop(next);
        });
    }
}
