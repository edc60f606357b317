package dev.tockwork.engine.rules;

import dev.tockwork.Calendar;
import dev.tockwork.Change;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.ScheduleRow;
import dev.tockwork.spi.Stages;
import dev.tockwork.time.TimeJson;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what is stored in line with what the live nodes declare in code.
 *
 * <p>Each node publishes a digest of each of its declarations, and the stored row keeps the digest that it came from
 * and the one before. A starting node stores its version, unless that is the one just replaced and the newer one's
 * nodes are alive. A running node stores its version when no live node declares the stored one. So a rollout takes
 * effect with its first node, and a rollback when the last newer node has gone.
 */
public final class Declarations {
    /** A running node goes by the rows alone: after an outage every node looks silent, and reclaiming sorts that out. */
    private static final long ANY_AGE = Long.MAX_VALUE / 2;

    private final List<Draft> schedules;
    private final Map<String, Calendar> calendars;
    private final Digests mine;

    /** By name. */
    record Digests(Map<String, String> schedules, Map<String, String> calendars) {}

    /** A schedule, and a value for its payload that is the same in every JVM, as the JSON of a set or a map need not be. */
    public record Declared(Draft draft, @Nullable Object payload) {}

    public Declarations(List<Declared> schedules, Map<String, Calendar> calendars) {
        this.schedules = schedules.stream().map(Declared::draft).toList();
        this.calendars = new TreeMap<>(calendars);
        mine = new Digests(new TreeMap<>(), new TreeMap<>());
        for (Declared declared : schedules) {
            Draft draft = declared.draft;
            mine.schedules()
                    .put(
                            draft.name(),
                            digest(Arrays.asList(draft.name(), draft.group(), draft.definition(), declared.payload)));
        }
        calendars.forEach((name, calendar) -> mine.calendars().put(name, digest(parts(calendar))));
    }

    /** What this node's row publishes. */
    public String json() {
        return Json.write(mine);
    }

    /** The steps that bring the store in line, a transaction each so that none holds locks out of order. */
    public List<Function<Edit, CompletableFuture<Change>>> steps(boolean starting) {
        List<Function<Edit, CompletableFuture<Change>>> steps = new ArrayList<>();
        calendars.forEach((name, calendar) -> steps.add(edit -> syncCalendar(edit, name, calendar, starting)));
        steps.add(edit -> syncSchedules(edit, starting));
        return steps;
    }

    private CompletableFuture<Change> syncCalendar(Edit edit, String name, Calendar calendar, boolean starting) {
        String digest = Objects.requireNonNull(mine.calendars().get(name));
        return StoredCalendar.load(edit.tables, List.of(name), Lock.WAIT).thenCompose(found -> {
            StoredCalendar old = found.get(name);
            String stored = old == null ? null : old.declared();
            String former = old == null ? null : old.formerlyDeclared();
            return live(edit, starting)
                    .thenCompose(live ->
                            prevails(digest, stored, former, digestsOf(live, Digests::calendars, name), starting)
                                    ? CalendarEdits.store(
                                            edit, name, new StoredCalendar(TimeJson.write(calendar), digest, stored))
                                    : Stages.of(Change.APPLIED));
        });
    }

    private CompletableFuture<Change> syncSchedules(Edit edit, boolean starting) {
        // Rows before nodes: a node publishes before it stores, so whoever stored a row is among the nodes we see.
        return edit.tables
                .schedules()
                .declared()
                .thenCompose(rows -> live(edit, starting).thenCompose(live -> {
                    Map<String, ScheduleRow> seen =
                            rows.stream().collect(Collectors.toMap(row -> row.name, row -> row));
                    List<Draft> stale = schedules.stream()
                            .filter(draft -> {
                                ScheduleRow row = seen.get(draft.name());
                                return row == null || row.orphaned || prevails(row, live, starting);
                            })
                            .toList();
                    List<String> orphans = rows.stream()
                            .filter(row -> !row.orphaned && !mine.schedules().containsKey(row.name))
                            .filter(row -> digestsOf(live, Digests::schedules, row.name)
                                    .isEmpty())
                            .map(row -> row.name)
                            .toList();
                    return ScheduleEdits.forDrafts(
                                    edit, stale, (plan, draft) -> declare(edit, plan, draft, live, starting))
                            .thenCompose(_ -> ScheduleEdits.forEach(edit, orphans, plan -> orphan(edit, plan, seen)));
                }));
    }

    private Change declare(Edit edit, Plan plan, Draft draft, List<Digests> live, boolean starting) {
        ScheduleRow row = plan.row;
        boolean wasOrphaned = row.orphaned;
        row.orphaned = false;
        if (!row.deleted && !prevails(row, live, starting)) {
            return wasOrphaned ? ScheduleEdits.rearm(edit, plan, false) : Change.APPLIED;
        }
        Change change = ScheduleEdits.put(edit, plan, draft);
        row.formerlyDeclared = row.declared;
        row.declared = mine.schedules().get(row.name);
        return change;
    }

    /** It keeps its next firing, so that an application that was merely down finds its place again. */
    private static Change orphan(Edit edit, Plan plan, Map<String, ScheduleRow> seen) {
        if (!Objects.equals(plan.row.declared, Objects.requireNonNull(seen.get(plan.row.name)).declared)) {
            return Change.APPLIED;
        }
        plan.row.orphaned = true;
        return ScheduleEdits.rearm(edit, plan, false);
    }

    private boolean prevails(ScheduleRow row, List<Digests> live, boolean starting) {
        String digest = Objects.requireNonNull(mine.schedules().get(row.name));
        return prevails(
                digest, row.declared, row.formerlyDeclared, digestsOf(live, Digests::schedules, row.name), starting);
    }

    static boolean prevails(
            String mine, @Nullable String stored, @Nullable String former, Set<String> live, boolean starting) {
        return !mine.equals(stored) && (stored == null || !live.contains(stored) || (starting && !mine.equals(former)));
    }

    private static CompletableFuture<List<Digests>> live(Edit edit, boolean starting) {
        return edit.tables
                .nodes()
                .declarations(starting ? Leases.ALIVE : ANY_AGE)
                .thenApply(all -> all.stream()
                        .distinct()
                        .map(json -> Json.read(json, Digests.class))
                        .toList());
    }

    private static Set<String> digestsOf(List<Digests> live, Function<Digests, Map<String, String>> kind, String name) {
        return live.stream()
                .map(node -> kind.apply(node).get(name))
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    private static Set<String> parts(Calendar calendar) {
        Set<String> parts = new TreeSet<>();
        TimeJson.write(calendar).forEach(list -> list.forEach(part -> parts.add(part.toString())));
        return parts;
    }

    private static String digest(Object declaration) {
        return UUID.nameUUIDFromBytes(Json.write(declaration).getBytes(StandardCharsets.UTF_8))
                .toString();
    }
}
