package dev.tockwork.sql;

import dev.tockwork.JobInfo;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.NewJob;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table of jobs. */
sealed class SqlJobs implements JobTable permits MysqlJobs {
    static final Comparator<Key> LOCK_ORDER = Comparator.comparing(Key::type).thenComparing(Key::key);
    static final Columns<NewJob> NEW = new Columns<NewJob>()
            .text("type", NewJob::type)
            .text("key", NewJob::key)
            .number("priority", NewJob::priority)
            .number("due_at", NewJob::dueAt)
            .number("delay", NewJob::delay)
            .longText("payload", NewJob::payload)
            .longText("context", NewJob::context)
            .text("exclusion", NewJob::exclusion)
            .text("schedule", NewJob::schedule)
            .longText("firing", NewJob::firing)
            .number("expires_at", NewJob::expiresAt)
            .text("tag", NewJob::tag)
            .text("state", job -> SqlTables.word(job.standing().state()))
            .flag("linked", job -> job.standing().linked())
            .flag("managed", job -> job.standing().managed())
            .usually("priority", 0L)
            .usually("delay", 0L)
            .usually("tag", "")
            .usually("state", "ready")
            .usually("linked", false)
            .usually("managed", false);
    private static final Columns<JobRow> CHANGED = new Columns<JobRow>()
            .number("id", job -> job.id)
            .text("state", job -> SqlTables.word(job.state))
            .number("priority", job -> job.priority)
            .number("due_at", job -> job.dueAt)
            .longText("payload", job -> job.payload)
            .longText("context", job -> job.context)
            .text("exclusion", job -> job.exclusion)
            .flag("holds_exclusion", job -> job.holdsExclusion)
            .number("owner", job -> job.owner)
            .number("failures", job -> job.failures)
            .longText("error", job -> job.error)
            .text("suspicion", job -> job.suspicion)
            .flag("cancelled", job -> job.cancelled)
            .longText("follow_up", job -> job.followUp)
            .text("schedule", job -> job.schedule)
            .longText("firing", job -> job.firing)
            .number("expires_at", job -> job.expiresAt)
            .text("tag", job -> job.tag)
            .number("slot", job -> job.slot)
            .flag("linked", job -> job.linked)
            .text("progress", job -> job.progress);
    static final Columns<Key> KEY = new Columns<Key>().text("type", Key::type).text("key", Key::key);
    private static final Columns<Completion> COMPLETION = new Columns<Completion>()
            .number("id", Completion::id)
            .number("token", Completion::token)
            .text("place", Completion::place)
            .number("started_at", Completion::startedAt)
            .number("ended_at", Completion::endedAt);

    private static final Columns<Map.Entry<String, Integer>> VACANCY = new Columns<Map.Entry<String, Integer>>()
            .text("name", Map.Entry::getKey)
            .number("most", Map.Entry::getValue);

    private record Stored(long id, String type, @Nullable String key, long dueAt) {}

    final SqlTables sql;

    SqlJobs(SqlTables sql) {
        this.sql = sql;
    }

    @Override
    public CompletableFuture<List<Optional<Inserted>>> insert(List<NewJob> jobs) {
        if (sql.statements().has("job.insert_all") && jobs.stream().allMatch(job -> job.key() == null)) {
            return insertAll(jobs)
                    .thenApply(rows -> rows.stream().map(Optional::of).toList());
        }
        return insert("job.insert", jobs);
    }

    /** Fails as a conflict if a key is taken, and costs a third less for not asking. */
    CompletableFuture<List<Inserted>> insertAll(List<NewJob> jobs) {
        return sql.query("job.insert_all").each(NEW, jobs, SqlJobs::inserted);
    }

    /** Fails as busy where it would have to wait for a key that another transaction has yet to commit. */
    CompletableFuture<List<Optional<Inserted>>> insertWithoutWaiting(List<NewJob> jobs) {
        return insert("job.insert_without_waiting", jobs);
    }

    private CompletableFuture<List<Optional<Inserted>>> insert(String statement, List<NewJob> jobs) {
        return sql.query(statement)
                .each(
                        NEW,
                        jobs,
                        row -> new Stored(
                                row.number("id"), row.text("type"), row.textOrNull("key"), row.number("due_at")))
                .thenApply(rows -> {
                    // Ids rise in the order of the jobs, so the rows are the jobs with some left out.
                    Deque<Stored> stored = rows.stream()
                            .sorted(Comparator.comparingLong(Stored::id))
                            .collect(Collectors.toCollection(ArrayDeque::new));
                    List<Optional<Inserted>> results = new ArrayList<>(jobs.size());
                    for (NewJob job : jobs) {
                        Stored next = stored.peek();
                        boolean matches =
                                next != null && next.type.equals(job.type()) && Objects.equals(next.key, job.key());
                        results.add(
                                matches
                                        ? Optional.of(stored.remove()).map(row -> new Inserted(row.id, row.dueAt))
                                        : Optional.empty());
                    }
                    return results;
                });
    }

    @Override
    public CompletableFuture<List<JobRow>> get(Collection<Long> ids, Lock lock) {
        return sql.query("job.get").lock(lock).each(Columns.ID, ids, SqlJobs::read);
    }

    @Override
    public CompletableFuture<List<JobRow>> holding(Collection<Key> keys, Lock lock) {
        List<Key> inLockOrder = keys.stream().sorted(LOCK_ORDER).toList();
        return sql.query("job.holding").lock(lock).each(KEY, inLockOrder, SqlJobs::read);
    }

