package dev.tockwork.engine.rules;

import dev.tockwork.Calendar;
import dev.tockwork.Change;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.ScheduleRow;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Tables;
import dev.tockwork.time.TimeJson;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Changes calendars, and with them the schedules that use them. */
public final class CalendarEdits {
    private CalendarEdits() {}

    public static CompletableFuture<Optional<Calendar>> find(Tables tables, String name) {
        return StoredCalendar.load(tables, List.of(name), Lock.NONE)
                .thenApply(found -> Optional.ofNullable(found.get(name)).map(StoredCalendar::parse));
    }

    public static CompletableFuture<Change> put(Edit edit, String name, Calendar calendar) {
        return StoredCalendar.load(edit.tables, List.of(name), Lock.WAIT).thenCompose(found -> {
            StoredCalendar old = found.get(name);
            return store(
                    edit,
                    name,
                    new StoredCalendar(
                            TimeJson.write(calendar),
                            old == null ? null : old.declared(),
                            old == null ? null : old.formerlyDeclared()));
        });
    }

    static CompletableFuture<Change> store(Edit edit, String name, StoredCalendar calendar) {
        return edit.tables
                .settings()
                .put(StoredCalendar.setting(name), Json.write(calendar))
                .thenCompose(_ -> edit.tables.schedules().namesUsingCalendar(name))
                .thenCompose(names -> ScheduleEdits.forEach(edit, names, plan -> replan(edit, plan)))
                .thenApply(_ -> Change.APPLIED);
    }

    private static Change replan(Edit edit, Plan plan) {
        ScheduleRow row = plan.row;
        long now = edit.now() - plan.jitter();
        if (row.nextAt == null || row.nextAt > now) {
            // Past firings that the old calendar excluded stay excluded.
            row.decidedThrough = Math.max(row.decidedThrough, now);
        }
        return ScheduleEdits.rearm(edit, plan, true);
    }

    public static CompletableFuture<Change> delete(Edit edit, String name) {
        return StoredCalendar.load(edit.tables, List.of(name), Lock.WAIT).thenCompose(found -> {
            if (found.isEmpty()) {
                return Stages.of(Change.NOT_FOUND);
            }
            return edit.tables.schedules().namesUsingCalendar(name).thenCompose(users -> {
                if (!users.isEmpty()) {
                    throw new IllegalStateException(
                            "Calendar '" + name + "' is used by schedule '" + users.get(0) + "'");
                }
                return edit.tables
                        .settings()
                        .delete(List.of(StoredCalendar.setting(name)))
                        .thenApply(_ -> Change.APPLIED);
            });
        });
    }
}
