package dev.tockwork.sql;

import dev.tockwork.spi.Lock;
import dev.tockwork.spi.SettingTable;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** The table of settings. */
record SqlSettings(SqlTables sql) implements SettingTable {
    private static final Columns<Entry> ENTRY = new Columns<Entry>()
            .text("name", Entry::name)
            .text("parent", Entry::parent)
            .longText("value", Entry::value);

    @Override
    public CompletableFuture<Map<String, String>> get(Collection<String> names, Lock lock) {
        return lock != Lock.SKIP && sql.seesPastSnapshot(lock)
                ? sql.traceless(() -> lockWithoutGaps(names))
                : select(names, lock);
    }

    /** Under REPEATABLE READ, InnoDB would lock the gap of a name that has no row. So it gets one for the moment. */
    private CompletableFuture<Map<String, String>> lockWithoutGaps(Collection<String> names) {
        return insert(names.stream().map(name -> new Entry(name, null, "")).toList())
                .thenCompose(absent -> select(
                                names.stream()
                                        .filter(name -> !absent.contains(name))
                                        .toList(),
                                Lock.WAIT)
                        .thenCompose(found -> delete(absent).thenApply(_ -> found)));
    }

    private CompletableFuture<Map<String, String>> select(Collection<String> names, Lock lock) {
        return sql.query("setting.get")
                .lock(lock)
                .each(Columns.NAME, new TreeSet<>(names), row -> Map.entry(row.text("name"), row.text("value")))
                .thenApply(rows -> rows.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    @Override
    public CompletableFuture<Set<String>> insert(Collection<Entry> entries) {
        return sql.query("setting.insert")
                .with("stamp", ThreadLocalRandom.current().nextLong())
                .each(ENTRY, inLockOrder(entries), row -> row.text("name"))
                .thenApply(HashSet::new);
    }

    @Override
    public CompletableFuture<Void> put(Collection<Entry> entries) {
        return sql.query("setting.put").each(ENTRY, inLockOrder(entries));
    }

    @Override
    public CompletableFuture<Void> delete(Collection<String> names) {
        return sql.query("setting.delete").each(Columns.NAME, new TreeSet<>(names));
    }

    @Override
    public CompletableFuture<List<Entry>> page(String prefix, String after, int limit) {
        int last = prefix.offsetByCodePoints(prefix.length(), -1);
        return sql.query("setting.page")
                .with("from", after.compareTo(prefix) > 0 ? after : prefix)
                .with("after", after)
                .with("before", prefix.substring(0, last) + Character.toString(prefix.codePointAt(last) + 1))
                .with("most", limit)
                .list(SqlSettings::read);
    }

    @Override
    public CompletableFuture<List<Entry>> children(Collection<String> parents, int limit) {
        return sql.query("setting.children").with("most", limit).each(Columns.NAME, parents, SqlSettings::read);
    }

    /** Of two entries of one name, the last counts. */
    private static Collection<Entry> inLockOrder(Collection<Entry> entries) {
        Map<String, Entry> byName = new TreeMap<>();
        entries.forEach(entry -> byName.put(entry.name(), entry));
        return byName.values();
    }

    private static Entry read(Row row) {
        return new Entry(row.text("name"), row.textOrNull("parent"), row.text("value"));
    }
}
