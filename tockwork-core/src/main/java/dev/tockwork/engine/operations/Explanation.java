package dev.tockwork.engine.operations;

import static dev.tockwork.Reason.Kind.BACKING_OFF;
import static dev.tockwork.Reason.Kind.CANCELLING;
import static dev.tockwork.Reason.Kind.CONCURRENCY_LIMIT;
import static dev.tockwork.Reason.Kind.DISABLED;
import static dev.tockwork.Reason.Kind.EXPIRED;
import static dev.tockwork.Reason.Kind.FAILED;
import static dev.tockwork.Reason.Kind.FINISHED;
import static dev.tockwork.Reason.Kind.NODE_SILENT;
import static dev.tockwork.Reason.Kind.NOT_FOUND;
import static dev.tockwork.Reason.Kind.NOT_YET_DUE;
import static dev.tockwork.Reason.Kind.NO_HANDLER;
import static dev.tockwork.Reason.Kind.NO_NODE_WITH_TAG;
import static dev.tockwork.Reason.Kind.ORPHANED;
import static dev.tockwork.Reason.Kind.PARENT_FAILED;
import static dev.tockwork.Reason.Kind.PAUSED;
import static dev.tockwork.Reason.Kind.QUEUED;
import static dev.tockwork.Reason.Kind.RATE_LIMIT;
import static dev.tockwork.Reason.Kind.RUNNING;
import static dev.tockwork.Reason.Kind.STALLED;
import static dev.tockwork.Reason.Kind.WAITING_FOR_JOB;
import static dev.tockwork.Reason.Kind.WAITING_FOR_KEY;

import dev.tockwork.JobInfo;
import dev.tockwork.JobSummary;
import dev.tockwork.Limit;
import dev.tockwork.LimitInfo;
import dev.tockwork.NodeInfo;
import dev.tockwork.Operations;
import dev.tockwork.Reason;
import dev.tockwork.RunInfo;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.engine.rules.FiringNote;
import dev.tockwork.engine.rules.Leases;
import dev.tockwork.engine.rules.LimitEdits;
import dev.tockwork.engine.rules.Meter;
import dev.tockwork.engine.rules.Previews;
import dev.tockwork.spi.Inspection;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.ScheduleRow;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Tables;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gathers the reasons why one job or schedule is not running. */
public final class Explanation {
    private static final int NODES = 1000;
    private static final int PARENTS_READ = 100;
    private static final int PARENTS_NAMED = 5;

    private final Tables tables;
    private final long now;
    private final List<NodeInfo> nodes;
    private final List<Reason> reasons = new ArrayList<>();

    private Explanation(Tables tables, long now, List<Inspection.Member> members) {
        this.tables = tables;
        this.now = now;
        nodes = members.stream().map(node -> Directory.info(node, now, 0)).toList();
    }

    public static CompletableFuture<List<Reason>> ofJob(Tables tables, long id) {
        return gather(tables, explanation -> explanation.job(id));
    }

    public static CompletableFuture<List<Reason>> ofSchedule(Tables tables, String name) {
        return gather(tables, explanation -> explanation.schedule(name));
    }

    private static CompletableFuture<List<Reason>> gather(
            Tables tables, Function<Explanation, CompletableFuture<Void>> steps) {
        return tables.now()
                .thenCompose(now -> tables.inspection()
                        .nodes(Long.MIN_VALUE, NODES)
                        .thenApply(nodes -> new Explanation(tables, now, nodes)))
                .thenCompose(explanation -> steps.apply(explanation).thenApply(_ -> List.copyOf(explanation.reasons)));
    }

    private CompletableFuture<Void> schedule(String name) {
        return tables.schedules().get(List.of(name), Lock.NONE).thenCompose(rows -> {
            List<ScheduleInfo> found = Previews.describe(rows);
            if (found.isEmpty()) {
                add(NOT_FOUND, "There is no schedule named '" + name + "'.", null, null);
                return Stages.done();
            }
            ScheduleRow row = rows.get(0);
            standing(row, found.get(0).state());
            return (row.jobId == null ? Stages.done() : job(row.jobId)).thenRun(() -> {
                if (row.failures > 0) {
                    String text =
                            row.failures == 1 ? "Its last run failed." : "Its last " + row.failures + " runs failed.";
                    reasons.add(new Reason(FAILED, text, null, row.failedJobId, null));
                }
            });
        });
    }

    private void standing(ScheduleRow row, ScheduleInfo.State state) {
        switch (state) {
            case ORPHANED ->
                add(ORPHANED, "It was declared in code, and no live node declares it any more.", null, null);
            case DISABLED -> add(DISABLED, "It is switched off in its definition.", null, null);
            case FINISHED -> add(FINISHED, "It has no firing left.", null, null);
            case ACTIVE, PAUSED -> {}
        }
        if (row.paused) {
            add(PAUSED, "The schedule was paused" + by(row.pausedBy) + ".", row.pausedBy, null);
        }
    }

