package dev.tockwork.engine.operations;

import dev.tockwork.Operations;
import dev.tockwork.Operations.Action;
import dev.tockwork.Page;
import dev.tockwork.engine.rules.ErrorText;
import dev.tockwork.engine.rules.Json;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.SettingTable;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Tables;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Who did what: a ring of settings. Its counter is the last lock that a transaction takes. */
public record Actions(Tables tables) {
    private static final String COUNTER = "actions";
    private static final String PREFIX = "action:";
    private static final int LONGEST = 500;

    /** An action as it is stored. */
    public record Deed(
            long at,
            String who,
            String action,
            String target,
            @Nullable Long count) {}

    /** Returns the action's number. */
    public CompletableFuture<Long> add(String who, String action, String target, @Nullable Long count) {
        SettingTable settings = tables.settings();
        return settings.insert(List.of(new SettingTable.Entry(COUNTER, null, "0")))
                .thenCompose(_ -> settings.get(List.of(COUNTER), Lock.WAIT))
                .thenApply(values -> Long.parseLong(Objects.requireNonNull(values.get(COUNTER))) + 1)
                .thenCompose(number -> settings.put(COUNTER, number.toString())
                        .thenCompose(_ -> tables.now())
                        .thenCompose(now ->
                                put(number, new Deed(now, who, cut(action, LONGEST), cut(target, LONGEST), count)))
                        .thenCompose(_ -> settings.delete(
                                number > Operations.KEPT_ACTIONS
                                        ? List.of(name(number - Operations.KEPT_ACTIONS))
                                        : List.of()))
                        .thenApply(_ -> number));
    }

    /** Updates how many jobs a bulk change has changed, unless its entry has been pushed out. */
    public CompletableFuture<Long> recount(long number, long count) {
        return tables.settings()
                .get(List.of(name(number)), Lock.WAIT)
                .thenCompose(stored -> Stages.each(stored.values(), json -> {
                    Deed deed = Json.read(json, Deed.class);
                    return put(number, new Deed(deed.at, deed.who, deed.action, deed.target, count));
                }))
                .thenApply(_ -> number);
    }

    public CompletableFuture<Page<Action>> page(@Nullable String cursor, int limit) {
        return new Directory(tables)
                .settings(PREFIX, cursor, limit)
                .thenApply(page -> Scan.map(page, entry -> {
                    Deed deed = Json.read(entry.value(), Deed.class);
                    return new Action(Micros.instant(deed.at), deed.who, deed.action, deed.target, deed.count);
                }));
    }

    private CompletableFuture<Void> put(long number, Deed deed) {
        return tables.settings().put(name(number), Json.write(deed));
    }

    /** Later actions sort first. */
    private static String name(long number) {
        return PREFIX + (Long.MAX_VALUE - number);
    }

    static String cut(String text, int longest) {
        return ErrorText.clean(text.length() <= longest ? text : text.substring(0, longest - 3) + "...");
    }
}
