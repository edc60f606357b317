package dev.tockwork.engine.rules;

import static dev.tockwork.Statistics.MAX_COUNT;
import static dev.tockwork.Statistics.MAX_SCHEDULES;
import static dev.tockwork.Statistics.MAX_TYPES;

import dev.tockwork.Statistics;
import dev.tockwork.spi.Census;
import dev.tockwork.spi.Census.Tally;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.ScheduleRow;
import dev.tockwork.spi.Tables;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** One reading of the statistics. */
public final class StatisticsReading {
    /** How many due jobs one reading may count, and how many failed ones. */
    private static final int BUDGET = 20 * MAX_COUNT;

    private final long now;
    private final Set<String> handled = new TreeSet<>();
    private final Tallies running = new Tallies();
    private final Tallies waiting = new Tallies();
    private final Tallies due = new Tallies();
    private final Tallies failed = new Tallies();
    private final Map<String, ScheduleRow> schedules = new LinkedHashMap<>();
    private List<String> types = List.of();
    private boolean moreTypes;
    private int cap;

    private StatisticsReading(long now) {
        this.now = now;
    }

    /** What a node's row publishes of its types, or of its tags. */
    public static String published(Collection<String> names) {
        return Json.write(new TreeSet<>(names));
    }

    public static CompletableFuture<Statistics> read(Tables tables) {
        return tables.now().thenCompose(now -> new StatisticsReading(now).gather(tables));
    }

    private CompletableFuture<Statistics> gather(Tables tables) {
        Census census = tables.census();
        return census.handled(Leases.ALIVE)
                .thenAccept(lists -> lists.forEach(json -> handled.addAll(List.of(Json.read(json, String[].class)))))
                .thenCompose(_ -> census.running(now).thenAccept(running::add))
                .thenCompose(_ -> census.waiting(MAX_COUNT).thenAccept(waiting::add))
                .thenCompose(_ -> census.types(MAX_TYPES + 1).thenAccept(this::chooseTypes))
                .thenCompose(_ -> census.due(types, now, cap).thenAccept(due::add))
                .thenCompose(_ -> census.failed(types, cap).thenAccept(failed::add))
                .thenCompose(_ -> tables.schedules().declared().thenAccept(this::addSchedules))
                .thenCompose(_ -> tables.schedules().page("", MAX_SCHEDULES + 1).thenAccept(this::addSchedules))
                .thenCompose(_ -> census.deadRows())
                .thenApply(deadRows -> new Statistics(
                        Micros.instant(now),
                        types.stream().map(this::ofType).toList(),
                        moreTypes,
                        ofSchedules(),
                        schedules.size() > MAX_SCHEDULES,
                        deadRows.orElse(null)));
    }

    private void chooseTypes(List<String> stored) {
        List<String> all = Stream.of(running.byType.keySet(), handled, new TreeSet<>(stored), waiting.byType.keySet())
                .flatMap(Set::stream)
                .distinct()
                .toList();
        moreTypes = all.size() > MAX_TYPES;
        types = all.stream().limit(MAX_TYPES).sorted().toList();
        cap = Math.min(MAX_COUNT, BUDGET / Math.max(1, types.size()));
    }

    private Statistics.OfType ofType(String type) {
        // The waiters are counted all together, so any type may have more of them.
        boolean capped = due.count(type) >= cap || failed.count(type) >= cap || waiting.total >= MAX_COUNT;
        return new Statistics.OfType(
                type,
                due.count(type) + waiting.count(type),
                age(Math.min(due.since(type), waiting.since(type))),
                running.count(type),
                age(running.since(type)),
                failed.count(type),
                capped,
                handled.contains(type));
    }

    private void addSchedules(List<ScheduleRow> rows) {
        rows.stream()
                .filter(row -> !row.deleted)
                .sorted(Comparator.comparing(row -> row.name))
                .forEach(row -> schedules.putIfAbsent(row.name, row));
    }

    private List<Statistics.OfSchedule> ofSchedules() {
        Definitions definitions = new Definitions();
        return schedules.values().stream()
                .limit(MAX_SCHEDULES)
                .map(row -> new Statistics.OfSchedule(
                        row.name,
                        Previews.state(new Plan(row, definitions)),
                        age(Objects.requireNonNullElse(row.lastSuccessAt, row.createdAt)),
                        row.failures))
                .sorted(Comparator.comparing(Statistics.OfSchedule::name))
                .toList();
    }

    private Duration age(long since) {
        return since < now ? Duration.of(now - since, ChronoUnit.MICROS) : Duration.ZERO;
    }

    private static final class Tallies {
        final Map<String, Tally> byType = new TreeMap<>();
        long total;

        void add(List<Tally> tallies) {
            for (Tally tally : tallies) {
                if (tally.count() > 0) {
                    byType.put(tally.type(), tally);
                    total += tally.count();
                }
            }
        }

        long count(String type) {
            Tally tally = byType.get(type);
            return tally == null ? 0 : tally.count();
        }

        long since(String type) {
            Tally tally = byType.get(type);
            return tally == null ? Long.MAX_VALUE : tally.since();
        }
    }
}
