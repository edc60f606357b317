package dev.tockwork.sql;

import dev.tockwork.JobInfo;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.SettingTable;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which job holds each key on InnoDB. An exclusion is held in the same way, as a key of the empty type.
 *
 * <p>Whoever wants a key locks its row and then the holder. Whoever lets one go has locked the job first, and so must
 * not wait for the key's row. It leaves a locked row behind, for the other to take over, and a note in case that one
 * rolls back. A row therefore counts only if the job that it names still holds the key.
 */
record MysqlKeys(SqlTables sql, JobTable jobs) {
    record Holding(JobTable.Key key, long id) {
        boolean exclusive() {
            return key.type().isEmpty();
        }
    }

    /** Which of a job's rows we have locked. */
    private record Locked(long id, String type, @Nullable String held, boolean key, boolean exclusion) {}

    /** Starts the name of a setting that notes a row left behind. The job's id and key follow, and the value is its type. */
    private static final String LEFT = "left-key:";

    private static final int SWEEP = 1000;

    private static final Columns<Holding> HOLDING = new Columns<Holding>()
            .text("type", holding -> holding.key.type())
            .text("key", holding -> holding.key.key())
            .number("id", Holding::id);

    static JobTable.Key ofExclusion(String exclusion, int slot) {
        return new JobTable.Key("", slot + " " + exclusion);
    }

    static Set<Holding> holdings(Collection<JobRow> jobs) {
        Set<Holding> held = new HashSet<>();
        for (JobRow job : jobs) {
            if (job.key != null && job.state != JobInfo.State.FAILED) {
                held.add(new Holding(new JobTable.Key(job.type, job.key), job.id));
            }
            if (job.holdsExclusion) {
                held.add(new Holding(ofExclusion(Objects.requireNonNull(job.exclusion), job.slot), job.id));
            }
        }
        return held;
    }

