package dev.tockwork.sql;

import dev.tockwork.spi.Claim;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.NodeStore;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Surveys and claims: in one statement where the database has one for it, and otherwise by selecting and updating. */
record SqlQueues(SqlTables sql) {
    /** A part of a claim, and on the portable path one of its candidates. */
    private record Slot(Claim.Part part, long id, long bytes) {}

    private static final Columns<Slot> SLOT = new Columns<Slot>()
            .text("type", slot -> slot.part.type())
            .text("tag", slot -> slot.part.tag())
            .number("priority", slot -> slot.part.priority())
            .number("from_due_at", slot -> slot.part.fromDueAt())
            .number("from_id", slot -> slot.part.fromId())
            .number("most", slot -> slot.part.limit())
            .number("ahead", slot -> slot.part.ahead())
            .number("lease", slot -> slot.part.lease())
            .flag("at_most_once", slot -> slot.part.atMostOnce());

    CompletableFuture<NodeStore.Survey> survey(List<String> types) {
        if (!sql.statements().has("queue.heads")) {
            return Heads.of(sql, types)
                    .thenCompose(heads -> sql.now().thenApply(now -> new NodeStore.Survey(now, heads)));
        }
        List<NodeStore.Head> heads = new ArrayList<>();
        return sql.query("queue.heads")
                .each(Columns.NAME, types, row -> {
                    if (row.numberOrNull("id") != null) {
                        heads.add(Heads.read(row));
                    }
                    return Objects.requireNonNullElse(row.numberOrNull("now"), 0L);
                })
                .thenApply(times -> new NodeStore.Survey(Collections.max(times), heads));
    }

    CompletableFuture<Optional<Claim.Reply>> claim(Claim claim) {
        List<Slot> parts =
                claim.parts().stream().map(part -> new Slot(part, 0, 0)).toList();
        Gathered reply = new Gathered(claim);
        CompletableFuture<?> claimed = sql.statements().has("queue.claim")
                ? sql.query("queue.claim")
                        .with("node", claim.node())
                        .with("epoch", claim.epoch())
                        .with("number", claim.number())
                        .with("max_bytes", claim.maxBytes())
                        .each(SLOT, parts, reply::any)
                : sql.query("node.epoch")
                        .with("node", claim.node())
                        .with("epoch", claim.epoch())
                        .list(row -> row.number("now"))
                        .thenCompose(times ->
                                times.isEmpty() ? Stages.done() : claimPortably(claim, parts, times.get(0), reply));
        return claimed.thenApply(done -> reply.build());
    }

    private CompletableFuture<Void> claimPortably(Claim claim, List<Slot> parts, long now, Gathered reply) {
        return sql.query("queue.candidates")
                .lock(Lock.SKIP)
                .with("asked_at", now)
                .each(
                        SLOT,
                        parts,
                        row -> new Slot(claim.parts().get(reply.part(row)), row.number("id"), row.number("bytes")))
                .thenCompose(candidates -> {
                    int fitting = 0;
                    for (long bytes = 0; fitting < candidates.size() && bytes < claim.maxBytes(); fitting++) {
                        bytes += candidates.get(fitting).bytes;
                    }
                    reply.cutShort = fitting < candidates.size();
                    List<Slot> taken = candidates.subList(0, fitting);
                    return Stages.each(
                            claim.parts(),
                            part -> sql.query("queue.take")
                                    .with("node", claim.node())
                                    .with("asked_at", now)
                                    .with("lease", Objects.requireNonNullElse(part.lease(), Long.class))
                                    .with("at_most_once", part.atMostOnce())
                                    .each(
                                            Columns.ID,
                                            taken.stream()
                                                    .filter(slot -> slot.part.equals(part))
                                                    .map(Slot::id)
                                                    .toList(),
                                            reply::job));
                })
                .thenCompose(
                        done -> sql.query("queue.later").with("asked_at", now).each(SLOT, parts, reply::later))
                .thenCompose(done -> sql.now())
                .thenAccept(time -> reply.now = time);
    }

    /** A reply, row by row. */
    private static final class Gathered {
        private final Map<String, Integer> parts = new HashMap<>();
        private final List<Claim.Claimed> jobs = new ArrayList<>();
        private final Map<Integer, Long> later = new HashMap<>();
        private @Nullable Long now;
        private boolean cutShort;

        Gathered(Claim claim) {
            claim.parts().forEach(part -> parts.put(part.type(), parts.size()));
        }

        int part(Row row) {
            return Objects.requireNonNull(parts.get(row.text("type")));
        }

        Gathered any(Row row) {
            if (row.numberOrNull("id") != null) {
                return job(row);
            }
            if (row.textOrNull("type") != null) {
                return later(row);
            }
            now = row.number("due_at");
            cutShort = row.flag("cut_short");
            return this;
        }

        Gathered job(Row row) {
            jobs.add(new Claim.Claimed(
                    part(row),
                    row.number("id"),
                    row.number("token"),
                    row.number("due_at"),
                    row.textOrNull("key"),
                    row.text("payload"),
                    row.text("place"),
                    row.integer("failures"),
                    row.textOrNull("context"),
                    row.textOrNull("exclusion"),
                    row.textOrNull("suspicion"),
                    row.textOrNull("schedule"),
                    row.textOrNull("firing"),
                    row.numberOrNull("expires_at")));
            return this;
        }

        Gathered later(Row row) {
            later.put(part(row), row.number("due_at"));
            return this;
        }

        Optional<Claim.Reply> build() {
            jobs.sort(Gathered::inOrder);
            return Optional.ofNullable(now).map(time -> new Claim.Reply(time, jobs, later, cutShort));
        }

        private static int inOrder(Claim.Claimed a, Claim.Claimed b) {
            if (a.part() != b.part()) {
                return Integer.compare(a.part(), b.part());
            }
            return a.dueAt() != b.dueAt() ? Long.compare(a.dueAt(), b.dueAt()) : Long.compare(a.id(), b.id());
        }
    }
}
