package dev.tockwork.sql;

import dev.tockwork.JobInfo;
import dev.tockwork.StoreException;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.NewJob;
import dev.tockwork.spi.Stages;
import dev.tockwork.sql.MysqlKeys.Holding;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * The table of jobs on InnoDB, used so that no gap lock can block an enqueue.
 *
 * <p>At any isolation level, a unique index locks the gaps around a key that is taken, or was until lately. A primary
 * key locks only its record. So a job holds its key by a row of {@link MysqlKeys}, whose primary key that is. And since a
 * caller's transaction may be REPEATABLE READ, where locking a missing row locks its gap, rows are first looked for
 * without a lock.
 */
final class MysqlJobs extends SqlJobs {
    private final MysqlKeys keys;

    MysqlJobs(SqlTables sql) {
        super(sql);
        keys = new MysqlKeys(sql, this);
    }

    @Override
    public CompletableFuture<List<Optional<Inserted>>> insert(List<NewJob> jobs) {
        if (jobs.isEmpty()) {
            return Stages.of(List.of());
        }
        Set<Key> open = jobs.stream().flatMap(job -> key(job).stream()).collect(Collectors.toSet());
        CompletableFuture<Map<Key, JobRow>> held =
                keys.rows(open, Lock.NONE).thenCompose(seen -> keys.holders(seen.keySet(), Lock.WAIT));
        return held.thenCompose(holders -> {
            open.removeAll(holders.keySet());
            List<Integer> free = new ArrayList<>();
            for (int i = 0; i < jobs.size(); i++) {
                if (key(jobs.get(i)).map(open::remove).orElse(true)) {
                    free.add(i);
                }
            }
            return store(free.stream().map(jobs::get).toList()).thenApply(stored -> {
                List<Optional<Inserted>> results = new ArrayList<>();
                jobs.forEach(job -> results.add(Optional.empty()));
                for (int n = 0; n < free.size(); n++) {
                    results.set(free.get(n), stored.get(n));
                }
                return results;
            });
        });
    }

    /** Stores jobs whose keys looked free, and takes out again those that lose the race for one. */
    private CompletableFuture<List<Optional<Inserted>>> store(List<NewJob> jobs) {
        if (jobs.isEmpty()) {
            return Stages.of(List.of());
        }
        return sql.now()
                .thenCompose(now -> newIds(jobs, now).thenCompose(ids -> {
                    List<Holding> wanted = new ArrayList<>();
                    List<Long> firings = new ArrayList<>();
                    for (int i = 0; i < jobs.size(); i++) {
                        long id = ids.get(i);
                        key(jobs.get(i)).ifPresent(key -> wanted.add(new Holding(key, id)));
                        if (jobs.get(i).payload() == null) {
                            firings.add(id);
                        }
                    }
                    return sql.query("job.copy_payload")
                            .each(Columns.ID, firings)
                            .thenCompose(_ -> take(wanted))
                            .thenCompose(lost -> super.delete(lost).thenApply(_ -> {
                                List<Optional<Inserted>> results = new ArrayList<>();
                                for (int i = 0; i < jobs.size(); i++) {
                                    NewJob job = jobs.get(i);
                                    long dueAt = Objects.requireNonNullElse(job.dueAt(), now + job.delay());
                                    results.add(Optional.of(new Inserted(ids.get(i), dueAt))
                                            .filter(row -> !lost.contains(row.id())));
                                }
                                return results;
                            }));
                }));
    }

    /** An INSERT of a known number of rows gets its ids in one piece. */
    private CompletableFuture<List<Long>> newIds(List<NewJob> jobs, long now) {
        return sql.query("job.insert")
                .with("asked_at", now)
                .each(NEW, jobs, row -> {
                    long step = row.number("step");
                    return LongStream.iterate(row.number("id"), id -> id + step).limit(row.number("jobs"));
                })
                .thenApply(slices -> slices.stream().flatMap(LongStream::boxed).toList());
    }

    /** Gives these jobs their keys, and returns the ids of those whose key has another holder. */
    private CompletableFuture<Set<Long>> take(List<Holding> wanted) {
        Set<Key> asked = new HashSet<>();
        return keys.take(wanted)
                .thenApply(held -> wanted.stream()
                        .filter(own -> held.containsKey(own.key()) || !asked.add(own.key()))
                        .map(Holding::id)
                        .collect(Collectors.toSet()));
    }

    @Override
    public CompletableFuture<List<JobRow>> holding(Collection<Key> wanted, Lock lock) {
        return keys.holders(wanted, lock).thenApply(holders -> List.copyOf(holders.values()));
    }

