package dev.tockwork.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.RawJson;
import dev.tockwork.Tockwork;
import dev.tockwork.jdbc.JdbcStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.FileSystemUtils;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** A real application on a loopback port, with a path of its own and Tockwork on SQLite. */
public final class App implements AutoCloseable {
    public static final String OPERATOR = "operator-secret-0123456789";
    public static final String VIEWER = "viewer-secret-0123456789";
    private static final String[] TOKENS = {
        "tockwork.web.tokens[0].name=on-call",
        "tockwork.web.tokens[0].role=operator",
        "tockwork.web.tokens[0].secret=" + OPERATOR,
        "tockwork.web.tokens[1].name=team",
        "tockwork.web.tokens[1].secret=" + VIEWER
    };

    private static final Map<Stack, App> SHARED = new EnumMap<>(Stack.class);

    /** The threads that have taken a connection. */
    public final Set<String> databaseThreads = ConcurrentHashMap.newKeySet();

    /** The threads that have read a job from a body. */
    public final Set<String> busyThreads = ConcurrentHashMap.newKeySet();

    public final Tockwork tockwork;
    public final ConfigurableApplicationContext context;

    private final Path folder;
    private final HikariDataSource pool = new HikariDataSource() {
        @Override
        public Connection getConnection() throws SQLException {
            databaseThreads.add(Thread.currentThread().getName());
            return super.getConnection();
        }
    };

    /** MVC on Tomcat, and WebFlux on Netty. */
    public enum Stack {
        SERVLET,
        REACTIVE
    }

    @EnableAutoConfiguration
    @RestController
    static class Host {
        @RequestMapping({"/own", "/tockwork/assets/reports/2027/x.pdf", "/{tenant}/api/orders"})
        String own() {
            return "own";
        }
    }

    /** Refuses all that is named "forbidden". */
    private final class Guard implements ApiGuard {
        @Override
        public void job(String type, JsonNode payload) {
            busyThreads.add(Thread.currentThread().getName());
            schedule(type);
            schedule(payload.path("host").asText());
        }

        @Override
        public void schedule(String name) {
            if (name.equals("forbidden")) {
                throw new Refused("That is forbidden");
            }
        }

        @Override
        public void calendar(String name) {
            schedule(name);
        }
    }

    public App(Stack stack, Consumer<SpringApplicationBuilder> setup) {
        try {
            folder = Files.createTempDirectory("tockwork-web");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        pool.setJdbcUrl("jdbc:sqlite:" + folder.resolve("jobs.db"));
        tockwork = node().nodeName("web-1")
                .handle(JobType.of("echo", RawJson.class), (payload, run) -> Outcome.done(payload))
                .handle(
                        JobType.of("fail", RawJson.class),
                        (payload, run) -> Outcome.giveUp("Broken: " + payload.json()))
                .build();
        SpringApplicationBuilder builder = new SpringApplicationBuilder(Host.class)
                .web(WebApplicationType.valueOf(stack.name()))
                .bannerMode(Banner.Mode.OFF)
                .properties(
                        "server.port=0",
                        "server.address=127.0.0.1",
                        "server.shutdown=immediate",
                        "logging.level.root=warn")
                .properties("spring.security.user.password=secret", "spring.security.user.roles=ADMIN")
                .initializers((GenericApplicationContext beans) -> {
                    beans.registerBean(Tockwork.class, () -> tockwork);
                    beans.registerBean(ApiGuard.class, Guard::new);
                    if (stack == Stack.REACTIVE) {
                        beans.registerBean(
                                netty(),
                                server -> server.getPropertyValues()
                                        .add(
                                                "resourceFactory",
                                                new RuntimeBeanReference(ReactorResourceFactory.class)));
                        // Closing one application would otherwise stop the event loops of those that are shared.
                        beans.registerBean(ReactorResourceFactory.class, () -> {
                            ReactorResourceFactory own = new ReactorResourceFactory();
                            own.setUseGlobalResources(false);
                            return own;
                        });
                    }
                });
        setup.accept(builder);
        try {
            context = builder.run();
        } catch (RuntimeException e) {
            dropDatabase();
            throw e;
        }
    }

    /** With Tomcat on the class path, Boot would choose that. The factory's package differs between Boot 3 and 4. */
    private static Class<?> netty() {
        return List.of("web.embedded.netty", "reactor.netty").stream()
                .map(name -> "org.springframework.boot." + name + ".NettyReactiveWebServerFactory")
                .filter(name -> ClassUtils.isPresent(name, null))
                .map(name -> ClassUtils.resolveClassName(name, null))
                .findAny()
                .orElseThrow();
    }

    public static App withTokens(Stack stack) {
        return new App(stack, builder -> builder.properties(TOKENS));
    }

    /** Has tokens, a running node, and Boot's default security on its own paths. It lasts as long as the JVM. */
    public static synchronized App shared(Stack stack) {
        return SHARED.computeIfAbsent(stack, _ -> {
            App app = new App(
                    stack,
                    builder -> builder.properties(TOKENS)
                            .properties("tockwork.web.max-request-size=2MB")
                            .registerShutdownHook(false));
            app.tockwork.start();
            Runtime.getRuntime().addShutdownHook(new Thread(app::close));
            return app;
        });
    }

    /** Another node on the same database. */
    public Tockwork.Builder<Connection> node() {
        return Tockwork.builder(JdbcStore.of(pool));
    }

    public String jdbcUrl() {
        return pool.getJdbcUrl();
    }

    public String url() {
        return "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
    }

    public Http anonymous() {
        return new Http(url() + "/tockwork/api");
    }

    public Http as(String token) {
        return anonymous().header("Authorization", "Bearer " + token);
    }

    @Override
    public void close() {
        context.close();
        dropDatabase();
    }

    private void dropDatabase() {
        pool.close();
        FileSystemUtils.deleteRecursively(folder.toFile());
    }
}
