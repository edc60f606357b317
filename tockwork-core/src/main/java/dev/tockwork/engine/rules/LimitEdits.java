package dev.tockwork.engine.rules;

import dev.tockwork.Limit;
import dev.tockwork.LimitInfo;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.SettingTable;
import dev.tockwork.spi.Tables;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The limits that are set at run time. A node reads them when it registers, and a change raises every node's epoch, which
 * makes it register again before it claims. So a claim pays nothing for them.
 */
public final class LimitEdits {
    private static final String PREFIX = "limits:";
    private static final String TYPE = PREFIX + "type:";
    private static final String PAUSE = PREFIX + "pause:";
    private static final String NODE = PREFIX + "node:";

    private static final String CODED = "coded-limit:";

    private record StoredPause(String by, long at) {}

    private LimitEdits() {}

    /** Keeps a change from missing a node whose row is not yet committed. Any row that always exists would do. */
    public static CompletableFuture<?> lock(Tables tables) {
        return tables.settings().get(List.of("schema_version"), Lock.WAIT);
    }

    public static CompletableFuture<LimitInfo> read(Tables tables) {
        return tables.settings()
                .page(PREFIX, "", Integer.MAX_VALUE)
                .thenApply(entries -> new LimitInfo(
                        named(
                                entries,
                                TYPE,
                                json -> Json.read(json, StoredLimit.class).parse()),
                        named(entries, PAUSE, json -> {
                            StoredPause pause = Json.read(json, StoredPause.class);
                            return new LimitInfo.Pause(pause.by, Micros.instant(pause.at));
                        }),
                        named(entries, NODE, Integer::valueOf)));
    }

    private static <T> Map<String, T> named(
            List<SettingTable.Entry> entries, String prefix, Function<String, T> parse) {
        Map<String, T> values = new TreeMap<>();
        entries.stream()
                .filter(entry -> entry.name().startsWith(prefix))
                .forEach(entry -> values.put(entry.name().substring(prefix.length()), parse.apply(entry.value())));
        return Collections.unmodifiableMap(values);
    }

    public static CompletableFuture<Void> pause(Edit edit, String type, String by) {
        return edit.readClock().thenCompose(_ -> change(edit, PAUSE + type, new StoredPause(by, edit.now())));
    }

    public static CompletableFuture<Void> resume(Edit edit, String type) {
        return change(edit, PAUSE + type, null);
    }

    public static CompletableFuture<Void> node(Edit edit, String name, @Nullable Integer concurrency) {
        return change(edit, NODE + name, concurrency);
    }

    /** The jobs that are running count against the new limit. */
    public static CompletableFuture<Void> limit(Edit edit, String type, @Nullable Limit limit) {
        JobTable jobs = edit.tables.jobs();
        // Any waiting is done before the nodes' rows are locked, which holds up their renewals.
        return Meter.await(edit.tables, type)
                .thenCompose(_ -> change(edit, TYPE + type, limit == null ? null : StoredLimit.of(limit)))
                .thenCompose(_ -> jobs.claimed(type))
                .thenCompose(ids -> Meter.restart(edit.tables, type, ids));
    }

    /** Lets those that wait for the exclusions of a type's running jobs try a limit that has been raised. */
    public static CompletableFuture<Void> wakeWaiters(Edit edit, String type) {
        JobTable jobs = edit.tables.jobs();
        return jobs.claimed(type)
                .thenCompose(ids -> jobs.get(ids, Lock.NONE))
                .thenAccept(running -> running.stream()
                        .filter(job -> job.holdsExclusion)
                        .forEach(job -> edit.promote(Objects.requireNonNull(job.exclusion), 1)));
    }

    /** Notes the limits in a starting node's code, for those who want to know why a job waits. */
    public static CompletableFuture<Void> declare(Tables tables, Map<String, Limit> limits) {
        List<SettingTable.Entry> counted = limits.entrySet().stream()
                .filter(entry -> Meter.counts(entry.getValue()))
                .map(entry -> new SettingTable.Entry(
                        CODED + entry.getKey(), null, Json.write(StoredLimit.of(entry.getValue()))))
                .toList();
        return tables.settings()
                .delete(limits.keySet().stream().map(type -> CODED + type).toList())
                .thenCompose(_ -> tables.settings().put(counted));
    }

    /** The cluster-wide limit in the code of the type's node that started last. */
    public static CompletableFuture<Limit> declared(Tables tables, String type) {
        return tables.settings()
                .get(List.of(CODED + type), Lock.NONE)
                .thenApply(found -> found.values().stream()
                        .findAny()
                        .map(json -> Json.read(json, StoredLimit.class).parse())
                        .orElse(Limit.none()));
    }

    private static CompletableFuture<Void> change(Edit edit, String name, @Nullable Object value) {
        SettingTable settings = edit.tables.settings();
        edit.hint(Hint.LIMITS);
        return lock(edit.tables)
                .thenCompose(
                        _ -> value == null ? settings.delete(List.of(name)) : settings.put(name, Json.write(value)))
                .thenCompose(_ -> edit.tables.nodes().raiseEpochs());
    }
}
