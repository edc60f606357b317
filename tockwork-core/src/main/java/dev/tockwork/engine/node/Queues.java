package dev.tockwork.engine.node;

import dev.tockwork.spi.Claim;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.NodeStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where this node believes the unclaimed jobs are, and so what to claim next. There is a queue for each type, tag and
 * priority, with the position of its first job. Higher priorities go first, and the types of one priority take turns.
 */
final class Queues {
    /** Jobs due this soon are claimed with the others, and started from a local timer. */
    static final long AHEAD = Pace.HORIZON_NANOS / 1000;

    private static final long FIRST_RECHECK = 2_000;
    private static final long LAST_RECHECK = 1_000_000;

    private final Map<String, Kind> kinds;
    private final Set<String> tags;
    private final NavigableMap<Integer, Map<Route, Position>> levels = new TreeMap<>(Comparator.reverseOrder());
    private final Map<Hint, Recheck> rechecks = new HashMap<>();
    private final Shares shares = new Shares();
    /** A priority whose queues the last claim emptied. Lower ones go next, or a trickle there would starve them. */
    private @Nullable Integer emptied;

    private record Position(long dueAt, long id) {}

    private record Recheck(long dueAt, long at, long delay) {}

    /** How many jobs the node has room for. */
    interface Room {
        /** The answer is a moment away, and claiming other types meanwhile would take this one's turn. */
        int NOT_YET_KNOWN = -1;
        /** The node holds enough of this type to fill its slots, so lower priorities must wait. */
        int FULL = -2;

        /** With {@code freeSlotsOnly}, none may wait for a slot. */
        int total(boolean freeSlotsOnly);

        int of(Kind kind);
    }

    Queues(Map<String, Kind> kinds, Set<String> tags) {
        this.kinds = kinds;
        this.tags = tags;
    }

    private boolean serves(String type, String tag) {
        Kind kind = kinds.get(type);
        return kind != null
                && (tag.isEmpty() || tags.contains(tag) || (kind.adapter != null && kind.adapter.serves(tag)));
    }

    void note(Hint hint, long now) {
        if (!serves(hint.type(), hint.tag())) {
            return;
        }
        if (hint.committed()) {
            rewind(hint, hint.dueAt());
            return;
        }
        // Nobody tells us when a caller's transaction commits, so look again at doubling intervals.
        rechecks.merge(
                new Hint(hint.type(), hint.tag(), hint.priority(), 0, false),
                new Recheck(hint.dueAt(), now + FIRST_RECHECK, FIRST_RECHECK),
                (old, fresh) -> new Recheck(
                        Math.max(Math.min(old.dueAt, fresh.dueAt), Math.min(now, fresh.dueAt) - LAST_RECHECK),
                        Math.min(old.at, fresh.at),
                        FIRST_RECHECK));
    }

    private void rewind(Hint queue, long dueAt) {
        level(queue.priority())
                .merge(
                        route(queue.type(), queue.tag()),
                        new Position(dueAt, 0),
                        (old, hinted) -> old.dueAt < dueAt ? old : hinted);
    }

    /** Takes the heads of a survey as the truth, but keeps the order of turns. */
    void surveyed(List<NodeStore.Head> heads) {
        Map<Integer, Set<Route>> found = new HashMap<>();
        for (NodeStore.Head head : heads) {
            if (serves(head.type(), head.tag())) {
                Route route = route(head.type(), head.tag());
                level(head.priority()).put(route, new Position(head.dueAt(), head.id()));
                found.computeIfAbsent(head.priority(), _ -> new HashSet<>()).add(route);
            }
        }
        levels.keySet().retainAll(found.keySet());
        found.forEach((priority, routes) -> level(priority).keySet().retainAll(routes));
    }

    /** The next claim, all of one priority; empty if there is nothing to claim or no room. */
    List<Claim.Part> plan(long now, Room room) {
        recheck(now);
        List<Claim.Part> lower = emptied == null ? List.of() : plan(levels.tailMap(emptied, false), now, room);
        if (!lower.isEmpty()) {
            return lower;
        }
        emptied = null;
        return plan(levels, now, room);
    }

