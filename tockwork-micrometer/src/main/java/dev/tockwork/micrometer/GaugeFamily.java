package dev.tockwork.micrometer;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gauges with a series for each item of the latest reading. They are NaN while that reading is stale. */
final class GaugeFamily<T> {
    private final MeterRegistry registry;
    private final Function<T, Tags> tags;
    private final BooleanSupplier fresh;
    private final Map<MultiGauge, ToDoubleFunction<T>> gauges = new HashMap<>();
    private volatile Map<Tags, T> items = Map.of();

    GaugeFamily(MeterRegistry registry, Function<T, Tags> tags, BooleanSupplier fresh) {
        this.registry = registry;
        this.tags = tags;
        this.fresh = fresh;
    }

    GaugeFamily<T> count(String name, String description, ToDoubleFunction<T> value) {
        return add(name, description, null, value);
    }

    GaugeFamily<T> flag(String name, String description, Predicate<T> value) {
        return add(name, description, null, item -> value.test(item) ? 1 : 0);
    }

    GaugeFamily<T> age(String name, String description, Function<T, Duration> value) {
        return add(name, description, "seconds", item -> value.apply(item).toMillis() / 1e3);
    }

    private GaugeFamily<T> add(String name, String description, @Nullable String unit, ToDoubleFunction<T> value) {
        gauges.put(
                MultiGauge.builder(name).description(description).baseUnit(unit).register(registry), value);
        return this;
    }

    /** A series that stays is not registered again, so a scrape at the same moment misses none. */
    void show(List<T> latest) {
        items = latest.stream().collect(Collectors.toMap(tags, item -> item));
        gauges.forEach((gauge, value) -> gauge.register(items.keySet().stream()
                .<MultiGauge.Row<?>>map(series -> MultiGauge.Row.of(series, () -> read(series, value)))
                .toList()));
    }

    private double read(Tags series, ToDoubleFunction<T> value) {
        T item = fresh.getAsBoolean() ? items.get(series) : null;
        return item == null ? Double.NaN : value.applyAsDouble(item);
    }
}
