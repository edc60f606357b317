package dev.tockwork.engine.node;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Divides a claim's room evenly among the types that are due. Nobody knows beforehand how many jobs a type has. So when
 * some leave their shares unused, those that wanted more have the next claim to themselves, and so on among them. Otherwise
 * a backlog beside many trickles would get a sliver of every claim.
 */
final class Shares {
    /** Of the last division: those that could have taken more. */
    private final Set<Route> wanting = new HashSet<>();

    private Set<Route> owed = Set.of();
    private boolean passedOver;

    /** The most jobs of each, in the order given. Those for which no room is left are missing. */
    Map<Route, Integer> divide(List<Route> due, Queues.Room room) {
        List<Route> first = due.stream().filter(owed::contains).toList();
        passedOver = !first.isEmpty() && first.size() < due.size();
        List<Route> served = oneOfEachType(passedOver ? first : due);
        // Prefetching would never leave a slot free for a type that needs one.
        int left = room.total(served.stream().anyMatch(route -> route.kind().claimsLate()));
        wanting.clear();
        wanting.addAll(served);
        Map<Route, Integer> limits = new LinkedHashMap<>();
        for (int i = 0; i < served.size() && left > 0; i++) {
            Route route = served.get(i);
            int fitting = Math.max(1, room.of(route.kind()));
            int limit = Math.min(fitting, (left - 1) / (served.size() - i) + 1);
            if (limit == fitting) {
                wanting.remove(route);
            }
            left -= limit;
            limits.put(route, limit);
        }
        return limits;
    }

    /** A claim takes one tag of each type, and the others have the next turns. */
    private static List<Route> oneOfEachType(List<Route> routes) {
        Map<Kind, Route> first = new LinkedHashMap<>();
        routes.forEach(route -> first.putIfAbsent(route.kind(), route));
        return new ArrayList<>(first.values());
    }

    /** Whether the last division left out some that were due, in favour of those that were owed. */
    boolean passedOver() {
        return passedOver;
    }

    /** Takes the parts of the claim that followed the last division, and whether each reached its limit. */
    void claimed(Map<Route, Boolean> filled) {
        wanting.removeIf(route -> !filled.getOrDefault(route, true));
        long hungry = filled.keySet().stream().filter(wanting::contains).count();
        owed = hungry > 0 && hungry < filled.size() ? Set.copyOf(wanting) : Set.of();
    }
}
