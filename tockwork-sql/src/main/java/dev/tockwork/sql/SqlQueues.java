package dev.tockwork.sql;

import dev.tockwork.spi.Claim;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.NodeStore;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Surveys and claims: in one statement where the database has one for it, and otherwise by selecting and updating. */
record SqlQueues(SqlTables sql) {
    /** A part of a claim with its index, and on the portable path one of its candidates. */
    private record Slot(int index, Claim.Part part, long id, long bytes) {}

    private static final Columns<Slot> SLOT = new Columns<Slot>()
            .number("part", Slot::index)
            .number("id", Slot::id)
            .text("type", slot -> slot.part.type())
            .number("priority", slot -> slot.part.priority())
            .number("from_due_at", slot -> slot.part.fromDueAt())
            .number("from_id", slot -> slot.part.fromId())
            .number("most", slot -> slot.part.limit())
            .number("ahead", slot -> slot.part.ahead())
            .number("lease", slot -> slot.part.lease())
            .flag("at_most_once", slot -> slot.part.atMostOnce());
    private static final Comparator<Claim.Claimed> IN_ORDER = Comparator.comparingInt(Claim.Claimed::part)
            .thenComparingLong(Claim.Claimed::dueAt)
            .thenComparingLong(Claim.Claimed::id);
    /** The part under which a reply tells the time. */
    private static final int TIME = -1;

    CompletableFuture<NodeStore.Survey> survey(List<String> types) {
        List<NodeStore.Head> heads = new ArrayList<>();
        return sql.query("queue.heads")
                .each(Columns.NAME, types, row -> {
                    if (row.numberOrNull("id") != null) {
                        heads.add(new NodeStore.Head(
                                row.text("type"), row.integer("priority"), row.number("due_at"), row.number("id")));
                    }
                    return Objects.requireNonNullElse(row.numberOrNull("now"), 0L);
                })
                .thenApply(times -> new NodeStore.Survey(Collections.max(times), heads));
    }

    CompletableFuture<Optional<Claim.Reply>> claim(Claim claim) {
        List<Slot> parts = IntStream.range(0, claim.parts().size())
                .mapToObj(i -> new Slot(i, claim.parts().get(i), 0, 0))
                .toList();
        Gathered reply = new Gathered();
        CompletableFuture<?> claimed = sql.statements().has("queue.claim")
                ? sql.query("queue.claim")
                        .with("node", claim.node())
                        .with("epoch", claim.epoch())
                        .with("number", claim.number())
                        .with("max_bytes", claim.maxBytes())
                        .each(SLOT, parts, row -> row.numberOrNull("id") == null ? reply.time(row) : reply.job(row))
                : sql.query("node.epoch")
                        .with("node", claim.node())
                        .list(row -> row.number("epoch"))
                        .thenCompose(epochs -> epochs.contains(claim.epoch())
                                ? sql.now().thenCompose(now -> claimPortably(claim, parts, now, reply))
                                : Stages.done());
        return claimed.thenApply(done -> reply.build());
    }

    private CompletableFuture<Void> claimPortably(Claim claim, List<Slot> parts, long now, Gathered reply) {
        return sql.query("queue.candidates")
                .lock(Lock.SKIP)
                .with("asked_at", now)
                .each(
                        SLOT,
                        parts,
                        row -> new Slot(
                                row.integer("part"),
                                claim.parts().get(row.integer("part")),
                                row.number("id"),
                                row.number("bytes")))
                .thenCompose(candidates -> {
                    int fitting = 0;
                    for (long bytes = 0; fitting < candidates.size() && bytes < claim.maxBytes(); fitting++) {
                        bytes += candidates.get(fitting).bytes;
                    }
                    return sql.query("queue.take")
                            .with("node", claim.node())
                            .each(SLOT, candidates.subList(0, fitting), reply::job);
                })
                .thenCompose(
                        done -> sql.query("queue.later").with("asked_at", now).each(SLOT, parts, reply::time))
                .thenCompose(done -> sql.now())
                .thenAccept(time -> reply.times.put(TIME, time));
    }

    /** A reply, row by row. */
    private static final class Gathered {
        private final List<Claim.Claimed> jobs = new ArrayList<>();
        private final Map<Integer, Long> times = new HashMap<>();

        Gathered job(Row row) {
            jobs.add(new Claim.Claimed(
                    row.integer("part"),
                    row.number("id"),
                    row.number("token"),
                    row.number("due_at"),
                    row.textOrNull("key"),
                    row.text("payload"),
                    row.integer("bytes"),
                    row.integer("failures"),
                    row.textOrNull("context"),
                    row.textOrNull("exclusion"),
                    row.textOrNull("suspicion"),
                    row.textOrNull("schedule"),
                    row.textOrNull("firing"),
                    row.numberOrNull("expires_at")));
            return this;
        }

        Gathered time(Row row) {
            times.put(row.integer("part"), row.number("due_at"));
            return this;
        }

        Optional<Claim.Reply> build() {
            jobs.sort(IN_ORDER);
            return Optional.ofNullable(times.remove(TIME)).map(now -> new Claim.Reply(now, jobs, times));
        }
    }
}
