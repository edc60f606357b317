package dev.tockwork.quartz.spring;

import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.env.Environment;
import org.springframework.util.CollectionUtils;

/**
 * Turns Boot's {@code tockwork.*} settings into a scheduler's properties. They reach beans that {@code
 * spring.quartz.properties} does not, and keep a scheduler in the starter's tables, pruning them by the same rules.
 */
final class BootSettings {
    private static final Map<String, String> BY_PROPERTY = Map.of(
            "import", "quartz.import",
            "importSkip", "quartz.import-skip",
            "importFence", "quartz.import-fence",
            "importOldNodesStopped", "quartz.import-old-nodes-stopped",
            "allow", "quartz.allow",
            "schema", "tables.schema",
            "tablePrefix", "tables.prefix",
            "historyMaxEntries", "history.max-entries",
            "recordSuccesses", "history.record-successes");

    private final Binder binder;

    BootSettings(Environment environment) {
        binder = Binder.get(environment);
    }

    /** What the scheduler's own properties say stands. */
    Properties addTo(@Nullable Properties own) {
        Map<String, String> settings = new HashMap<>();
        BY_PROPERTY.forEach((property, name) -> text(name).ifPresent(value -> settings.put(property, value)));
        text("history.max-age")
                .map(age -> DurationStyle.detectAndParse(age, ChronoUnit.DAYS).toMillis())
                .ifPresent(millis -> settings.put("historyMaxAge", millis.toString()));
        if (othersMakeTheTables()) {
            settings.put("verifySchemaOnly", "true");
        }
        Properties merged = new Properties();
        settings.forEach((property, value) -> merged.setProperty("org.quartz.tockwork." + property, value));
        CollectionUtils.mergePropertiesIntoMap(own, merged);
        return merged;
    }

    boolean othersMakeTheTables() {
        return text("tables.mode")
                .filter(mode -> !mode.equalsIgnoreCase("create"))
                .isPresent();
    }

    /** A YAML list is as good as values with commas between. */
    private Optional<String> text(String setting) {
        String name = "tockwork." + setting;
        return Optional.ofNullable(binder.bind(name, String.class).orElse(null))
                .or(() -> Optional.ofNullable(
                                binder.bind(name, Bindable.listOf(String.class)).orElse(null))
                        .map(values -> values.stream()
                                .map(value -> value.replace(",", "\\,"))
                                .collect(Collectors.joining(","))))
                .map(String::strip)
                .filter(value -> !value.isEmpty());
    }
}
