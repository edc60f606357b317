package dev.tockwork.bench.contestants;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.Tockwork;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.spring.JobHandler;
import dev.tockwork.spring.TockworkAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.function.Consumer;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/**
 * The Spring Boot starter over JDBC, with an annotated method and Prometheus meters. It only drains jobs of one type,
 * which the plain library enqueues.
 */
final class StarterContestant extends TockworkContestant {
    private final ConfigurableApplicationContext context;

    record Jobs(Consumer<Payload> handler) {
        @JobHandler("type-0")
        void handle(Payload payload) {
            handler.accept(payload);
        }
    }

    StarterContestant(Setup setup) {
        this(setup, setup.newPool());
    }

    private StarterContestant(Setup setup, HikariDataSource pool) {
        super(setup, JdbcStore.of(pool), () -> {}, (builder, type) -> {});
        context = new SpringApplicationBuilder(TockworkAutoConfiguration.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .properties("tockwork.auto-start=false")
                .initializers((GenericApplicationContext beans) -> {
                    beans.registerBean(HikariDataSource.class, () -> pool);
                    beans.registerBean(
                            MeterRegistry.class, () -> new PrometheusMeterRegistry(PrometheusConfig.DEFAULT));
                    beans.registerBean(Jobs.class, () -> new Jobs(setup.handler()));
                })
                .run();
    }

    @Override
    public void start() {
        context.getBean(Tockwork.class).start();
    }

    /** Fails unless the metrics were on. */
    @Override
    public void close() {
        try (context) {
            super.close();
            context.getBean(MeterRegistry.class).get("tockwork.node.running").gauge();
        }
    }
}
