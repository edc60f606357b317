package dev.tockwork.engine.rules;

import dev.tockwork.Preview;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.ScheduleRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads schedules for people. */
public final class Previews {
    private Previews() {}

    public static CompletableFuture<Preview> stored(Edit edit, String name, int count) {
        return edit.loadSchedules(List.of(name), Lock.NONE)
                .thenCompose(_ -> edit.readClock())
                .thenApply(_ -> {
                    Plan plan = edit.plan(name);
                    if (plan == null || plan.row.deleted) {
                        throw noSuchSchedule(name);
                    }
                    return stored(edit, plan, count);
                });
    }

    static Preview stored(Edit edit, Plan plan, int count) {
        ScheduleRow row = plan.row;
        long now = edit.now() - plan.jitter();
        if (row.nextAt != null && row.nextAt > now) {
            return preview(plan, row.nextAt, count);
        }
        if (row.jobId != null) {
            // Its live job is due or running, and so is not among the coming firings.
            row.firings++;
            row.lastAt = edit.now();
        }
        row.decidedThrough = Math.max(row.decidedThrough, now);
        return preview(plan, plan.upcoming(edit.now()), count);
    }

    public static CompletableFuture<Preview> draft(Edit edit, Draft draft, int count) {
        return edit.loadCalendars(draft.calendars(), Lock.NONE)
                .thenCompose(_ -> edit.readClock())
                .thenApply(_ -> {
                    Plan plan = new Plan(new ScheduleRow(draft.name()), edit.definitions());
                    ScheduleEdits.reset(plan.row, edit.now());
                    plan.row.definition = draft.definition();
                    plan.row.startsAt =
                            Objects.requireNonNullElse(plan.definition().times().start(), plan.row.startsAt);
                    return preview(plan, plan.upcoming(edit.now()), count);
                });
    }

    private static Preview preview(Plan plan, @Nullable Long first, int count) {
        List<Instant> firings = new ArrayList<>();
        long most = Math.min(count, plan.allowance());
        long jitter = plan.jitter();
        long shift = plan.followsCompletion() ? jitter : 0;
        for (Long at = first; at != null && firings.size() < most; at = plan.after(at + shift)) {
            firings.add(Micros.instant(at + jitter));
        }
        return new Preview(plan.describe(), List.copyOf(firings));
    }

    public static List<ScheduleInfo> describe(List<ScheduleRow> rows) {
        Definitions definitions = new Definitions();
        return rows.stream()
                .filter(row -> !row.deleted)
                .map(row -> info(new Plan(row, definitions)))
                .toList();
    }

    private static ScheduleInfo info(Plan plan) {
        ScheduleRow row = plan.row;
        String description;
        try {
            description = plan.describe();
        } catch (RuntimeException unreadable) {
            description = plan.definition().times().timing().toString();
        }
        return new ScheduleInfo(
                row.name,
                row.group,
                plan.definition().type(),
                description,
                state(plan),
                plan.fires() ? Micros.nullableInstant(row.nextAt) : null,
                row.jobId,
                row.firings,
                row.failures,
                Micros.nullableInstant(row.lastSuccessAt),
                row.declared != null);
    }

    static ScheduleInfo.State state(Plan plan) {
        return plan.fires() && plan.row.jobId == null ? ScheduleInfo.State.FINISHED : plan.state();
    }

    static IllegalArgumentException noSuchSchedule(String name) {
        return new IllegalArgumentException("There is no schedule named '" + name + "'");
    }
}
