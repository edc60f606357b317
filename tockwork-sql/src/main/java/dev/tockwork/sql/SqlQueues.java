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
    /** A job as it will be once it is taken. A long payload is left empty. */
    private record Candidate(Claim.Claimed job, long bytes) {}

    private static final Columns<Claim.Part> PART = new Columns<Claim.Part>()
            .text("type", Claim.Part::type)
            .text("tag", Claim.Part::tag)
            .number("priority", Claim.Part::priority)
            .number("from_due_at", Claim.Part::fromDueAt)
            .number("from_id", Claim.Part::fromId)
            .number("most", Claim.Part::limit)
            .number("ahead", Claim.Part::ahead)
            .number("lease", Claim.Part::lease)
            .flag("at_most_once", Claim.Part::atMostOnce);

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
        List<Claim.Part> parts = claim.parts();
        Gathered reply = new Gathered(claim);
        CompletableFuture<?> claimed = sql.statements().has("queue.claim")
                ? sql.query("queue.claim")
                        .with("node", claim.node())
                        .with("epoch", claim.epoch())
                        .with("number", claim.number())
                        .with("max_bytes", claim.maxBytes())
                        .each(PART, parts, reply::any)
                : sql.query("node.epoch")
                        .with("node", claim.node())
                        .with("epoch", claim.epoch())
                        .list(row -> row.number("now"))
                        .thenCompose(times ->
                                times.isEmpty() ? Stages.done() : claimPortably(claim, parts, times.get(0), reply));
        return claimed.thenApply(_ -> reply.build());
    }

    private CompletableFuture<Void> claimPortably(Claim claim, List<Claim.Part> parts, long now, Gathered reply) {
        return withinTheirQueues(parts, now, reply)
                .thenCompose(bounded -> sql.query("queue.candidates")
                        .lock(Lock.SKIP)
                        .with("asked_at", now)
                        .each(PART, bounded, row -> new Candidate(reply.read(row), row.number("bytes"))))
                .thenCompose(candidates -> take(claim, candidates, now, reply))
                .thenCompose(_ -> sql.query("queue.later").with("asked_at", now).each(PART, parts, reply::later))
                .thenCompose(_ -> sql.now())
                .thenAccept(time -> reply.now = time);
    }

    /**
     * A scan that runs out of jobs makes MariaDB lock the first job of the next queue, which another node would then skip
     * and start late. So there a part asks for no more jobs than are due. It can still run out if another node is
     * claiming the same jobs.
     */
    private CompletableFuture<List<Claim.Part>> withinTheirQueues(List<Claim.Part> parts, long now, Gathered reply) {
        if (sql.statements().dialect != Dialect.MARIADB) {
            return Stages.of(parts);
        }
        return sql.query("queue.count_due")
                .with("asked_at", now)
                .each(PART, parts, row -> parts.get(reply.part(row)).limitedTo(row.integer("jobs")));
    }

    /** Takes as many as fit, and reads the payloads that were too long to be read in case. */
    private CompletableFuture<?> take(Claim claim, List<Candidate> candidates, long now, Gathered reply) {
        Map<Integer, List<Long>> byPart = new HashMap<>();
        List<Long> unread = new ArrayList<>();
        long bytes = 0;
        for (Candidate candidate : candidates) {
            if (bytes >= claim.maxBytes()) {
                reply.cutShort = true;
                break;
            }
            bytes += candidate.bytes;
            Claim.Claimed job = candidate.job;
            byPart.computeIfAbsent(job.part(), part -> new ArrayList<>()).add(job.id());
            if (job.payload().isEmpty()) {
                unread.add(job.id());
            } else {
                reply.jobs.add(job);
            }
        }
        return Stages.each(byPart.entrySet(), taken -> {
                    Claim.Part part = claim.parts().get(taken.getKey());
                    return new IdRanges(
                                    sql,
                                    "queue.take",
                                    query -> query.with("node", claim.node())
                                            .with("asked_at", now)
                                            .with("lease", Objects.requireNonNullElse(part.lease(), Long.class))
                                            .with("at_most_once", part.atMostOnce()))
                            .run(taken.getValue());
                })
                .thenCompose(_ -> sql.query("queue.taken").each(Columns.ID, unread, reply::job));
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
            jobs.add(read(row));
            return this;
        }

        Claim.Claimed read(Row row) {
            return new Claim.Claimed(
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
                    row.numberOrNull("expires_at"));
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