    @Override
    public CompletableFuture<List<Holder>> exclusionHolders(Collection<String> exclusions) {
        return sql.query("job.exclusion_holders")
                .each(
                        Columns.NAME,
                        exclusions,
                        row -> new Holder(row.text("exclusion"), row.integer("slot"), row.number("id")));
    }

    @Override
    public CompletableFuture<List<Long>> claimed(String type) {
        return sql.query("job.claimed_of_type").with("name", type).list(row -> row.number("id"));
    }

    @Override
    public CompletableFuture<Void> update(Collection<JobRow> jobs) {
        return sql.query("job.update").each(CHANGED, jobs);
    }

    @Override
    public CompletableFuture<Void> delete(Collection<Long> ids) {
        return sql.query("job.delete").each(Columns.ID, ids);
    }

    @Override
    public CompletableFuture<List<Long>> complete(long node, String nodeName, List<Completion> done, boolean record) {
        if (!sql.statements().has("job.complete")) {
            return new Completions(sql).write(node, nodeName, done, record);
        }
        List<Completion> byId = new ArrayList<>(done);
        byId.sort(Comparator.comparingLong(Completion::id));
        return sql.query("job.complete")
                .with("node", node)
                .with("node_name", nodeName)
                .with("record", record)
                .each(COMPLETION, byId, row -> row.number("id"));
    }

    @Override
    public CompletableFuture<List<Promoted>> promote(Map<String, Integer> exclusions) {
        if (sql.statements().has("job.promote")) {
            return sql.query("job.promote").each(VACANCY, exclusions.entrySet(), SqlJobs::promoted);
        }
        return waiters(exclusions, Lock.SKIP)
                .thenCompose(jobs -> sql.query("job.make_ready")
                        .each(CHANGED, jobs)
                        .thenApply(_ -> jobs.stream()
                                .map(job ->
                                        new Promoted(Objects.requireNonNull(job.exclusion), job.managed, Hint.of(job)))
                                .toList()));
    }

    @Override
    public CompletableFuture<List<JobRow>> waiters(Map<String, Integer> exclusions, Lock lock) {
        return sql.query("job.waiters").lock(lock).each(VACANCY, exclusions.entrySet(), SqlJobs::read);
    }

    private static Promoted promoted(Row row) {
        return new Promoted(
                row.text("exclusion"),
                row.flag("managed"),
                new Hint(row.text("type"), row.text("tag"), row.integer("priority"), row.number("due_at"), true));
    }

    @Override
    public CompletableFuture<List<String>> unheld(String after, int limit) {
        return sql.query("job.stranded_exclusions")
                .with("after", after)
                .with("most", limit)
                .list(row -> row.text("name"));
    }

    @Override
    public CompletableFuture<List<Long>> firstWaiters(Collection<String> exclusions) {
        return sql.query("job.first_waiters").each(Columns.NAME, exclusions, row -> row.number("id"));
    }

    @Override
    public CompletableFuture<Optional<JobRow>> describe(long id) {
        return sql.query("job.describe")
                .with("id", id)
                .list(SqlJobs::readWhole)
                .thenApply(rows -> rows.stream().findFirst());
    }

    @Override
    public CompletableFuture<List<JobRow>> failed(long afterId, int limit) {
        return sql.query("job.failed")
                .with("after", afterId)
                .with("most", limit)
                .list(SqlJobs::readWhole);
    }

    /** With a {@code hintHead} that is not empty, the statement also sends that, with the job's time and type. */
    CompletableFuture<Optional<Inserted>> insertOne(NewJob job, String channel, String hintHead) {
        return sql.query("job.insert_one")
                .with("channel", channel)
                .with("hint_head", hintHead)
                .each(NEW, List.of(job), SqlJobs::inserted)
                .thenApply(rows -> rows.stream().findFirst());
    }

    private static Inserted inserted(Row row) {
        return new Inserted(row.number("id"), row.number("due_at"));
    }

    private static JobRow readWhole(Row row) {
        JobRow job = read(row);
        job.payload = row.text("payload");
        return job;
    }

    static JobRow read(Row row) {
        JobRow job = new JobRow(row.number("id"), row.text("type"), row.textOrNull("key"));
        job.state = SqlTables.constant(JobInfo.State.class, row.text("state"));
        job.priority = row.integer("priority");
        job.dueAt = row.number("due_at");
        job.context = row.textOrNull("context");
        job.exclusion = row.textOrNull("exclusion");
        job.holdsExclusion = row.flag("holds_exclusion");
        job.owner = row.numberOrNull("owner");
        job.token = row.number("token");
        job.claimedAt = Objects.requireNonNullElse(row.numberOrNull("claimed_at"), 0L);
        job.lease = row.numberOrNull("lease");
        job.atMostOnce = row.flag("at_most_once");
        job.failures = row.integer("failures");
        job.error = row.textOrNull("error");
        job.suspicion = row.textOrNull("suspicion");
        job.cancelled = row.flag("cancelled");
        job.followUp = row.textOrNull("follow_up");
        job.schedule = row.textOrNull("schedule");
        job.firing = row.textOrNull("firing");
        job.expiresAt = row.numberOrNull("expires_at");
        job.createdAt = row.number("created_at");
        job.tag = row.text("tag");
        job.slot = row.integer("slot");
        job.linked = row.flag("linked");
        job.progress = row.textOrNull("progress");
        job.payload = row.textOrNull("managed_payload");
        job.managed = job.payload != null;
        return job;
    }
}
