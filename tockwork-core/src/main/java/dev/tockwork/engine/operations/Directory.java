package dev.tockwork.engine.operations;

import dev.tockwork.NodeFilter;
import dev.tockwork.NodeInfo;
import dev.tockwork.Page;
import dev.tockwork.ScheduleFilter;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.engine.rules.Json;
import dev.tockwork.engine.rules.Leases;
import dev.tockwork.engine.rules.Previews;
import dev.tockwork.engine.rules.ScheduleReading;
import dev.tockwork.spi.Inspection.Member;
import dev.tockwork.spi.Inspection.Position;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.SettingTable;
import dev.tockwork.spi.Tables;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Lists schedules, calendars and nodes. */
public record Directory(Tables tables) {
    public CompletableFuture<Page<ScheduleInfo>> schedules(ScheduleFilter filter, @Nullable String cursor, int limit) {
        Scan.Leg<ScheduleInfo> leg =
                (after, most) -> tables.schedules().page(Scan.name(after), most).thenApply(Previews::describe);
        return new Scan<>(List.of(leg), schedule -> Position.of(schedule.name()), schedule -> matches(filter, schedule))
                .page(cursor, limit);
    }

    private static boolean matches(ScheduleFilter filter, ScheduleInfo schedule) {
        return Scan.is(filter.state(), schedule.state())
                && Scan.is(filter.type(), schedule.type())
                && Scan.is(filter.group(), schedule.group())
                && Scan.mentions(filter.search(), schedule.name(), schedule.group(), schedule.type());
    }

    public CompletableFuture<Page<String>> calendars(@Nullable String cursor, int limit) {
        String prefix = ScheduleReading.CALENDARS;
        return settings(prefix, cursor, limit)
                .thenApply(page -> Scan.map(page, entry -> entry.name().substring(prefix.length())));
    }

    CompletableFuture<Page<SettingTable.Entry>> settings(String prefix, @Nullable String cursor, int limit) {
        Scan.Leg<SettingTable.Entry> leg = (after, most) -> tables.settings().page(prefix, Scan.name(after), most);
        return new Scan<>(List.of(leg), entry -> Position.of(entry.name()), entry -> true).page(cursor, limit);
    }

    public CompletableFuture<Page<NodeInfo>> nodes(NodeFilter filter, @Nullable String cursor, int limit) {
        Scan.Leg<Member> leg = (after, most) -> tables.inspection().nodes(Scan.id(after, Long.MIN_VALUE), most);
        return tables.now()
                .thenCompose(now -> new Scan<>(
                                List.of(leg),
                                node -> Position.of(node.id()),
                                node -> matches(filter, info(node, now, 0)))
                        .page(cursor, limit)
                        .thenCompose(page -> tables.inspection()
                                .claimsByNode()
                                .thenApply(claims ->
                                        Scan.map(page, node -> info(node, now, claims.getOrDefault(node.id(), 0L))))));
    }

    private static boolean matches(NodeFilter filter, NodeInfo node) {
        return Scan.is(filter.live(), node.live())
                && (filter.type() == null || node.types().contains(filter.type()))
                && (filter.tag() == null || node.tags().contains(filter.tag()));
    }

    static NodeInfo info(Member node, long now, long jobs) {
        return new NodeInfo(
                node.id(),
                node.name(),
                Micros.instant(node.startedAt()),
                Micros.instant(node.renewedAt()),
                now - node.renewedAt() < Leases.ALIVE,
                List.of(Json.read(node.types(), String[].class)),
                List.of(Json.read(node.tags(), String[].class)),
                jobs);
    }
}