    private CompletableFuture<Void> job(long id) {
        return tables.jobs().get(List.of(id), Lock.NONE).thenCompose(rows -> {
            if (rows.isEmpty()) {
                return tables.runs().ofJob(id, 1).thenAccept(last -> gone(id, last));
            }
            JobRow job = rows.get(0);
            if (job.owner != null) {
                claimed(job, job.owner);
            } else if (job.state == JobInfo.State.FAILED) {
                add(
                        FAILED,
                        "It has failed, and is kept until someone retries or discards it: "
                                + Failures.headline(job.error),
                        null,
                        null);
            } else {
                return pending(job);
            }
            return Stages.done();
        });
    }

    private void gone(long id, List<RunInfo> last) {
        if (last.isEmpty()) {
            add(NOT_FOUND, "There is no job " + id + ", and the history has no entry for it.", null, null);
            return;
        }
        RunInfo run = last.get(0);
        if (run.result() == RunInfo.Result.EXPIRED) {
            add(
                    EXPIRED,
                    "It reached its expiry without being done, and was removed at " + time(run.endedAt()) + ".",
                    null,
                    run.endedAt());
            return;
        }
        boolean done = run.result() == RunInfo.Result.DONE;
        String result = run.result().name().toLowerCase(Locale.ROOT);
        String detail = done || run.detail() == null ? "." : ": " + Failures.headline(run.detail());
        add(
                FINISHED,
                "It is no longer in the queue. Its last entry in the history, at " + time(run.endedAt()) + ", is '"
                        + result + "'" + detail,
                null,
                run.endedAt());
    }

    private void claimed(JobRow job, long owner) {
        NodeInfo node =
                nodes.stream().filter(each -> each.id() == owner).findFirst().orElse(null);
        String name = node == null ? Long.toString(owner) : node.name();
        long renewedAt = node == null ? now : Micros.of(node.renewedAt());
        if (job.cancelled) {
            add(CANCELLING, "It has been cancelled, and node '" + name + "' has yet to stop it.", name, null);
        }
        if (now - renewedAt >= Leases.SHORTEST) {
            Instant end = Micros.instant(renewedAt + Leases.length(renewedAt - job.claimedAt, job.lease));
            add(
                    NODE_SILENT,
                    "Node '" + name + "' has claimed it, and has been silent since " + time(Micros.instant(renewedAt))
                            + ". A live node can take it back from " + time(end) + ".",
                    name,
                    end);
        } else {
            Instant since = Micros.instant(Math.max(job.claimedAt, job.dueAt));
            add(
                    RUNNING,
                    "Node '" + name + (job.dueAt > now ? "' is about to run it, at " : "' has been running it since ")
                            + time(since) + ".",
                    name,
                    since);
        }
    }

    private CompletableFuture<Void> pending(JobRow job) {
        int before = reasons.size();
        if (job.expiresAt != null && job.expiresAt < Math.max(now, job.dueAt) && job.schedule == null) {
            Instant at = Micros.instant(job.expiresAt);
            String tense = job.expiresAt < now
                    ? "It expired at " + time(at)
                    : "It expires at " + time(at) + ", before it is due";
            add(EXPIRED, tense + ", and will be removed without another run.", null, at);
        }
        return limits(job)
                .thenRun(() -> handlers(job))
                .thenCompose(_ -> job.state == JobInfo.State.BLOCKED ? parents(job) : Stages.done())
                .thenCompose(_ -> exclusion(job))
                .thenRun(() -> due(job, reasons.size() == before));
    }

    private CompletableFuture<Void> limits(JobRow job) {
        return LimitEdits.read(tables).thenCompose(set -> {
            LimitInfo.Pause pause = set.pauses().get(job.type);
            if (pause != null) {
                add(
                        PAUSED,
                        "Type '" + job.type + "' was paused" + by(pause.by()) + " at " + time(pause.at()) + ".",
                        pause.by(),
                        pause.at());
            }
            if (job.state == JobInfo.State.BLOCKED || job.dueAt > now) {
                return Stages.done();
            }
            return LimitEdits.declared(tables, job.type)
                    .thenCompose(coded -> limits(job.type, set.limits().getOrDefault(job.type, coded)));
        });
    }

    private CompletableFuture<Void> limits(String type, Limit limit) {
        if (!Meter.counts(limit)) {
            return Stages.done();
        }
        return Meter.peek(tables, type, limit).thenAccept(permits -> {
            Limit.Rate rate = limit.rate();
            Instant more = Micros.nullableInstant(permits.more());
            if (rate != null && more != null) {
                add(
                        RATE_LIMIT,
                        "Type '" + type + "' has used up its rate of " + rate.starts() + " in "
                                + rate.period().toMillis() / 1000.0 + " s, until " + time(more) + ".",
                        type,
                        more);
            } else if (permits.count() == 0) {
                add(
                        CONCURRENCY_LIMIT,
                        "Type '" + type + "' is at its limit of " + limit.concurrency() + " running at once.",
                        type,
                        null);
            }
        });
    }