    private List<Claim.Part> plan(Map<Integer, Map<Route, Position>> from, long now, Room room) {
        for (Map.Entry<Integer, Map<Route, Position>> level : from.entrySet()) {
            List<Route> due = new ArrayList<>();
            boolean full = false;
            for (Map.Entry<Route, Position> queue : level.getValue().entrySet()) {
                Kind kind = queue.getKey().kind();
                int fitting = claimAt(kind, queue.getValue()) <= now ? room.of(kind) : 0;
                if (fitting == Room.NOT_YET_KNOWN) {
                    return List.of();
                }
                full |= fitting == Room.FULL;
                if (fitting > 0) {
                    due.add(queue.getKey());
                }
            }
            if (full || !due.isEmpty()) {
                return share(level.getKey(), due, room);
            }
        }
        return List.of();
    }

    private List<Claim.Part> share(int priority, List<Route> due, Room room) {
        List<Claim.Part> parts = new ArrayList<>();
        shares.divide(due, room).forEach((route, limit) -> {
            Kind kind = route.kind();
            Position from = Objects.requireNonNull(level(priority).get(route));
            parts.add(new Claim.Part(
                    kind.type.name(),
                    route.tag(),
                    priority,
                    from.dueAt,
                    from.id,
                    limit,
                    kind.claimsLate() ? 0 : AHEAD,
                    kind.lease,
                    kind.type.isAtMostOnce()));
        });
        return parts;
    }

    /** Moves each queue past what was claimed, and to the back of the turns. */
    void claimed(Claim claim, Claim.Reply reply) {
        int[] counts = new int[claim.parts().size()];
        Claim.Claimed[] last = new Claim.Claimed[counts.length];

        for (Claim.Claimed job : reply.jobs()) {
            counts[job.part()]++;
            last[job.part()] = job;
        }

        emptied = shares.passedOver() ? null : claim.parts().get(0).priority();
        Map<Route, Boolean> filled = new HashMap<>();
        for (int i = 0; i < counts.length; i++) {
            Claim.Part part = claim.parts().get(i);
            Route route = route(part.type(), part.tag());
            Map<Route, Position> level = level(part.priority());
            Long later = reply.later().get(i);
            boolean full = reply.cutShort() || counts[i] == part.limit();
            filled.put(route, full);
            if (full) {
                emptied = null;
                if (counts[i] > 0) {
                    level.remove(route);
                    level.put(route, new Position(last[i].dueAt(), last[i].id() + 1));
                }
            } else {
                level.remove(route);
                if (later != null) {
                    level.put(route, new Position(later, 0));
                }
            }
        }
        shares.claimed(filled);
    }

    /** Whether the last claim took all that was due in its queues, and no lower priority waits for its turn. */
    boolean caughtUp() {
        return emptied != null
                && levels.tailMap(emptied, false).values().stream().allMatch(Map::isEmpty);
    }

    /** The first time after {@code now} at which there is something new to claim. */
    long nextAfter(long now) {
        long next = Long.MAX_VALUE;
        for (Map<Route, Position> level : levels.values()) {
            for (Map.Entry<Route, Position> queue : level.entrySet()) {
                long at = claimAt(queue.getKey().kind(), queue.getValue());
                next = at > now ? Math.min(next, at) : next;
            }
        }
        for (Recheck recheck : rechecks.values()) {
            next = Math.min(next, recheck.at);
        }
        return next;
    }

    private void recheck(long now) {
        rechecks.replaceAll((queue, recheck) -> {
            if (recheck.at > now) {
                return recheck;
            }
            rewind(queue, recheck.dueAt);
            return new Recheck(recheck.dueAt, now + recheck.delay, recheck.delay * 2);
        });
        rechecks.values().removeIf(recheck -> recheck.delay > LAST_RECHECK);
    }

    private static long claimAt(Kind kind, Position position) {
        return kind.claimsLate() ? position.dueAt : position.dueAt - AHEAD / 2;
    }

    private Map<Route, Position> level(int priority) {
        return levels.computeIfAbsent(priority, _ -> new LinkedHashMap<>());
    }

    private Route route(String type, String tag) {
        return new Route(Objects.requireNonNull(kinds.get(type)), tag);
    }
}
