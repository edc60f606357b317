package dev.tockwork.time;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Remembers results of a pure function. When it is full it starts afresh, which keeps lookups free of locks. */
final class Memo<K, V> {
    private static final int CAPACITY = 1_024;

    private final Map<K, V> results = new ConcurrentHashMap<>();

    /** The key must never change afterwards. */
    V get(K key, Function<K, V> compute) {
        V result = results.get(key);
        if (result == null) {
            result = compute.apply(key);
            if (results.size() >= CAPACITY) {
                results.clear();
            }
            results.put(key, result);
        }
        return result;
    }
}
