package dev.tockwork.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parameters that each item of some kind gives a statement. */
final class Columns<T> {
    static final Columns<Long> ID = new Columns<Long>().number("id", id -> id);
    static final Columns<String> NAME = new Columns<String>().text("name", name -> name);

    /** Reads one value of an item. */
    interface Getter<T, V> {
        @Nullable
        V get(T item);
    }

    /** A column whose values are of one of the types that a {@link Session} takes. */
    record Column<T>(
            Class<?> type, Getter<T, ?> getter, @Nullable Object usual) {}

    private final Map<String, Column<T>> columns = new HashMap<>();
    private final List<Getter<T, String>> bulky = new ArrayList<>();

    Columns<T> number(String name, Getter<T, ? extends Number> getter) {
        columns.put(
                name,
                new Column<>(
                        Long.class,
                        item -> {
                            Number value = getter.get(item);
                            return value == null || value instanceof Long ? value : Long.valueOf(value.longValue());
                        },
                        null));
        return this;
    }

    Columns<T> text(String name, Getter<T, String> getter) {
        columns.put(name, new Column<>(String.class, getter, null));
        return this;
    }

    /** Text that can be long enough to count towards the size of a request. */
    Columns<T> longText(String name, Getter<T, String> getter) {
        bulky.add(getter);
        return text(name, getter);
    }

    Columns<T> flag(String name, Getter<T, Boolean> getter) {
        columns.put(name, new Column<>(Boolean.class, getter, null));
        return this;
    }

    /** An array may leave this value out at its end, so a bulk statement must read a null as this value. */
    Columns<T> usually(String name, Object usual) {
        columns.computeIfPresent(name, (same, column) -> new Column<>(column.type, column.getter, usual));
        return this;
    }

    @Nullable
    Column<T> get(String name) {
        return columns.get(name);
    }

    /** Roughly what an item adds to a request. */
    long size(T item) {
        long size = 0;
        for (Getter<T, String> getter : bulky) {
            String text = getter.get(item);
            size += text == null ? 0 : text.length();
        }
        return size;
    }
}
