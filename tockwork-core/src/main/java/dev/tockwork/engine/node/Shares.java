package dev.tockwork.engine.node;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Divides a claim's room evenly among the types that are due. Nobody knows beforehand how many jobs a type has. So when
 * some leave their shares unused, those that wanted more have the next claim to themselves, or a backlog beside many
 * trickles would get a sliver of every claim.
 */
final class Shares {
    /** Of the last division: the types that could have taken more. */
    private final Set<Kind> wanting = new HashSet<>();

    private Set<Kind> owed = Set.of();

    /** The most jobs of each type, in the order given. Types for which no room is left are missing. */
    Map<Kind, Integer> divide(Collection<Kind> due, Queues.Room room) {
        List<Kind> first = due.stream().filter(owed::contains).toList();
        Collection<Kind> served = first.isEmpty() ? due : first;
        // Prefetching would never leave a slot free for a type that needs one.
        int left = room.total(served.stream().anyMatch(Kind::claimsLate));
        wanting.clear();
        wanting.addAll(served);
        Map<Kind, Integer> limits = new LinkedHashMap<>();
        for (Kind kind : served) {
            if (left <= 0) {
                break;
            }
            int fitting = Math.max(1, room.of(kind));
            int limit = Math.min(fitting, (left - 1) / (served.size() - limits.size()) + 1);
            if (limit == fitting) {
                wanting.remove(kind);
            }
            left -= limit;
            limits.put(kind, limit);
        }
        return limits;
    }

    /** Takes the types of the claim that followed the last division, and whether each reached its limit. */
    void claimed(Map<Kind, Boolean> filled) {
        filled.forEach((kind, full) -> {
            if (!full) {
                wanting.remove(kind);
            }
        });
        long hungry = filled.keySet().stream().filter(wanting::contains).count();
        owed = hungry > 0 && hungry < filled.size() ? Set.copyOf(wanting) : Set.of();
    }
}
