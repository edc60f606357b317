package dev.tockwork.springtests;

import static org.awaitility.Awaitility.await;

import dev.tockwork.Client;
import dev.tockwork.Job;
import dev.tockwork.RunInfo;
import dev.tockwork.Tockwork;
import dev.tockwork.testing.Postgres;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A real application on a database of its own, with only those of Boot's features that a test asks for. */
record App(ConfigurableApplicationContext context, String url) implements AutoCloseable {
    /** Each stands for the auto-configurations whose names match. */
    enum Feature {
        JPA("jpa|hibernate"),
        R2DBC("r2dbc"),
        LIQUIBASE("liquibase"),
        FLYWAY("flyway"),
        QUARTZ("quartz"),
        ACTUATOR("actuate|health|micrometer|jackson|json|codec|http|netty|web");

        final String pattern;

        Feature(String pattern) {
            this.pattern = pattern;
        }
    }

    @EnableAutoConfiguration
    static class Root {}

    static Builder of(Class<?>... beans) {
        return new Builder(beans);
    }

    static final class Builder {
        private final Class<?>[] beans;
        private final List<String> properties = new ArrayList<>();
        private Feature[] features = {};
        private String url;

        Builder(Class<?>[] beans) {
            this.beans = beans;
        }

        Builder with(Feature... features) {
            this.features = features;
            return this;
        }

        Builder on(String url) {
            this.url = url;
            return this;
        }

        Builder set(String... properties) {
            this.properties.addAll(List.of(properties));
            return this;
        }

        App start() {
            String url = this.url == null ? Postgres.shared().newDatabase() : this.url;
            properties(url, features).forEach((name, value) -> set(name + "=" + value));
            return new App(
                    new SpringApplicationBuilder(Root.class)
                            .sources(beans)
                            .registerShutdownHook(false)
                            .run(properties.stream().map(each -> "--" + each).toArray(String[]::new)),
                    url);
        }
    }

    static Map<String, String> properties(String url, Feature... features) {
        return Map.of(
                "spring.datasource.url",
                url,
                "spring.r2dbc.url",
                r2dbc(url),
                "spring.autoconfigure.exclude",
                allBut(Set.of(features)));
    }

    static String r2dbc(String jdbcUrl) {
        return jdbcUrl.replaceAll("jdbc:(\\w+)://(.*)\\?user=(\\w+).*", "r2dbc:$1://$3@$2");
    }

    private static String allBut(Set<Feature> features) {
        String unwanted = Stream.of(Feature.values())
                .filter(feature -> !features.contains(feature))
                .map(feature -> feature.pattern)
                .collect(Collectors.joining("|", ".*(", ").*"));
        return ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> name.toLowerCase(Locale.ROOT).matches(unwanted))
                .collect(Collectors.joining(","));
    }

    static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(30)).pollInterval(Duration.ofMillis(20));
    }

    static JdbcTemplate sql(String url) {
        return new JdbcTemplate(new DriverManagerDataSource(url));
    }

    /** Sees only what has been committed. */
    JdbcTemplate sql() {
        return sql(url);
    }

    List<String> column(String query) {
        return sql().queryForList(query, String.class);
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    Tockwork tockwork() {
        return bean(Tockwork.class);
    }

    /** Enqueues the job, and waits for its first run to be recorded. */
    RunInfo run(Job<?> job) {
        Client client = tockwork();
        long id = client.enqueue(job).id();
        return eventually()
                .until(() -> client.history(id), runs -> !runs.isEmpty())
                .get(0);
    }

    RunInfo firstRunOf(String schedule) {
        return eventually()
                .until(() -> tockwork().schedules().history(schedule, 1000), runs -> !runs.isEmpty())
                .get(0);
    }

    @Override
    public void close() {
        context.close();
    }
}
