package dev.tockwork.springtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.testing.ChildJvm;
import dev.tockwork.testing.Postgres;
import java.io.File;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The other tests have every library at hand, and an application has only some. */
class ClassPathTest {
    static final String EXTRAS = "jpa|hibernate|spring-orm|spring-data|boot-data|liquibase|flyway|actuator|health"
            + "|boot-micrometer|micrometer-(core|tracing|jakarta)|brave|context-propagation|sqlite|tockwork-test"
            + "|r2dbc-(mariadb|mysql)|quartz|spring-test|spring-web|boot-web|boot-http|reactor-netty-\\d|boot-reactor-netty";

    static void runWithout(String libraries, Class<?> main, String url) {
        String key = "java.class.path";
        String full = System.getProperty(key);
        Pattern absent = Pattern.compile(libraries + "|" + EXTRAS);
        System.setProperty(
                key,
                Stream.of(full.split(File.pathSeparator))
                        .filter(entry -> entry.contains("spring-tests")
                                || !absent.matcher(name(entry)).find())
                        .collect(Collectors.joining(File.pathSeparator)));
        try (ChildJvm child = ChildJvm.start(main, url)) {
            assertThat(child.awaitLine("Ran:")).endsWith("DONE");
        } finally {
            System.setProperty(key, full);
        }
    }

    /** A module that has not been packaged is its folder of classes. */
    static String name(String entry) {
        return new File(entry.replaceAll("[/\\\\]target[/\\\\]classes$", "")).getName();
    }

    @Test
    void aJdbcApplicationNeedsNoReactor() {
        runWithout(
                "reactor|reactive-streams|(spring|boot|starter)-r2dbc|r2dbc-(pool|postgresql)",
                MinimalApps.Jdbc.class,
                "--spring.datasource.url=" + Postgres.shared().newDatabase());
    }

    @Test
    void aReactiveApplicationNeedsNoJdbc() {
        runWithout(
                "^postgresql|(spring|boot|starter)-jdbc|HikariCP",
                MinimalApps.R2dbc.class,
                "--spring.r2dbc.url=" + App.r2dbc(Postgres.shared().newDatabase()));
    }
}
