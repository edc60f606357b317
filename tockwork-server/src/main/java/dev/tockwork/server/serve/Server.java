package dev.tockwork.server.serve;

import dev.tockwork.Tockwork;
import dev.tockwork.server.file.JobsFile;
import dev.tockwork.server.work.AllowedHosts;
import dev.tockwork.server.work.ApiHttpJobs;
import dev.tockwork.server.work.IdempotencyKeys;
import dev.tockwork.spring.TockworkCustomizer;
import dev.tockwork.web.ApiGuard;
import dev.tockwork.web.Tokens;
import dev.tockwork.web.api.Mount;
import dev.tockwork.web.api.Sessions;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import javax.sql.DataSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

/** A running server. It drains when it is closed, as it is at SIGTERM. */
public final class Server implements AutoCloseable {
    /**
     * What to serve.
     *
     * @param pool is closed with the server
     * @param properties Spring's and the starter's; nothing in the environment overrides them
     */
    public record Setup(
            JobsFile file,
            AllowedHosts hosts,
            Tokens tokens,
            DataSource pool,
            Map<String, Object> properties,
            TockworkCustomizer customizer,
            Map<String, String> environment) {
        /** A node without jobs would still prune the history, and orphan the schedules, of others in its database. */
        public boolean runsJobs() {
            return !file.jobs().isEmpty() || !hosts.isEmpty();
        }
    }

    private final CountDownLatch closed = new CountDownLatch(1);
    private final ConfigurableApplicationContext context;

    public Server(Setup setup) {
        Map<String, Object> properties = new HashMap<>(setup.properties);
        properties.put("tockwork.auto-start", setup.runsJobs());
        properties.put("tockwork.web.path", "/");
        // A port of its own would serve the metrics on every interface, and without a token.
        properties.put("management.server.port", "");
        // Not the application.yaml of whatever project is in the working directory.
        properties.put("spring.config.location", "classpath:/dev/tockwork/server/server.properties");
        StandardEnvironment environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(new MapPropertySource("command line", properties));

        SpringApplication application = new SpringApplication(Beans.class);
        application.setEnvironment(environment);
        application.addInitializers((GenericApplicationContext beans) -> {
            beans.registerBean(DisposableBean.class, () -> closed::countDown);
            beans.registerBean(Setup.class, () -> setup);
        });
        context = application.run();
    }

    public int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    public void awaitClose() throws InterruptedException {
        closed.await();
    }

    @Override
    public void close() {
        context.close();
    }

    @EnableAutoConfiguration
    static class Beans {
        @Bean
        DataSource dataSource(Setup setup) {
            return setup.pool;
        }

        @Bean
        Tokens tokens(Setup setup) {
            return setup.tokens;
        }

        @Bean
        ApiGuard guard(Setup setup) {
            return new FileGuard(setup.file, new ApiHttpJobs(setup.hosts));
        }

        @Bean
        MetricsAccess metricsAccess(Mount dashboard, Sessions sessions) {
            return new MetricsAccess(dashboard, sessions);
        }

        @Bean
        TockworkCustomizer jobs(Setup setup, ObjectProvider<Tockwork> node) {
            return builder -> {
                setup.file.declare(
                        builder,
                        setup.environment,
                        () -> node.getObject().status().renewing());
                if (!setup.hosts.isEmpty()) {
                    builder.handle(ApiHttpJobs.TYPE, new ApiHttpJobs(setup.hosts));
                }
                builder.listener(new RunLog())
                        .interceptor(new IdempotencyKeys(
                                type -> type.equals(ApiHttpJobs.TYPE.name()) || setup.file.has(type)));
                setup.customizer.customize(builder);
            };
        }
    }
}
