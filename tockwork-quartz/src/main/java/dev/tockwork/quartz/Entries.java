package dev.tockwork.quartz;

import static java.util.Objects.requireNonNull;

import dev.tockwork.spi.Lock;
import dev.tockwork.spi.SettingTable;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.quartz.JobPersistenceException;

/** The entries that one transaction has read and changed. Each kind of write takes one statement, at the end. */
final class Entries {
    /** Another transaction has just added an entry that this one meant to add. Nothing has been written. */
    static final class Overtaken extends JobPersistenceException {
        private static final long serialVersionUID = 1L;

        Overtaken() {
            super("Another transaction stored the same key at the same time");
        }
    }

    private static final int PAGE = 1000;
    private static final long QUIET_NANOS = 500_000_000;

    private static final class Slot {
        /** As stored; null if absent or not read. */
        @Nullable
        String text;

        @Nullable
        Object value;

        @Nullable
        String parent;

        boolean read;
        boolean locked;
        boolean busy;
        boolean changed;
    }

    private final SettingTable table;
    private final boolean lockAbsent;
    private final Map<String, Slot> slots = new LinkedHashMap<>();
    private long heardNanos = System.nanoTime();

    /** With {@code lockAbsent} it sees what an old snapshot hides, at the price of more statements. */
    Entries(SettingTable table, boolean lockAbsent) {
        this.table = table;
        this.lockAbsent = lockAbsent;
    }

    /** Reads those that this transaction has not yet read with such a lock. */
    void load(Collection<String> names, Lock lock) {
        Set<String> wanted = new HashSet<>();
        for (String name : names) {
            Slot slot = slots.get(name);
            if (slot == null || (lock != Lock.NONE && !slot.locked && !slot.changed)) {
                wanted.add(name);
            }
        }
        if (wanted.isEmpty()) {
            return;
        }
        Map<String, String> found = Stages.await(table.get(wanted, lock));
        wanted.forEach(name -> note(name, found.get(name)).locked = lock != Lock.NONE);
        if (lock == Lock.SKIP && found.size() < wanted.size()) {
            wanted.removeAll(found.keySet());
            Stages.await(table.get(wanted, Lock.NONE)).forEach((name, text) -> note(name, text).busy = true);
        }
    }

    /** Locks those that exist, of entries that may well not. */
    void lockIfPresent(Collection<String> names) {
        if (!lockAbsent) {
            load(names, Lock.NONE);
        }
        load(names.stream().filter(name -> lockAbsent || exists(name)).toList(), Lock.WAIT);
    }

    /** Reads the entries under a prefix, and returns their names. */
    List<String> scan(String prefix) {
        List<String> names = new ArrayList<>();
        List<SettingTable.Entry> page;
        do {
            page = Stages.await(table.page(prefix, names.isEmpty() ? "" : names.getLast(), PAGE));
            names.addAll(note(page));
        } while (page.size() == PAGE);
        return names;
    }

    /** Reads the first entry of each group under a prefix, and returns their names. */
    List<String> firstOfEachGroup(String prefix) {
        List<String> names = new ArrayList<>();
        String after = "";
        while (names.addAll(note(Stages.await(table.page(prefix, after, 1))))) {
            String last = names.getLast();
            after = last.substring(0, last.lastIndexOf('/')) + (char) ('/' + 1);
        }
        return names;
    }

    /** Reads the entries that have these parents, and returns their names. */
    List<String> children(Collection<String> parents) {
        return parents.isEmpty() ? List.of() : note(Stages.await(table.children(parents, Integer.MAX_VALUE)));
    }

    /** Those of the parents that have no stored children. */
    Set<String> childless(Collection<String> parents) {
        Set<String> childless = new HashSet<>(parents);
        if (!parents.isEmpty()) {
            Stages.await(table.children(parents, 1)).forEach(child -> childless.remove(child.parent()));
        }
        return childless;
    }

    /** Those of the locked entries that a plain read shows as they are. Under REPEATABLE READ it may not. */
    List<String> inSnapshot(Collection<String> names) {
        Map<String, String> seen = names.isEmpty() ? Map.of() : Stages.await(table.get(names, Lock.NONE));
        return names.stream()
                .filter(name -> Objects.equals(seen.get(name), loaded(name).text))
                .toList();
    }

