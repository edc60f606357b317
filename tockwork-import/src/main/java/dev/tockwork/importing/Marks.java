package dev.tockwork.importing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.SettingTable;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Which of a source's rows have been dealt with, kept among the store's settings. Each row is marked, and not only the
 * source, so that a row which an old node adds later is noticed.
 */
final class Marks {
    static final String SKIPPED = "-";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int PER_ENTRY = 1000;
    private static final int PAGE = 100;

    private final Target target;
    private final String root;
    private final List<String> entries = new ArrayList<>();
    private final Map<String, String> stored = new HashMap<>();
    private final Map<String, String> added = new LinkedHashMap<>();

    /** Waits for any other import of this source to end, and holds the next one off. */
    Marks(Target target, String source) {
        this.target = target;
        root = "import/" + RowName.digest(source);
        target.run(tables -> tables.settings()
                .insert(List.of(new SettingTable.Entry(root, null, source)))
                .thenCompose(inserted -> tables.settings().get(List.of(root), Lock.WAIT)));
        List<SettingTable.Entry> page;
        do {
            String after = entries.isEmpty() ? root : entries.getLast();
            page = target.run(tables -> tables.settings().page(root + "/", after, PAGE));
            page.forEach(this::load);
        } while (page.size() == PAGE);
    }

    /** What an earlier import noted of this row, if it met it. */
    Optional<String> of(RowName row) {
        return Optional.ofNullable(stored.get(row.digest())).map(mark -> mark.substring(mark.indexOf(' ') + 1));
    }

    /** Whether the row that an earlier import met has since been replaced. */
    boolean changed(RowName row) {
        String mark = stored.get(row.digest());
        return mark != null && !mark.startsWith(row.version() + " ");
    }

    boolean isNews(RowName row) {
        return of(row).isEmpty() || changed(row);
    }

    /** Whether an earlier import met this row and did not skip it. */
    boolean moved(RowName row) {
        return !changed(row) && of(row).filter(note -> !note.equals(SKIPPED)).isPresent();
    }

    boolean isFirstImport() {
        return entries.isEmpty();
    }

    void add(RowName row, String note) {
        added.put(row.digest(), row.version() + " " + note);
    }

    /** An import of no rows goes on record too. Entries are numbered, so that a later mark replaces an earlier one. */
    void save() {
        int number = entries.size();
        for (List<String> slice :
                added.isEmpty() ? List.of(List.<String>of()) : Stages.slices(List.copyOf(added.keySet()), PER_ENTRY)) {
            String name = String.format(Locale.ROOT, "%s/%09d", root, number++);
            Map<String, String> notes = slice.stream().collect(Collectors.toMap(digest -> digest, added::get));
            target.run(tables ->
                    tables.settings().put(name, JSON.valueToTree(notes).toString()));
        }
    }

    void clear() {
        target.run(tables -> tables.settings().delete(entries));
    }

    private void load(SettingTable.Entry entry) {
        entries.add(entry.name());
        try {
            stored.putAll(JSON.readValue(entry.value(), new TypeReference<Map<String, String>>() {}));
        } catch (JsonProcessingException e) {
            throw new ImportException("The setting " + entry.name() + " is damaged", e);
        }
    }
}