    /** A caller asks only about a schedule's turn, which has one place. */
    @Override
    public CompletableFuture<List<Holder>> exclusionHolders(Collection<String> exclusions) {
        if (!sql.onSnapshot()) {
            return super.exclusionHolders(exclusions);
        }
        return holding(
                        exclusions.stream()
                                .map(name -> MysqlKeys.ofExclusion(name, 0))
                                .toList(),
                        Lock.LATEST)
                .thenApply(jobs -> jobs.stream()
                        .map(job -> new Holder(Objects.requireNonNull(job.exclusion), job.slot, job.id))
                        .toList());
    }

    /**
     * A job that the caller's snapshot does not show has either finished, or is newer than that. To lock it might lock
     * the gap at the table's end, where every new job goes. So a row of our own first closes that gap off.
     */
    @Override
    public CompletableFuture<List<JobRow>> get(Collection<Long> ids, Lock lock) {
        List<Long> inLockOrder = ids.stream().sorted().distinct().toList();
        if (!sql.seesPastSnapshot(lock)) {
            return super.get(inLockOrder, lock);
        }
        return sql.query("job.seen")
                .each(Columns.ID, inLockOrder, row -> true)
                .thenCompose(seen -> seen.size() == inLockOrder.size()
                        ? super.get(inLockOrder, lock)
                        : sql.traceless(this::fence)
                                .thenCompose(end -> super.get(
                                        inLockOrder.stream()
                                                .filter(id -> id < end)
                                                .toList(),
                                        lock == Lock.LATEST ? Lock.WAIT : lock)));
    }

    private CompletableFuture<Long> fence() {
        return sql.query("job.fence")
                .list(row -> row.number("id"))
                .thenCompose(ids -> super.delete(ids).thenApply(_ -> ids.get(0)));
    }

    /** Locking through the index of waiters would lock its gaps. */
    @Override
    public CompletableFuture<List<JobRow>> waiters(Map<String, Integer> exclusions, Lock lock) {
        if (!sql.onSnapshot()) {
            return super.waiters(exclusions, lock);
        }
        return stillWaiting(exclusions, lock, 1);
    }

    /** The first that a snapshot shows may have left the line since, so it looks further while they have. */
    private CompletableFuture<List<JobRow>> stillWaiting(Map<String, Integer> exclusions, Lock lock, long reach) {
        Map<String, Integer> further = new HashMap<>(exclusions);
        further.replaceAll((name, most) -> (int) Math.min(Integer.MAX_VALUE, most * reach));
        return super.waiters(further, Lock.NONE)
                .thenCompose(seen -> get(seen.stream().map(job -> job.id).toList(), lock)
                        .thenCompose(current -> {
                            Map<Long, JobRow> byId =
                                    current.stream().collect(Collectors.toMap(job -> job.id, job -> job));
                            Map<String, Integer> missing = new HashMap<>(exclusions);
                            List<JobRow> found = new ArrayList<>();
                            for (JobRow then : seen) {
                                String name = Objects.requireNonNull(then.exclusion);
                                JobRow now = byId.get(then.id);
                                further.merge(name, -1, Integer::sum);
                                if (now != null
                                        && now.state == JobInfo.State.WAITING
                                        && missing.merge(name, -1, Integer::sum) >= 0) {
                                    found.add(now);
                                }
                            }
                            boolean more = missing.entrySet().stream()
                                    .anyMatch(line ->
                                            line.getValue() > 0 && Objects.equals(further.get(line.getKey()), 0));
                            return more ? stillWaiting(exclusions, lock, reach * 4) : Stages.of(found);
                        }));
    }

    /** Lets go of the keys and exclusions that the jobs no longer hold, and takes their new ones. */
    @Override
    public CompletableFuture<Void> update(Collection<JobRow> jobs) {
        Set<Holding> after = MysqlKeys.holdings(jobs);
        return super.get(jobs.stream().map(job -> job.id).toList(), Lock.WAIT)
                .thenApply(MysqlKeys::holdings)
                .thenCompose(before -> keys.release(MysqlKeys.only(before, held -> !after.contains(held)))
                        .thenCompose(_ -> take(MysqlKeys.only(after, held -> !before.contains(held)))))
                .thenCompose(lost -> lost.isEmpty()
                        ? super.update(jobs)
                        : CompletableFuture.failedFuture(new StoreException(
                                StoreException.Kind.CONFLICT,
                                "Another job has just taken the key or the exclusion of job " + lost,
                                null)));
    }

    @Override
    public CompletableFuture<Void> delete(Collection<Long> ids) {
        return keys.releaseAll(ids).thenCompose(_ -> super.delete(ids));
    }

    private static Optional<Key> key(NewJob job) {
        return Optional.ofNullable(job.key()).map(key -> new Key(job.type(), key));
    }
}