    private void handlers(JobRow job) {
        List<NodeInfo> able = nodes.stream()
                .filter(node -> node.live() && node.types().contains(job.type))
                .toList();
        if (able.isEmpty()) {
            add(
                    NO_HANDLER,
                    "No live node handles type '" + job.type + "'."
                            + (nodes.stream()
                                            .anyMatch(node ->
                                                    node.live() && node.types().isEmpty())
                                    ? " One may be in standby."
                                    : ""),
                    job.type,
                    null);
        } else if (job.managed && !job.tag.isEmpty()) {
            // Nodes do not publish what their adapters serve.
            add(
                    NO_NODE_WITH_TAG,
                    "A node could not run it, so it waits for one that has '" + job.tag + "'.",
                    job.tag,
                    null);
        } else if (!job.tag.isEmpty()
                && able.stream().noneMatch(node -> node.tags().contains(job.tag))) {
            add(
                    NO_NODE_WITH_TAG,
                    "No live node that handles type '" + job.type + "' has tag '" + job.tag + "'.",
                    job.tag,
                    null);
        }
    }

    private CompletableFuture<Void> parents(JobRow job) {
        return new JobPages(tables).parents(job.id, null, PARENTS_READ).thenAccept(page -> {
            List<Reason> open = page.items().stream()
                    .filter(parent -> !parent.met())
                    .map(Explanation::waitFor)
                    .sorted(Comparator.comparing(reason -> reason.kind() != PARENT_FAILED))
                    .toList();
            reasons.addAll(open.subList(0, Math.min(PARENTS_NAMED, open.size())));
            if (open.size() > PARENTS_NAMED) {
                String atLeast = open.size() == PARENTS_READ ? "at least " : "";
                add(WAITING_FOR_JOB, "It waits for " + atLeast + open.size() + " jobs in all.", null, null);
            }
        });
    }

    private static Reason waitFor(Operations.Dependency edge) {
        JobSummary parent = edge.job();
        String text = "It waits for job " + edge.id() + (parent == null ? "" : " (" + parent.type() + ")");
        if (parent != null && parent.state() == JobInfo.State.FAILED) {
            String outlook = edge.cancels() ? "That is about to cancel it." : "Retry that job to carry on.";
            return new Reason(PARENT_FAILED, text + ", which has failed. " + outlook, null, edge.id(), null);
        }
        return new Reason(
                WAITING_FOR_JOB,
                text + (parent == null ? ", which has just ended." : " to finish."),
                null,
                edge.id(),
                null);
    }

    private CompletableFuture<Void> exclusion(JobRow job) {
        String exclusion = job.exclusion;
        if (exclusion == null || job.state != JobInfo.State.WAITING) {
            return Stages.done();
        }
        return tables.jobs().exclusionHolders(List.of(exclusion)).thenAccept(holders -> {
            Long holder = holders.isEmpty() ? null : Long.valueOf(holders.get(0).id());
            String more = holders.size() > 1 ? " and " + (holders.size() - 1) + " more" : "";
            String text = holder == null
                    ? "It waits for its turn at '" + exclusion + "'."
                    : "It waits for '" + exclusion + "', which is held by job " + holder + more + ".";
            reasons.add(new Reason(WAITING_FOR_KEY, text, exclusion, holder, null));
        });
    }

    private void due(JobRow job, boolean unhindered) {
        Instant at = Micros.instant(job.dueAt);
        if (job.firing != null && FiringNote.of(job).role() == FiringNote.Role.STALLED) {
            add(
                    STALLED,
                    "A node could not work out the schedule's next firing, and its log says why. It is tried again at "
                            + time(at) + ".",
                    null,
                    at);
        } else if (job.dueAt > now && job.failures > 0) {
            add(
                    BACKING_OFF,
                    "It is not tried again until " + time(at) + ". Its last failure was: "
                            + Failures.headline(job.error),
                    null,
                    at);
        } else if (job.dueAt > now) {
            add(NOT_YET_DUE, "It is not due until " + time(at) + ".", null, at);
        } else if (unhindered) {
            add(QUEUED, "It has been due since " + time(at) + ", and waits for a node to have room.", null, at);
        }
    }

    private void add(Reason.Kind kind, String text, @Nullable String name, @Nullable Instant at) {
        reasons.add(new Reason(kind, text, name, null, at));
    }

    private static String by(@Nullable String who) {
        return who == null ? "" : " by " + who;
    }

    private static Instant time(Instant at) {
        return at.truncatedTo(ChronoUnit.SECONDS);
    }
}