    /** Whether {@link Lock#SKIP} found it locked. It can still be read. */
    boolean busy(String name) {
        return loaded(name).busy;
    }

    boolean exists(String name) {
        Slot slot = loaded(name);
        return slot.changed ? slot.value != null : slot.text != null;
    }

    <T> @Nullable T get(String name, Class<T> type) throws JobPersistenceException {
        Slot slot = loaded(name);
        if (slot.value == null && !slot.changed && slot.text != null) {
            slot.value = Json.read("The entry " + name, slot.text, type);
        }
        return type.cast(slot.value);
    }

    /** An entry as this transaction has flushed it. */
    record Written(String text, Object value) {}

    @Nullable
    Written written(String name) {
        Slot slot = loaded(name);
        return slot.text == null || slot.value == null ? null : new Written(slot.text, slot.value);
    }

    /** Spares the parsing of an entry that is still as an earlier transaction wrote it. */
    void recognize(String name, @Nullable Written earlier) {
        Slot slot = slots.get(name);
        if (slot != null && slot.value == null && !slot.changed && earlier != null && earlier.text.equals(slot.text)) {
            slot.value = earlier.value;
        }
    }

    /** Empty if it is absent, or damaged. */
    <T> Optional<T> readable(String name, Class<T> type) {
        try {
            return Optional.ofNullable(get(name, type));
        } catch (JobPersistenceException damaged) {
            return Optional.empty();
        }
    }

    /** An entry that was read as absent is added only if it still is. One that was not read is added or replaced. */
    void set(String name, @Nullable String parent, @Nullable Object value) {
        Slot slot = slots.computeIfAbsent(name, unread -> new Slot());
        slot.parent = parent;
        slot.value = value;
        slot.changed = true;
    }

    void remove(String name) {
        set(name, null, null);
    }

    /** Writes the changes, or none of them if it throws a checked exception. */
    void flush() throws JobPersistenceException {
        List<SettingTable.Entry> inserts = new ArrayList<>();
        List<SettingTable.Entry> puts = new ArrayList<>();
        List<String> deletes = new ArrayList<>();
        for (Map.Entry<String, Slot> named : slots.entrySet()) {
            Slot slot = named.getValue();
            keepAlive();
            if (slot.changed) {
                boolean absent = slot.read && slot.text == null;
                String text = slot.value == null ? null : Json.write(slot.value);
                if (text == null && !absent) {
                    deletes.add(named.getKey());
                } else if (text != null && !text.equals(slot.text)) {
                    (absent ? inserts : puts).add(new SettingTable.Entry(named.getKey(), slot.parent, text));
                }
                slot.text = text;
                slot.changed = false;
            }
        }
        Set<String> inserted = inserts.isEmpty() ? Set.of() : Stages.await(table.insert(inserts));
        if (inserted.size() < inserts.size()) {
            Stages.await(table.delete(inserted));
            throw new Overtaken();
        }
        if (!puts.isEmpty()) {
            Stages.await(table.put(puts));
        }
        if (!deletes.isEmpty()) {
            Stages.await(table.delete(deletes));
        }
    }

    /** The server ends a transaction that is idle for seconds, which converting a very large batch can take. */
    private void keepAlive() {
        if (System.nanoTime() - heardNanos > QUIET_NANOS) {
            Stages.await(table.get(List.of("quartz"), Lock.NONE));
            heardNanos = System.nanoTime();
        }
    }

    private Slot loaded(String name) {
        keepAlive();
        return requireNonNull(slots.get(name), name);
    }

    private List<String> note(List<SettingTable.Entry> entries) {
        for (SettingTable.Entry entry : entries) {
            if (!slots.containsKey(entry.name())) {
                note(entry.name(), entry.value());
            }
        }
        return entries.stream().map(SettingTable.Entry::name).toList();
    }

    private Slot note(String name, @Nullable String text) {
        Slot slot = slots.computeIfAbsent(name, unread -> new Slot());
        if (!Objects.equals(text, slot.text)) {
            slot.value = null;
        }
        slot.text = text;
        slot.read = true;
        return slot;
    }
}
