package dev.tockwork.sql;

import dev.tockwork.spi.Lock;
import dev.tockwork.spi.SettingTable;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** The table of settings. */
record SqlSettings(SqlTables sql) implements SettingTable {
    @Override
    public CompletableFuture<Map<String, String>> get(Collection<String> names, Lock lock) {
        return sql.query("setting.get")
                .lock(lock)
                .each(Columns.NAME, names, row -> Map.entry(row.text("name"), row.text("value")))
                .thenApply(rows -> rows.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    @Override
    public CompletableFuture<Void> put(String name, String value) {
        return sql.query("setting.put").with("name", name).with("value", value).run();
    }

    @Override
    public CompletableFuture<Void> delete(String name) {
        return sql.query("setting.delete").with("name", name).run();
    }
}
