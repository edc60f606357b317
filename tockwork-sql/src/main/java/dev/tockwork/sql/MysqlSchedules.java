package dev.tockwork.sql;

import dev.tockwork.spi.Lock;
import dev.tockwork.spi.ScheduleRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The table of schedules in a caller's transaction on InnoDB. Only a locking read sees past its snapshot, and that also
 * locks the gaps that it passes. So rows of our own stand, for the moment, where it would find none or must stop.
 */
final class MysqlSchedules extends SqlSchedules {
    /** Follows every name, being longer than one may be. */
    private static final String LAST =
            Character.toString(Character.MAX_CODE_POINT).repeat(220);

    private record Fence(
            String name, @Nullable String group, @Nullable String calendars) {}

    /** A schedule, with a digest of its calendars' names. */
    private record User(String name, String digest) {}

    private static final Columns<Fence> FENCE = new Columns<Fence>()
            .text("name", Fence::name)
            .text("group_name", Fence::group)
            .text("calendars", Fence::calendars);

    MysqlSchedules(SqlTables sql) {
        super(sql);
    }

    @Override
    public CompletableFuture<List<ScheduleRow>> get(Collection<String> names, Lock lock) {
        if (lock == Lock.NONE) {
            return super.get(names, lock);
        }
        return super.get(names, Lock.NONE).thenCompose(seen -> {
            Set<String> unseen = new HashSet<>(names);
            seen.forEach(row -> unseen.remove(row.name));
            return sql.traceless(() -> reserve(unseen.stream().sorted().toList())
                    .thenCompose(_ -> super.get(names, lock))
                    .thenCompose(rows -> {
                        rows.stream().filter(row -> !row.definition.isEmpty()).forEach(row -> unseen.remove(row.name));
                        return delete(unseen)
                                .thenApply(_ -> rows.stream()
                                        .filter(row -> !unseen.contains(row.name))
                                        .toList());
                    }));
        });
    }

    @Override
    public CompletableFuture<List<String>> namesInGroup(String group) {
        String first = "\0" + UUID.randomUUID();
        String last = LAST + UUID.randomUUID();
        return fenced(
                List.of(new Fence(first, group, null), new Fence(last, group, null)),
                () -> sql.query("schedule.lock_group")
                        .with("name", group)
                        .with("first", first)
                        .with("last", last)
                        .list(row -> row.text("name")));
    }

    /** No index has each calendar's schedules. One shows whose calendars differ from the snapshot, and locks no row. */
    @Override
    public CompletableFuture<List<String>> namesUsingCalendar(String calendar) {
        return fenced(
                        List.of(new Fence("\0" + UUID.randomUUID(), null, "")),
                        () -> users("schedule.lock_calendar_digests"))
                .thenCompose(latest -> users("schedule.calendar_digests").thenCompose(seen -> {
                    Set<User> same = new HashSet<>(seen);
                    same.retainAll(new HashSet<>(latest));
                    return namesUsingCalendar(
                            calendar,
                            same.stream().map(User::name).toList(),
                            latest.stream()
                                    .filter(user -> !same.contains(user))
                                    .map(User::name)
                                    .toList());
                }));
    }

    private CompletableFuture<List<String>> namesUsingCalendar(
            String calendar, List<String> same, List<String> changed) {
        return super.namesUsingCalendar(calendar).thenCompose(seen -> {
            List<String> names = new ArrayList<>(seen);
            names.retainAll(new HashSet<>(same));
            return sql.query("schedule.lock_using_calendar")
                    .with("calendar", calendar)
                    .each(Columns.NAME, changed, row -> names.add(row.text("name")))
                    .thenApply(_ -> names);
        });
    }

    private CompletableFuture<List<User>> users(String statement) {
        return sql.query(statement).list(row -> new User(row.text("name"), row.text("digest")));
    }

    private <T> CompletableFuture<T> fenced(List<Fence> fences, Supplier<CompletableFuture<T>> read) {
        return sql.traceless(() -> sql.query("schedule.fence")
                .each(FENCE, fences)
                .thenCompose(_ -> read.get())
                .thenCompose(value ->
                        delete(fences.stream().map(Fence::name).toList()).thenApply(_ -> value)));
    }
}