    /** The job that each key's row names. */
    CompletableFuture<Map<JobTable.Key, Long>> rows(Collection<JobTable.Key> keys, Lock lock) {
        return sql.query("key.holders")
                .lock(lock)
                .each(
                        SqlJobs.KEY,
                        keys.stream().sorted(SqlJobs.LOCK_ORDER).toList(),
                        row -> Map.entry(new JobTable.Key(row.text("type"), row.text("key")), row.number("job_id")))
                .thenApply(rows ->
                        rows.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (a, b) -> a)));
    }

    /** Only a write sees past a snapshot without locking a gap, so a caller takes the keys, and frees those that it got. */
    CompletableFuture<Map<JobTable.Key, JobRow>> holders(Collection<JobTable.Key> keys, Lock lock) {
        if (!sql.seesPastSnapshot(lock)) {
            return rows(keys, lock).thenCompose(rows -> holders(rows, lock));
        }
        List<Holding> probes =
                keys.stream().distinct().map(key -> new Holding(key, 0)).toList();
        return sql.traceless(() -> take(probes)
                .thenCompose(held -> sql.query("key.release")
                        .each(HOLDING, only(probes, probe -> !held.containsKey(probe.key)))
                        .thenApply(_ -> held)));
    }

    private CompletableFuture<Map<JobTable.Key, JobRow>> holders(Map<JobTable.Key, Long> rows, Lock lock) {
        return jobs.get(rows.values(), lock).thenApply(found -> {
            Map<JobTable.Key, JobRow> holders = new HashMap<>();
            for (JobRow job : found) {
                holdings(List.of(job)).stream()
                        .filter(holding -> Objects.equals(rows.get(holding.key), job.id))
                        .forEach(holding -> holders.put(holding.key, job));
            }
            return holders;
        });
    }

    /** Gives these jobs the keys that are free, and returns the holders of the others, locked. */
    CompletableFuture<Map<JobTable.Key, JobRow>> take(List<Holding> wanted) {
        List<Holding> inLockOrder = wanted.stream()
                .sorted(Comparator.comparing(Holding::key, SqlJobs.LOCK_ORDER))
                .toList();
        return sql.query("key.take")
                .each(HOLDING, inLockOrder)
                .thenCompose(_ -> rows(wanted.stream().map(Holding::key).toList(), Lock.NONE))
                .thenCompose(contested -> {
                    wanted.forEach(own -> contested.remove(own.key, own.id));
                    return holders(contested, Lock.WAIT)
                            .thenCompose(held -> sql.query("key.take_over")
                                    .each(
                                            HOLDING,
                                            only(
                                                    wanted,
                                                    own -> contested.containsKey(own.key)
                                                            && !held.containsKey(own.key)))
                                    .thenApply(_ -> held));
                });
    }

    /** Lets go of all that these locked jobs hold. */
    CompletableFuture<Void> releaseAll(Collection<Long> ids) {
        return release(ids, ids);
    }

    /** Lets go of some of what locked jobs hold, before their rows are changed. */
    CompletableFuture<Void> release(List<Holding> holdings) {
        Map<Boolean, Set<Long>> ids = holdings.stream()
                .collect(Collectors.partitioningBy(
                        Holding::exclusive, Collectors.mapping(Holding::id, Collectors.toSet())));
        return release(Objects.requireNonNull(ids.get(false)), Objects.requireNonNull(ids.get(true)));
    }

    private CompletableFuture<Void> release(Collection<Long> ofKeys, Collection<Long> ofExclusions) {
        Set<Long> keyed = new HashSet<>(ofKeys);
        Set<Long> exclusive = new HashSet<>(ofExclusions);
        Set<Long> all = new HashSet<>(keyed);
        all.addAll(exclusive);
        return sql.query("key.lock_of_jobs")
                .each(
                        Columns.ID,
                        all,
                        row -> new Locked(
                                row.number("id"),
                                row.text("type"),
                                row.textOrNull("held"),
                                row.flag("keyed"),
                                row.flag("excluding")))
                .thenCompose(rows -> sql.query("key.release_of_jobs")
                        .each(Columns.ID, ids(rows, row -> row.key && keyed.contains(row.id)))
                        .thenCompose(_ -> sql.query("key.release_exclusions")
                                .each(Columns.ID, ids(rows, row -> row.exclusion && exclusive.contains(row.id))))
                        .thenCompose(_ -> sql.settings()
                                .put(rows.stream()
                                        .filter(row -> row.held != null && !row.key && keyed.contains(row.id))
                                        .map(row ->
                                                new SettingTable.Entry(LEFT + row.id + ":" + row.held, null, row.type))
                                        .toList())));
    }

    /** Deletes the rows that were left behind and not taken over, since they would refuse an enqueue by SQL. */
    CompletableFuture<Optional<String>> sweep(String after) {
        return sql.settings().page(LEFT, after, SWEEP).thenCompose(notes -> {
            Map<Holding, String> noted =
                    notes.stream().collect(Collectors.toMap(MysqlKeys::left, SettingTable.Entry::name));
            Set<JobTable.Key> keys = noted.keySet().stream().map(Holding::key).collect(Collectors.toSet());
            return rows(keys, Lock.NONE)
                    .thenCompose(all -> rows(all.keySet(), Lock.SKIP)
                            .thenCompose(locked -> holders(locked, Lock.NONE)
                                    .thenCompose(held -> sql.query("key.release")
                                            .each(
                                                    HOLDING,
                                                    only(
                                                            noted.keySet(),
                                                            left -> names(locked, left)
                                                                    && !held.containsKey(left.key))))
                                    // A row that is still locked keeps its note.
                                    .thenCompose(_ -> sql.settings()
                                            .delete(only(
                                                            noted.keySet(),
                                                            left -> locked.containsKey(left.key) || !names(all, left))
                                                    .stream()
                                                    .map(noted::get)
                                                    .toList()))))
                    .thenApply(_ -> notes.stream().skip(SWEEP - 1L).findFirst().map(SettingTable.Entry::name));
        });
    }

    private static Holding left(SettingTable.Entry note) {
        String[] parts = note.name().split(":", 3);
        return new Holding(new JobTable.Key(note.value(), parts[2]), Long.parseLong(parts[1]));
    }

    private static boolean names(Map<JobTable.Key, Long> rows, Holding holding) {
        return Objects.equals(rows.get(holding.key), holding.id);
    }

    private static List<Long> ids(List<Locked> rows, Predicate<Locked> wanted) {
        return rows.stream().filter(wanted).map(Locked::id).toList();
    }

    static List<Holding> only(Collection<Holding> holdings, Predicate<Holding> wanted) {
        return holdings.stream().filter(wanted).toList();
    }
}
